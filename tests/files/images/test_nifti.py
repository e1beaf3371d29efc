import gzip
from dataclasses import replace

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
from scipy.spatial.transform import Rotation

from curvecast import Image, InputError, read_image
from curvecast.errors import UnclearError
from curvecast.files.images import write_image

VALUES = np.random.default_rng(0).integers(-99, 999, (4, 5, 6)).astype(np.int16)
TURNS = [Rotation.from_euler("z", 45, degrees=True).as_matrix(), *Rotation.random(3, 0).as_matrix()]


def affine_of(turn=TURNS[1], shear=0.0):
    return nibabel.affines.from_matvec(turn @ [[1, shear, 0], [0, 1, 0], [0, 0, 1]] * [-0.5, 0.7, 3], [9, -4, 80])


def assert_at(image, affine):
    assert image.to_physical((3, 1, 2)) == pytest.approx((affine @ [2, 1, 3, 1])[:3] * [-1, -1, 1], abs=1e-4)


def itk_geometry(path):
    image = sitk.ReadImage(path)
    return image.GetSize(), image.GetSpacing(), image.GetOrigin(), image.GetDirection()


@pytest.mark.parametrize("shear", [0, 0.001, 0.3])
@pytest.mark.parametrize("turn", TURNS)
def test_a_result_lies_on_the_grid_of_a_turned_or_sheared_input(tmp_path, turn, shear):
    nibabel.save(nibabel.Nifti1Image(VALUES.T, affine := affine_of(turn, shear)), tmp_path / "in.nii.gz")
    image = read_image(tmp_path / "in.nii.gz")
    assert np.array_equal(image.values, VALUES)
    assert_at(image, affine)
    for name in ("out.nii.gz", "out.nrrd"):
        write_image(replace(image, values=VALUES > 0), tmp_path / name)
        assert_at(read_image(tmp_path / name), affine)
    assert nibabel.load(tmp_path / "out.nii.gz").affine == pytest.approx(affine, abs=1e-5)
    assert np.hstack(itk_geometry(tmp_path / "out.nrrd")) == pytest.approx(np.hstack(image.geometry), abs=1e-6)


@pytest.mark.parametrize(("qform", "sform"), [(1, 2), (2, 1), (0, 4), (1, 0), (0, 0)])
def test_each_reader_finds_the_result_where_it_finds_the_input(tmp_path, qform, sform):
    stored = nibabel.Nifti1Image(VALUES.T, None)
    stored.header.set_qform(affine_of(TURNS[0]), qform)
    stored.header.set_sform(affine_of(TURNS[2]), sform)
    stored.to_filename(source := tmp_path / "in.nii")
    image = read_image(source)
    write_image(replace(image, values=VALUES / 2), result := tmp_path / "out.nii.gz")
    assert image.geometry == itk_geometry(source) == itk_geometry(result)
    assert np.array_equal(nibabel.load(result).affine, nibabel.load(source).affine)
    write_image(replace(image, origin=(1.0, 2.0, 3.0)), result)
    assert read_image(result).origin == (1, 2, 3)


@pytest.mark.parametrize(
    ("kind", "name"), [(nibabel.Nifti2Image, "é.nii.gz"), (nibabel.MGHImage, "é.mgz"), (nibabel.Nifti1Pair, "é.hdr")]
)
def test_the_relatives_of_nifti_open_and_ask_for_a_volume(tmp_path, kind, name):
    nibabel.save(kind(np.stack([VALUES.T, VALUES.T + 1], -1), affine_of()), tmp_path / name)
    with pytest.raises(UnclearError, match="2 volumes") as caught:
        read_image(tmp_path / name)
    assert (caught.value.option, caught.value.choices) == ("volume", ("1", "2"))
    image = read_image(tmp_path / name, volume="2")
    assert np.array_equal(image.values, VALUES + 1)
    write_image(image, tmp_path / "out.nii.gz")
    assert_at(image, nibabel.load(tmp_path / "out.nii.gz").affine)
    assert_at(image, affine_of())
    assert np.hstack(itk_geometry(tmp_path / "out.nii.gz")) == pytest.approx(np.hstack(image.geometry), abs=1e-4)
    for wrong in (0, 3, "two"):
        with pytest.raises(InputError, match=f"no volume {wrong}"):
            read_image(tmp_path / name, volume=wrong)


def test_big_endian_values_are_scaled_and_nan_is_kept(tmp_path):
    values = np.where(VALUES > 500, np.nan, VALUES).astype(np.float32)
    stored = nibabel.Nifti1Image(values.T, np.eye(4), nibabel.Nifti1Header(endianness=">"))
    stored.header.set_slope_inter(0.5, 10)
    stored.to_filename(tmp_path / "a.nii")
    read = read_image(tmp_path / "a.nii").values
    assert np.array_equal(read, values / 2 + 10, equal_nan=True)
    assert read.dtype == np.float32
    assert read.flags.c_contiguous and read.flags.writeable


@pytest.mark.parametrize(("side", "cause"), [(30000, "the limit"), (990, "cut short")])
@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz"])
def test_an_enormous_claim_is_refused_before_it_is_read(tmp_path, name, side, cause):
    header = nibabel.Nifti1Header()
    header.set_data_shape((side,) * 3)
    content = header.binaryblock + bytes(1000)
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    with pytest.raises(InputError, match=cause):
        read_image(tmp_path / name)


def test_a_result_of_a_picture_stays_flat(tmp_path):
    image = Image(VALUES[0], (0.5, 2.0), (3.0, -4.0), (0.0, -1.0, 1.0, 0.0))
    write_image(image, tmp_path / "a.nii.gz")
    assert itk_geometry(tmp_path / "a.nii.gz") == read_image(tmp_path / "a.nii.gz").geometry == image.geometry
