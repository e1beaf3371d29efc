"""Files from scanners and other programs, against what independent readers find in them."""

import json
from dataclasses import replace

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk

from curvecast import InputError, read_image
from curvecast.files.dicom import list_series
from curvecast.files.images import write_image

REFUSED = {
    "dicom/cd_no_extension/77654033/CT2": "slices are missing",
    "dicom/ct_missing_slice": "slices are missing",
    "dicom/ct_tilt_uneven_spacing": "unevenly spaced",
    "dicom/rtstruct_lung/DCM_RS_00060.dcm": "segmentation",
    "dicom/seg_liver/liver.dcm": "segmentation",
    "dicom/seg_liver/partial_overlaps.dcm": "segmentation",
    "nrrd/test_simple4d_raw.nrrd": "its size is 1 × 1 × 1",
}


@pytest.fixture(scope="module")
def folder(real_data):
    return real_data / "formats"


@pytest.fixture(scope="module")
def expected(folder):
    listed = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    return {name: facts for name, facts in listed.items() if name not in REFUSED and not name.startswith(("_", "segy"))}


def assert_values(images, facts, name):
    values = np.concatenate([image.values.ravel() for image in images])
    found = np.nanmin(values), np.nanmax(values), np.nanmean(values, dtype=float)
    slack = 0.02 if "lossy" in name else 1e-6
    assert found == pytest.approx([facts["min"], facts["max"], facts["mean"]], rel=1e-6, abs=slack), name
    assert (values.size, np.isnan(values).sum()) == (np.prod(facts["shape"]), facts.get("nan_count", 0)), name


def test_what_is_not_one_volume_is_refused_with_its_cause(folder):
    for name, cause in REFUSED.items():
        with pytest.raises(InputError, match=cause):
            read_image(folder / name)


def test_every_series_has_its_values_and_place(folder, expected):
    for name, facts in [(key, each) for key in expected for each in expected[key].get("series", ())]:
        choices = list_series(folder / name)
        assert all(choice.thumbnail.ndim == 2 for choice in choices), name
        images = [read_image(folder / name, choice.key) for choice in choices]
        assert_values(images := [each for each in images if each.series.uid == facts["series_uid"]], facts, name)
        image = images[0]
        assert image.is_inverted == (facts["photometric"] == "MONOCHROME1"), name
        if "orientation" in facts:
            ends = image.to_physical([(0, 0, 0), (image.size[2] - 1, 0, 0)])
            assert ends == pytest.approx(np.array([facts["first_position"], facts["last_position"]]), abs=2e-3), name
            sides = np.reshape(facts["orientation"], (2, 3))[::-1] * np.c_[facts["spacing"][1:]]
            assert image.steps[1:] == pytest.approx(sides, abs=1e-4), name


def test_every_file_has_its_values_and_a_result_lies_on_its_grid(folder, expected, tmp_path):
    for name, facts in expected.items():
        if "series" in facts:
            continue
        count = 1 if len(facts["shape"]) < 4 else facts["shape"][0 if name.startswith("nrrd") else 3]
        assert_values(images := [read_image(folder / name, volume=each + 1) for each in range(count)], facts, name)
        image = replace(images[0], values=np.zeros(images[0].values.shape, bool))
        if facts.get("origin"):
            assert image.origin == pytest.approx(facts["origin"], abs=1e-4), name
        for result in (tmp_path / "a.nii.gz", tmp_path / "a.nrrd"):
            write_image(image, result)
            assert np.hstack(read_image(result).geometry) == pytest.approx(np.hstack(image.geometry), abs=1e-4), name
        if "affine" in facts:
            assert nibabel.load(tmp_path / "a.nii.gz").affine == pytest.approx(np.array(facts["affine"]), abs=1e-4), (
                name
            )
        if count == 1 and not name.endswith((".mgz", "bz2.nrrd", "trns.png")):
            other = sitk.ReadImage(folder / name)
            assert image.geometry == (other.GetSize(), other.GetSpacing(), other.GetOrigin(), other.GetDirection()), (
                name
            )
