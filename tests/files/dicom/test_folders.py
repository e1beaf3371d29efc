import logging
import shutil
import warnings

import imagecodecs
import numpy as np
import pytest
import SimpleITK as sitk
from pydicom import config, uid
from pydicom.encaps import encapsulate
from scipy.spatial.transform import Rotation

from curvecast import InputError, read_image
from curvecast.errors import UnclearError
from curvecast.files.dicom import list_series
from curvecast.files.voxels import LUMINANCE
from dicom_images import ORIGIN, PATIENT, SPACING, VALUES, decimals, instance, item, save, slices

TURNS = [Rotation.from_euler("x", 45, degrees=True).as_matrix(), *Rotation.random(5, 0).as_matrix()]
SAGITTAL = np.array([[0.0, 0, -1], [1, 0, 0], [0, -1, 0]])


def other_object(kind):
    dataset = instance(VALUES[0], 9, SOPClassUID=kind)
    if kind != uid.SegmentationStorage:
        del dataset.Rows, dataset.PixelData
    return dataset


def assert_placed(image, datasets):
    for index, dataset in enumerate(datasets):
        along, down = np.reshape(dataset.ImageOrientationPatient, (2, 3))
        corner = dataset.ImagePositionPatient + 5 * SPACING[1] * down + 7 * SPACING[0] * along
        assert image.to_physical((index, 5, 7)) == pytest.approx(corner, abs=1e-4)


@pytest.mark.parametrize("turn", TURNS)
def test_every_slice_of_an_oblique_stack_lies_where_its_header_says(tmp_path, turn):
    paths = save(datasets := slices(turn=turn), folder := tmp_path / "снимки 画像")
    image = read_image(folder)
    assert np.array_equal(image.values, VALUES)
    assert_placed(image, datasets)
    assert not image.is_sheared
    assert image.series.slices == tuple((path, 0) for path in paths)
    other = sitk.ReadImage([str(path) for path in paths])
    assert np.hstack(image.geometry[1:]) == pytest.approx(
        [*other.GetSpacing(), *other.GetOrigin(), *other.GetDirection()], abs=1e-4
    )


def test_a_tilted_stack_is_placed_exactly(tmp_path):
    save(datasets := slices(turn=Rotation.from_euler("x", 20, degrees=True).as_matrix(), step=(0, 0, 3)), tmp_path)
    image = read_image(tmp_path)
    assert_placed(image, datasets)
    assert image.is_sheared
    assert image.voxel_size == pytest.approx(np.prod(SPACING) * np.cos(np.radians(20)), rel=1e-5)


def test_rounded_headers_give_right_angles(tmp_path):
    for dataset in (datasets := slices(turn=TURNS[1])):
        dataset.ImagePositionPatient = decimals(np.round(dataset.ImagePositionPatient, 2))
        dataset.ImageOrientationPatient = decimals(np.round(dataset.ImageOrientationPatient, 3))
    save(datasets, tmp_path)
    assert not read_image(tmp_path).is_sheared


@pytest.mark.parametrize(
    ("shifts", "cause"),
    [
        ({2: (0, 0, 1)}, "unevenly spaced, from 2 to 4 mm"),
        ({4: (0, 0, 3)}, "missing: the gap after slice 4 of 5 is 6 mm"),
        ({3: (0.2, 0, 0)}, "slice 4 of 5 is shifted"),
        ({1: (0, 0, 3)}, "duplicates"),
    ],
)
def test_a_slice_off_the_grid_is_refused_with_its_cause(tmp_path, shifts, cause):
    datasets = slices()
    for index, shift in shifts.items():
        datasets[index].ImagePositionPatient = decimals(np.add(datasets[index].ImagePositionPatient, shift))
    save(datasets, tmp_path)
    with pytest.raises(InputError, match=cause):
        read_image(tmp_path)
    assert cause in list_series(tmp_path)[0].problem


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"PixelSpacing": [1, 1]}, "slice 3 of 5 is shifted, turned or scaled"), ({"Rows": 60000}, "several stacks|none")],
)
def test_a_slice_unlike_the_others_is_never_taken_in(tmp_path, change, cause):
    (datasets := slices())[2].update(change)
    save(datasets, tmp_path)
    with pytest.raises(InputError, match=cause):
        read_image(tmp_path)


def test_a_disc_opens_its_one_stack_whatever_lies_beside_it(tmp_path):
    paths = save(slices(), tmp_path / "DICOM" / "S1")
    shutil.copy(paths[0], tmp_path / "DICOM" / "copy")
    scout = slices(VALUES[:1], SAGITTAL, ImageType=["ORIGINAL", "PRIMARY", "LOCALIZER"])
    others = map(other_object, (uid.RTStructureSetStorage, uid.SegmentationStorage, uid.BasicTextSRStorage))
    save([*scout, *others], tmp_path / "DICOM" / "S1")
    save([other_object(uid.MediaStorageDirectoryStorage)], tmp_path)[0].rename(tmp_path / "DICOMDIR")
    (tmp_path / "viewer.exe").write_bytes(b"MZ" * 500)
    for path in (tmp_path, tmp_path / "DICOMDIR", paths[2]):
        assert np.array_equal(read_image(path).values, VALUES)
    assert [(each.plane, each.is_localiser) for each in list_series(tmp_path)] == [("axial", False), ("sagittal", True)]


def test_several_series_ask_for_one_by_key_or_uid(tmp_path):
    save(slices(VALUES[:3], SAGITTAL, number=2, SeriesDescription="T1"), tmp_path)
    paths = save(slices(number=7, SeriesDescription="T2 tse"), tmp_path)
    with pytest.raises(UnclearError, match="\n  7: CT T2 tse, axial, 8 × 6 × 5\n  2: CT T1, sagittal") as caught:
        read_image(tmp_path)
    assert (caught.value.option, caught.value.choices) == ("series", ("7", "2"))
    for name in ("2", 2, "1.2.3.2", read_image(tmp_path, "2").series.key):
        assert read_image(tmp_path, name).size == (8, 6, 3)
    assert read_image(paths[0]).series.uid == "1.2.3.7"
    with pytest.raises(InputError, match="no such series"):
        read_image(tmp_path, "4")


def test_a_stored_key_outlasts_a_new_series_of_the_same_number(tmp_path):
    save(slices(), tmp_path)
    key = read_image(tmp_path).series.key
    save(slices(VALUES[:2], SeriesInstanceUID="1.9"), tmp_path)
    assert read_image(tmp_path, key).size == (8, 6, 5)
    with pytest.raises(UnclearError):
        read_image(tmp_path, "3")


@pytest.mark.parametrize("name", ["EchoTime", "DiffusionBValue", "TemporalPositionIdentifier"])
def test_several_volumes_ask_for_one(tmp_path, name):
    save(slices(VALUES + 1, **{name: 80}) + slices(**{name: 9}), tmp_path)
    with pytest.raises(UnclearError) as caught:
        read_image(tmp_path)
    assert (caught.value.option, caught.value.choices) == ("volume", ("1", "2"))
    assert np.array_equal(read_image(tmp_path, volume="2").values, VALUES + 1)


def test_volumes_that_nothing_tells_apart_are_not_mixed(tmp_path):
    save(slices() + slices(VALUES + 1), tmp_path)
    with pytest.raises(InputError, match="duplicates"):
        read_image(tmp_path, volume=1)


@pytest.mark.parametrize(("slopes", "kind"), [((1, 1, 1, 2, 1), np.int16), ((1, 0.5, 1, 100, 1), np.float32)])
def test_each_slice_has_its_own_rescale(tmp_path, slopes, kind):
    for dataset, slope in zip(datasets := slices(RescaleIntercept=-1024), slopes, strict=True):
        dataset.RescaleSlope = slope
    save(datasets, tmp_path)
    values = read_image(tmp_path).values
    assert values.dtype == kind
    assert np.array_equal(values, VALUES * np.reshape(slopes, (5, 1, 1)) - 1024)


def test_an_enhanced_file_is_placed_by_its_shared_and_own_groups(tmp_path):
    datasets, order = slices(turn=TURNS[2]), [3, 0, 4, 1, 2]
    shared = item(
        PlaneOrientationSequence=[item(ImageOrientationPatient=datasets[0].ImageOrientationPatient)],
        PixelMeasuresSequence=[item(PixelSpacing=datasets[0].PixelSpacing)],
    )
    own = [
        item(
            PlanePositionSequence=[item(ImagePositionPatient=datasets[index].ImagePositionPatient)],
            PixelValueTransformationSequence=[item(RescaleSlope=1, RescaleIntercept=index)],
        )
        for index in order
    ]
    groups = {"SharedFunctionalGroupsSequence": [shared], "PerFrameFunctionalGroupsSequence": own}
    image = read_image(save([instance(VALUES[order], **groups)], tmp_path)[0])
    assert_placed(image, datasets)
    assert np.array_equal(image.values, VALUES + np.arange(5)[:, None, None])
    assert [frame for _, frame in image.series.slices] == np.argsort(order).tolist()


def test_frames_with_no_positions_are_a_stack_or_a_film(tmp_path):
    image = read_image(save([instance(VALUES, SpacingBetweenSlices=2)], tmp_path / "stack")[0])
    assert (image.size, image.spacing, image.series.is_placed) == ((8, 6, 5), (1, 1, 2), False)
    path = save([instance(VALUES, FrameIncrementPointer=0x00181063)], tmp_path / "film")[0]
    assert np.array_equal(read_image(path, volume=4).values, VALUES[3:4])


def test_a_tomogram_of_nuclear_medicine_follows_the_sign_of_its_spacing(tmp_path):
    detector = item(ImagePositionPatient=decimals(ORIGIN), ImageOrientationPatient=[1, 0, 0, 0, 1, 0])
    facts = {"ImageType": ["ORIGINAL", "PRIMARY", "RECON TOMO"], "SpacingBetweenSlices": -4}
    image = read_image(save([instance(VALUES, DetectorInformationSequence=[detector], **facts)], tmp_path)[0])
    assert np.array_equal(image.values, VALUES[::-1])
    assert image.to_physical((4, 0, 0)) == pytest.approx(ORIGIN)
    assert image.spacing[2] == 4


def lossless_jpeg(plane):
    return imagecodecs.jpeg8_encode(plane.view(np.uint16), lossless=True, bitspersample=16)


@pytest.mark.parametrize(
    ("syntax", "encode"),
    [
        (uid.RLELossless, None),
        (uid.JPEGLSLossless, None),
        (uid.JPEGLosslessSV1, lossless_jpeg),
        (uid.JPEG2000Lossless, lambda plane: imagecodecs.jpeg2k_encode(plane, codecformat="j2k")),
        (uid.HTJ2KLossless, lambda plane: imagecodecs.htj2k_encode(plane, reversible=True)),
    ],
)
def test_compressed_signed_slices_keep_their_values(tmp_path, syntax, encode):
    values = VALUES.astype(np.int16) - 500
    for dataset, plane in zip(datasets := slices(values), values, strict=True):
        if encode:
            dataset.PixelData, dataset.file_meta.TransferSyntaxUID = encapsulate([bytes(encode(plane))]), syntax
        else:
            dataset.compress(syntax)
    save(datasets, tmp_path)
    assert np.array_equal(read_image(tmp_path).values, values)


def test_deflated_files_and_old_ones_with_no_preamble_open(tmp_path):
    old, deflated = slices(VALUES[:2])
    del old.file_meta
    old.save_as(tmp_path / "old", implicit_vr=True)
    deflated.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    save([deflated], tmp_path)
    assert np.array_equal(read_image(tmp_path).values, VALUES[:2])


def test_monochrome1_keeps_its_values_and_is_shown_inverted(tmp_path):
    ramp = np.arange(48, dtype=np.uint16).reshape(1, 6, 8)
    save(slices(ramp, photometric="MONOCHROME1"), tmp_path)
    image, thumbnail = read_image(tmp_path), list_series(tmp_path)[0].thumbnail
    assert image.is_inverted
    assert np.array_equal(image.values, ramp)
    assert (thumbnail.shape, thumbnail.dtype) == ((128, 114), np.uint8)
    assert thumbnail[0, 0] > 240 > 15 > thumbnail[-1, -1]


@pytest.mark.parametrize("is_compressed", [False, True])
def test_colour_becomes_luminance(tmp_path, is_compressed):
    colours = np.moveaxis(VALUES[:3], 0, -1).astype(np.uint8, order="C")
    dataset = instance(colours, photometric="RGB")
    if is_compressed:
        stream = imagecodecs.jpeg8_encode(colours, lossless=True, colorspace="RGB", outcolorspace="RGB")
        dataset.PixelData, dataset.file_meta.TransferSyntaxUID = encapsulate([bytes(stream)]), uid.JPEGLosslessSV1
    assert read_image(save([dataset], tmp_path)[0]).values[0] == pytest.approx(colours @ LUMINANCE)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (uid.RTStructureSetStorage, "segmentation .DICOM RTSTRUCT"),
        (uid.SegmentationStorage, "segmentation .DICOM SEG"),
        (uid.BasicTextSRStorage, "holds no (DICOM )?image"),
    ],
)
def test_an_object_that_is_no_image_says_what_it_is(tmp_path, kind, cause):
    for path in (*save([other_object(kind)], tmp_path), tmp_path):
        with pytest.raises(InputError, match=cause):
            read_image(path)


@pytest.mark.parametrize(("length", "cause"), [(-9, "slice 5 of 5 cannot be read"), (400, "damaged")])
def test_a_truncated_last_slice_is_not_passed_over(tmp_path, length, cause):
    path = save(slices(), tmp_path)[-1]
    path.write_bytes(path.read_bytes()[: length - 12])
    with pytest.raises(InputError, match=cause):
        read_image(tmp_path)


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ({"Rows": 65000, "Columns": 65000}, "the limit"),
        ({"Rows": 30000, "Columns": 30000}, "cut short"),
        ({"NumberOfFrames": 2**31 - 1}, "damaged"),
        ({"ImageType": ["ORIGINAL", "PRIMARY", "MOSAIC"]}, "dcm2niix"),
    ],
)
def test_a_header_that_cannot_be_honoured_is_refused(tmp_path, claim, cause):
    with pytest.raises(InputError, match=cause):
        read_image(save(slices(VALUES[:1], **claim), tmp_path)[0])


def test_nothing_that_is_said_identifies_the_patient(tmp_path, caplog, capfd):
    with config.disable_value_validation():
        leaks = {"SeriesDescription": "T2 QUILL_odalys px4471 2019-03-17 ACC9082", "FrameOfReferenceUID": "Quill"}
        save(slices(**leaks) + slices(number=4), tmp_path)
    caplog.clear()
    with caplog.at_level(logging.DEBUG), warnings.catch_warnings(record=True, action="always") as warned:
        with pytest.raises(UnclearError) as caught:
            read_image(tmp_path)
        said = f"{caught.value} {list_series(tmp_path)} {read_image(tmp_path, 3).series} {caplog.text}".lower()
    assert "t2 " in said
    assert not [word for word in (*PATIENT.values(), "quill", "odalys", "2019-03") if word.lower() in said]
    assert (warned, capfd.readouterr().err) == ([], "")


@pytest.mark.parametrize(
    ("name", "typed"),
    [("SMITH-JONES^ANNA", "Smith Jones"), ("DOE_JOHN", "John Doe"), ("A^B", "12JAN1960"), ("A^B", "12031960")],
)
def test_parts_of_a_name_and_dates_in_any_order_are_cut_from_a_description(tmp_path, name, typed):
    save(slices(PatientName=name, SeriesDescription=f"T2 {typed}"), tmp_path)
    assert list_series(tmp_path)[0].description.rstrip("… ") == "T2"
