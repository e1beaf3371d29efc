import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
from scipy.spatial.transform import Rotation

from curvecast import Image, InputError, read_image, read_mask
from curvecast.files.images import write_image

TURN = Rotation.from_euler("xz", (45, 20), degrees=True).as_matrix()
OBLIQUE = Image(np.arange(120, dtype=np.int16).reshape(4, 5, 6), (0.5, 0.7, 3.0), (-9.0, 4.0, 80.0), tuple(TURN.flat))


@pytest.mark.parametrize("suffix", [".nii", ".nii.gz", ".nrrd", ".mha"])
def test_a_volume_keeps_its_values_and_geometry(tmp_path, suffix):
    path = tmp_path / "снимки 画像" / f"é{suffix}"
    path.parent.mkdir()
    write_image(OBLIQUE, path)
    image = read_image(path)
    assert np.array_equal(image.values, OBLIQUE.values)
    assert image.to_physical((3, 1, 2)) == pytest.approx(OBLIQUE.to_physical((3, 1, 2)), abs=1e-4)
    assert image.to_physical((3, 1, 2)) == pytest.approx(sitk.ReadImage(path).TransformIndexToPhysicalPoint((2, 1, 3)))


def test_another_reader_finds_each_voxel_in_the_same_place(tmp_path):
    write_image(OBLIQUE, tmp_path / "a.nii.gz")
    other = nibabel.load(tmp_path / "a.nii.gz")
    assert other.get_fdata()[2, 1, 3] == OBLIQUE.values[3, 1, 2]
    assert (other.affine @ [2, 1, 3, 1])[:3] * [-1, -1, 1] == pytest.approx(OBLIQUE.to_physical((3, 1, 2)), abs=1e-4)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_a_grey_picture_saved_in_colour_reads_as_grey(tmp_path, suffix):
    grey = np.arange(30, dtype=np.uint8).reshape(5, 6)
    sitk.WriteImage(sitk.GetImageFromArray(np.dstack([grey] * 3), isVector=True), tmp_path / f"a{suffix}")
    assert read_image(tmp_path / f"a{suffix}").values == pytest.approx(grey, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("none.nii", None, "No such file"),
        ("text.nii", b"hello", "not an image"),
        ("cut.nrrd", b"NRRD0004\ntype: short\ndimension: 2\nsizes: 90 90\nencoding: raw\n\n12", "cannot be read"),
        ("huge.nrrd", b"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 9000 9000 9000\nencoding: raw\n\n", "the limit"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_cause(tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_image(tmp_path / name)


@pytest.mark.parametrize("suffix", [".nii", ".nii.gz", ".mha"])
def test_a_truncated_volume_is_refused(tmp_path, suffix):
    path = tmp_path / f"cut{suffix}"
    sitk.WriteImage(sitk.GetImageFromArray(np.random.default_rng(0).random((20, 30, 30))), path)
    path.write_bytes(path.read_bytes()[:60_000])
    with pytest.raises(InputError, match="cannot be read"):
        read_image(path)


def test_a_time_series_asks_for_a_volume(tmp_path):
    nibabel.save(nibabel.Nifti1Image(np.zeros((4, 4, 4, 3), np.float32), np.eye(4)), tmp_path / "series.nii")
    with pytest.raises(InputError, match="3 volumes"):
        read_image(tmp_path / "series.nii")


def test_an_ordinary_image_takes_a_domain_and_no_other_override(tmp_path):
    write_image(OBLIQUE, path := tmp_path / "a.nrrd")
    assert read_image(path, domain=None, scalar=None).survey is None
    assert read_image(path, domain="depth").survey.domain == "depth"
    with pytest.raises(InputError, match="only a SEG-Y file takes scalar"):
        read_image(path, scalar=10)


@pytest.mark.parametrize("name", ["a.hdr", "a.mhd", "a.nhdr"])
def test_a_format_of_two_files_is_not_written(tmp_path, name):
    with pytest.raises(InputError, match="two files"):
        write_image(Image.from_array(np.eye(4)), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_probability_map_in_bytes_is_cut_at_its_half(tmp_path):
    shares = np.clip(1.6 - np.hypot(*np.indices((80, 80)) - 40) / 20, 0, 1)
    write_image(Image.from_array(values := np.rint(255 * shares).astype(np.uint8)), tmp_path / "a.nrrd")
    assert np.array_equal(read_mask(tmp_path / "a.nrrd").values, values > 127)
