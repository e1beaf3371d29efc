import logging
import shutil
import subprocess
import warnings
from dataclasses import replace

import highdicom
import numpy as np
import pydicom
import pytest
from matplotlib.path import Path as Polygon

from curvecast import Image, InputError, read_image
from curvecast.files.aids import read_guide
from curvecast.files.segments import FORMATS, export, export_paths, read_segments
from curvecast.segment import Size
from segment_files import OBLIQUE, PATIENT, SHAPE, STEPS, dicom_series, masks, ring_and_hook, segment

SEGMENTS = ring_and_hook()
DICOM = ["seg", "seg-fractional", "rtstruct"]
SOURCES = {
    "oblique": {},
    "enhanced": {"is_enhanced": True},
    "anonymised": {"without": [*PATIENT, "StudyDate", "SpecificCharacterSet", "SliceThickness", "FrameOfReferenceUID"]},
    "tilted": {"image": Image.from_steps(OBLIQUE.values, STEPS + np.outer([1, 0, 0], STEPS[1]), np.zeros(3))},
    "single": {"image": replace(OBLIQUE, values=OBLIQUE.values[:1])},
}


@pytest.fixture(scope="module", params=SOURCES)
def exported(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    image = dicom_series(folder / "series", **SOURCES[request.param])
    segments = SEGMENTS if request.param != "single" else [segment(SEGMENTS[0].on_grid(SHAPE)[2:3])]
    segments = [*segments, segment(0 * image.values, "空 " * 40, 7)]
    return image, segments, export(image, segments, folder, DICOM)


def errors_in(path):
    if not shutil.which("dciodvfy"):
        pytest.skip("dciodvfy is not installed")
    report = subprocess.run(["dciodvfy", path], capture_output=True, text=True, errors="replace").stderr
    return [line for line in report.splitlines() if line.startswith(("Error", "Abort"))]


def slice_of(image, reference):
    slices = [(pydicom.dcmread(path).SOPInstanceUID, frame + 1) for path, frame in image.series.slices]
    return slices.index((reference.ReferencedSOPInstanceUID, reference.get("ReferencedFrameNumber", 1)))


def test_a_strict_validator_finds_no_error(exported):
    assert [errors_in(path) for path in exported[2]] == [[], [], []]


def test_exports_are_imported_onto_the_same_voxels(exported):
    image, segments, paths = exported
    for path in paths:
        assert np.array_equal(
            masks(read_segments(path, image)[: len(segments) - 1], image), masks(segments[:-1], image)
        )


@pytest.mark.parametrize("is_fractional", [False, True])
def test_highdicom_finds_each_frame_on_the_slice_that_it_refers_to(exported, is_fractional):
    image, segments, paths = exported
    seg, found = highdicom.seg.segread(paths[is_fractional]), np.zeros((len(segments), *image.values.shape))
    for number, groups in enumerate(seg.PerFrameFunctionalGroupsSequence, 1):
        index = slice_of(image, groups.DerivationImageSequence[0].SourceImageSequence[0])
        corner = highdicom.spatial.PixelToReferenceTransformer.for_image(seg, number)(np.array([[20, 18]]))[0]
        assert corner == pytest.approx(image.to_physical((index, 18, 20)), abs=1e-3)
        found[groups.SegmentIdentificationSequence[0].ReferencedSegmentNumber - 1, index] = seg.get_stored_frame(number)
    expected = masks(segments, image, None if is_fractional else 0.5)
    assert np.abs(found / (255 if is_fractional else 1) - expected).max() < 0.002


def test_contours_lie_on_their_images_and_enclose_exactly_the_voxels_of_each_bound(exported):
    image, segments, paths = exported
    stored, centres = pydicom.dcmread(paths[2]), np.argwhere(np.ones(SHAPE[1:]))
    expected = np.concatenate([masks(segments, image, level) for level in (0.5, 0.9, 0.1)])
    for roi, mask in zip(stored.ROIContourSequence, expected, strict=True):
        for contour in roi.get("ContourSequence", ()):
            assert max(len(str(value)) for value in contour.ContourData) <= 16
            points = image.to_indices(np.reshape(contour.ContourData, (contour.NumberOfContourPoints, 3)))
            index = slice_of(image, contour.ContourImageSequence[0])
            assert np.abs(points[:, 0] - index).max() < 1e-3
            mask[index] ^= Polygon(points[:, 1:]).contains_points(centres).reshape(SHAPE[1:])
        assert not mask.any()
    assert stored.StructureSetROISequence[len(segments)].ROIName == f"{segments[0].name} inner 90%"


def test_the_bounds_are_no_part_of_the_mask_unless_they_are_chosen(exported):
    image, segments, paths = exported
    assert np.array_equal(read_guide(paths[2], image).values, masks(segments, image).any(0))
    outer = next(each for each in read_segments(paths[2], image) if each.name == f"{segments[0].name} outer 10%")
    assert np.array_equal(read_guide(paths[2], image, [outer.label]).values, masks(segments, image, 0.1)[0])


def test_exports_belong_to_the_sources_patient_study_and_frame_of_reference(exported):
    image, _, paths = exported
    source, *exports = map(pydicom.dcmread, (image.series.slices[0][0], *paths))
    for stored in exports:
        for keyword in (*PATIENT, "StudyInstanceUID"):
            assert stored.get(keyword) == source.get(keyword, "")
        assert stored.FrameOfReferenceUID == source.get("FrameOfReferenceUID", exports[0].FrameOfReferenceUID)
        referred = {each.value for each in stored.iterall() if each.keyword == "SeriesInstanceUID"}
        assert referred == {stored.SeriesInstanceUID, image.series.uid}


def test_a_contour_may_be_longer_than_64_kilobytes(tmp_path):
    comb = np.zeros((1, 90, 90))
    comb[0, 0] = comb[0, :, ::3] = comb[0, ::2, 1::3] = 1
    image = dicom_series(tmp_path / "series", replace(OBLIQUE, values=comb))
    (path,) = export(image, [segment(comb)], tmp_path, ["rtstruct"])
    assert np.array_equal(masks(read_segments(path, image), image)[0], comb)


def test_no_identifier_leaves_the_dicom_files_even_from_a_source_that_breaks_the_standard(tmp_path, caplog, capfd):
    with warnings.catch_warnings(action="ignore"):
        image = dicom_series(tmp_path / "series", PatientName="Secret", PatientID="Secret" * 20, PatientSex="Secret")
    caplog.clear()
    with caplog.at_level(logging.DEBUG), warnings.catch_warnings(record=True, action="always") as caught:
        paths = export(image, SEGMENTS[:1], tmp_path / "out", FORMATS)
    assert "Secret" not in f"{paths} {caplog.text} {capfd.readouterr()} {[each.message for each in caught]}"
    assert all((b"Secret" in path.read_bytes()) == (path.suffix == ".dcm") for path in paths)


@pytest.mark.parametrize(
    ("without", "cause"),
    [("StudyInstanceUID", "no StudyInstanceUID"), ("ImagePositionPatient", "where its slices")],
)
def test_a_source_with_nothing_to_refer_to_is_refused(tmp_path, without, cause):
    image = dicom_series(tmp_path / "series", SOURCES["single"]["image"], [without])
    with pytest.raises(InputError, match=cause):
        export_paths(image, [segment(image.values > 400)], tmp_path, DICOM)


def test_a_source_that_has_moved_is_refused_without_its_name(tmp_path):
    image = dicom_series(tmp_path / "Secret")
    with pytest.raises(InputError, match="does not place each slice where the image has it"):
        export_paths(replace(image, origin=(0, 0, 0)), SEGMENTS, tmp_path, ["rtstruct"])
    image.series.slices[3][0].unlink()
    with pytest.raises(InputError, match=r"^cannot export seg: a file of the source series: No such file[ a-z]*$"):
        export_paths(image, SEGMENTS, tmp_path, DICOM)


@pytest.mark.parametrize("case", ["mr_oblique", "mr_sagittal", "ct_enhanced_multiframe", "seg_liver/ct"])
def test_exports_of_real_series_are_valid_and_exact(real_data, tmp_path, case):
    image = read_image(real_data / "formats" / "dicom" / case)
    shares = np.zeros(image.values.shape)
    shares[:2, 3:22, 5:26] = SEGMENTS[0].on_grid(SHAPE)[1:3]
    for path in export(image, [segment(shares)], tmp_path, DICOM):
        assert np.array_equal(masks(read_segments(path, image), image)[0], shares > 0.5)
        assert not errors_in(path)


def test_a_structure_within_another_survives_export(tmp_path):
    image = dicom_series(tmp_path / "in")
    inner, body = np.zeros(SHAPE), np.ones(SHAPE)
    inner[2:4, 5:9, 5:9] = 1
    segments = [
        replace(segment(each, label=n), size=Size(*[each.sum()] * 3)) for n, each in enumerate((inner, body), 1)
    ]
    export(image, segments, tmp_path, ["nifti", "seg"])
    assert np.array_equal(read_image(tmp_path / "labels.nii.gz").values, 2 - inner)
    assert pydicom.dcmread(tmp_path / "seg.dcm").SegmentsOverlap == "YES"
