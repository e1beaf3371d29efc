from dataclasses import replace

import highdicom
import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
from hypothesis import given, settings
from hypothesis import strategies as st
from pydicom.sr.coding import Code

from curvecast import Image, InputError, read_image
from curvecast.files.images import write_image
from curvecast.files.segments import export, read_segments
from curvecast.files.segments.source import item
from curvecast.segment import colour_for
from segment_files import OBLIQUE, SHAPE, axis_orders, dicom_series, masks, ring_and_hook, segment

SEGMENTS = ring_and_hook()
LABELS = replace(OBLIQUE, values=np.tensordot([10, 49], masks(SEGMENTS), 1).astype(np.uint8))
NAMES = ("labels.nii.gz", "segments.seg.nrrd", "seg.dcm", "seg-fractional.dcm", "rtstruct.dcm")
UPRIGHT = Image.from_array(np.zeros((30, 30, 30)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    formats = ["nifti", "seg-nrrd", "seg", "seg-fractional", "rtstruct"]
    export(dicom_series(folder / "series"), SEGMENTS, folder, formats)
    return folder


def dice(one, other):
    return 2 * (one & other).sum() / (one.sum() + other.sum())


def rtstruct(folder, path, *rois):
    """Each ROI is a list of contours, in millimetres."""
    stored = pydicom.dcmread(folder / "rtstruct.dcm")
    stored.ROIContourSequence = stored.ROIContourSequence[: len(rois)]
    for roi, contours in zip(stored.ROIContourSequence, rois, strict=True):
        roi.ContourSequence = [
            item(ContourGeometricType="CLOSED_PLANAR", ContourData=np.round(points, 4).ravel().tolist())
            for points in contours
        ]
    stored.save_as(path)
    return path


def square(low, high, z):
    return [(low, low, z), (high, low, z), (high, high, z), (low, high, z)]


@pytest.mark.parametrize("name", NAMES)
def test_structures_land_on_the_same_places_in_all_48_axis_orders(folder, name):
    for image in axis_orders(LABELS):
        found = read_segments(folder / name, image)[:2]
        assert np.array_equal(masks(found, image), [image.values == 10, image.values == 49])
    for each in found:
        assert all(each.histogram.take(end, axis).any() for axis in range(3) for end in (0, -1))
        assert each.status == "imported"
        assert each.size.p50 == pytest.approx((each.histogram > 0.5).sum() * 3 * 0.7 * 0.5)


@pytest.mark.parametrize("name", NAMES[1:])
def test_names_and_colours_are_kept(folder, name):
    found = read_segments(folder / name, OBLIQUE)[:2]
    assert [(each.name, each.colour) for each in found] == [(each.name, each.colour) for each in SEGMENTS]


@pytest.mark.parametrize("name", ["labels.nii.gz", "segments.seg.nrrd", "rtstruct.dcm"])
def test_labels_10_and_49_survive(folder, name):
    assert [each.label for each in read_segments(folder / name, OBLIQUE)[:2]] == [10, 49]


def test_labels_are_named_by_value_and_coloured_in_turn(folder):
    found = read_segments(folder / "labels.nii.gz", OBLIQUE)
    assert [(each.name, each.colour) for each in found] == [("Label 10", colour_for(0)), ("Label 49", colour_for(1))]


@pytest.mark.parametrize("name", ["Left-thalamus_probability.nii.gz", "seg-fractional.dcm"])
def test_probabilities_are_kept(folder, name):
    found = read_segments(folder / name, OBLIQUE)[0]
    assert np.abs(found.on_grid(SHAPE) - SEGMENTS[0].on_grid(SHAPE)).max() < 0.002


def test_a_picture_of_graded_bytes_is_a_probability_map(tmp_path):
    shares = np.clip(4 - np.hypot(*(np.indices((60, 70)) - 30.3)) / 4, 0, 1)
    write_image(picture := Image.from_array(np.rint(255 * shares).astype(np.uint8)), tmp_path / "a.png")
    (found,) = read_segments(tmp_path / "a.png", picture)
    assert np.abs(found.on_grid(shares.shape) - shares).max() < 0.002


@pytest.mark.parametrize("name", NAMES)
def test_structures_keep_their_size_and_place_on_a_finer_grid_at_another_angle(folder, name):
    image = Image.from_steps(np.zeros((80, 80, 80)), 0.35 * np.eye(3)[::-1], OBLIQUE.to_physical((3, 9, 10)) - 14)
    ring = masks(read_segments(folder / name, image)[:1], image)[0]
    centre = OBLIQUE.to_physical(np.argwhere(LABELS.values == 10).mean(0))
    assert image.to_physical(np.argwhere(ring).mean(0)) == pytest.approx(centre, abs=0.3)
    assert ring.sum() * 0.35**3 == pytest.approx((LABELS.values == 10).sum() * 1.05, rel=0.15)


@pytest.mark.parametrize("name", NAMES)
def test_a_segmentation_that_misses_the_image_is_refused(folder, name):
    with pytest.raises(InputError, match="none of its structures lies within"):
        read_segments(folder / name, UPRIGHT)
    with pytest.raises(InputError, match="it is 3D, but the image is 2D"):
        read_segments(folder / name, Image.from_array(np.zeros((9, 9))))


@pytest.mark.parametrize("name", NAMES)
def test_what_lies_beyond_the_image_is_cut_off(folder, name):
    part = replace(LABELS, values=LABELS.values[2:3, 4:12, 5:], origin=tuple(LABELS.to_physical((2, 4, 5))))
    assert np.array_equal(masks(read_segments(folder / name, part), part)[0], part.values == 10)


@pytest.mark.parametrize("is_old", [False, True])
def test_slicers_cropped_layers_may_overlap(tmp_path, is_old):
    layers = np.zeros((3, 4, 5, 2), np.uint8)
    layers[:2, ..., 0] = layers[1:, :2, :, 1] = 1
    stored = sitk.GetImageFromArray(layers, True)
    stored.SetOrigin((4, 5, 6))
    for number, name in enumerate(("肝", "Tumeur é")):
        fields = {"Name": name, "Color": "1 0 0.2"} | ({} if is_old else {"Layer": str(number), "LabelValue": "1"})
        for key, value in fields.items():
            stored.SetMetaData(f"Segment{number}_{key}", value)
    sitk.WriteImage(stored, tmp_path / "a.seg.nrrd")
    one, other = read_segments(tmp_path / "a.seg.nrrd", UPRIGHT)
    assert (one.name, one.label, one.colour, other.name, other.label) == ("肝", 1, "#ff0033", "Tumeur é", 2)
    assert (one.box, other.box) == (np.s_[6:8, 5:9, 4:9], np.s_[7:9, 5:7, 4:9])


def test_a_keyhole_is_a_hole_and_a_repeated_contour_counts_once(folder, tmp_path):
    outer, inner = square(2.5, 12.5, 4), square(5.5, 8.5, 4)
    keyhole = [*outer, outer[0], inner[0], *inner[::-1]]
    found = read_segments(rtstruct(folder, tmp_path / "a.dcm", [keyhole], [outer, inner, outer]), UPRIGHT)
    assert [each.size.p50 for each in found] == [91, 91]


def test_contours_from_thicker_slices_fill_the_slices_between_them(folder, tmp_path):
    contours = [square(2.5, 4.5, z) for z in (4, 7, 10, 19)]
    (found,) = read_segments(rtstruct(folder, tmp_path / "a.dcm", contours), UPRIGHT)
    assert np.flatnonzero(masks([found], UPRIGHT)[0].any((1, 2))).tolist() == [*range(3, 12), 18, 19, 20]


def test_contours_on_the_images_own_slices_fill_only_those(tmp_path):
    image, shares = dicom_series(tmp_path / "series"), np.zeros(SHAPE)
    shares[::3, 2:5, 3:9] = 1
    (path,) = export(image, [segment(shares)], tmp_path, ["rtstruct"])
    assert np.array_equal(masks(read_segments(path, image))[0], shares)


def test_each_roi_may_have_its_own_planes_but_only_one_set(folder, tmp_path):
    axial, sagittal = square(2.5, 12.5, 4), np.roll(square(2.5, 12.5, 4), 1, 1)
    found = read_segments(rtstruct(folder, tmp_path / "a.dcm", [axial], [sagittal]), UPRIGHT)
    assert [each.histogram.shape for each in found] == [(1, 10, 10), (10, 10, 1)]
    with pytest.raises(InputError, match="ROI 10 do not lie on parallel planes"):
        read_segments(rtstruct(folder, tmp_path / "a.dcm", [axial, sagittal]), UPRIGHT)


@pytest.mark.parametrize("syntax", [pydicom.uid.ExplicitVRLittleEndian, pydicom.uid.RLELossless])
def test_a_label_map_seg_keeps_its_numbers(folder, syntax, tmp_path):
    sources = [pydicom.dcmread(path) for path in sorted((folder / "series").iterdir())]
    for source in sources:
        source.update({"AccessionNumber": "", "StudyID": "", "StudyTime": "120000"})
    tissue = Code("85756007", "SCT", "Tissue")
    described = [highdicom.seg.SegmentDescription(label, "A", tissue, tissue, "MANUAL") for label in (10, 49)]
    made_by = ("1.2", 1, "1.3", 1, "a", "b", "c", "d")
    seg = highdicom.seg.Segmentation(
        sources, LABELS.values, "LABELMAP", described, *made_by, transfer_syntax_uid=syntax
    )
    seg.save_as(tmp_path / "a.dcm")
    found = read_segments(tmp_path / "a.dcm", OBLIQUE)
    assert [each.label for each in found] == [10, 49]
    assert np.array_equal(masks(found), masks(SEGMENTS))


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (OBLIQUE.values.astype(np.int16), "not a segmentation"),
        (OBLIQUE.values.astype(np.uint8), "not a segmentation"),
        (-LABELS.values.astype(np.int16), "not a segmentation"),
        (LABELS.values / 3, "not a segmentation"),
        (0 * LABELS.values, "is empty"),
    ],
)
def test_an_image_that_is_no_segmentation_is_refused(tmp_path, values, cause):
    write_image(replace(OBLIQUE, values=values), tmp_path / "a.nrrd")
    with pytest.raises(InputError, match=rf"^[^:]*a\.nrrd: [^/]*{cause}"):
        read_segments(tmp_path / "a.nrrd", OBLIQUE)


def test_enormous_claims_are_refused(folder, tmp_path):
    seg = pydicom.dcmread(folder / "seg.dcm")
    seg.Rows = seg.Columns = 65535
    seg.save_as(tmp_path / "seg.dcm")
    slicer = (folder / "segments.seg.nrrd").read_bytes().replace(b"sizes: 21 19 7", b"sizes: 9000 9000 9000")
    (tmp_path / "a.seg.nrrd").write_bytes(slicer)
    far = rtstruct(folder, tmp_path / "far.dcm", [square(0, 1e11, 4)])
    for path in (tmp_path / "seg.dcm", tmp_path / "a.seg.nrrd", far):
        with pytest.raises(InputError, match=r"the limit|spread over"):
            read_segments(path, OBLIQUE)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9])
def test_a_file_that_is_cut_short_is_refused(folder, tmp_path, name, share):
    content = (folder / name).read_bytes()
    (tmp_path / name).write_bytes(content[: int(share * len(content))])
    with pytest.raises(InputError, match=name):
        read_segments(tmp_path / name, OBLIQUE)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=30)
@given(
    changes=st.lists(st.tuples(st.integers(0, 10**6), st.sampled_from(b"\0\xff\n\\-.e019A")), min_size=1, max_size=6)
)
def test_a_damaged_file_is_read_or_refused(folder, name, changes):
    content = bytearray((folder / name).read_bytes())
    for place, value in changes:
        content[7919 * place % len(content)] = value
    (path := folder / f"damaged-{name}").write_bytes(content)
    try:
        found = read_segments(path, OBLIQUE)
    except InputError as error:
        assert "Müller" not in str(error) and "ID4711" not in str(error)
    else:
        assert all(0 < each.on_grid(SHAPE).max() <= 1 and 1 <= each.label <= 65535 for each in found)


@pytest.mark.parametrize(
    ("case", "name", "reference"),
    [("rtstruct_lung", "DCM_RS_00060.dcm", "mask.nii.gz"), ("seg_liver", "liver.dcm", "liver_seg.nrrd")],
)
def test_real_structures_match_their_upstream_masks(real_data, case, name, reference):
    folder = real_data / "formats" / "dicom" / case
    series, copy = read_image(folder / "ct"), read_image(folder / reference)
    assert dice(*(masks(read_segments(folder / each, series), series)[0] for each in (name, reference))) > 0.99
    assert dice(masks(read_segments(folder / name, copy), copy)[0], copy.values > 0) > 0.99


def test_real_overlapping_segments_load(real_data):
    chest, liver = (real_data / "formats" / part for part in ("nrrd", "dicom/seg_liver"))
    image = read_image(chest / "CTChest4.nrrd")
    plain, layered = (read_segments(chest / f"Segmentation{end}.seg.nrrd", image) for end in ("", "Overlapping"))
    assert (plain[0].name, plain[0].colour, len(plain), len(layered)) == ("ribs", "#fde89e", 7, 8)
    assert masks(plain, image).sum(0).max() == 1 < masks(layered, image).sum(0).max()
    image = read_image(liver / "ct")
    assert masks(read_segments(liver / "partial_overlaps.dcm", image), image).sum(0).max() > 1
