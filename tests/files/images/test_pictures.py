import imagecodecs
import numpy as np
import pytest
import SimpleITK as sitk
import tifffile
from PIL import Image as Picture

from curvecast import InputError, read_image
from curvecast.files.voxels import LUMINANCE

COLOURS = np.random.default_rng(0).integers(0, 2**16, (40, 50, 3)).astype(np.uint16)
GREY = COLOURS[..., 0]


@pytest.mark.parametrize("values", [GREY, GREY.astype(np.uint8)])
def test_a_transparent_grey_keeps_its_value(tmp_path, values):
    Picture.fromarray(values).save(tmp_path / "画.png", transparency=int(values[0, 0]))
    assert np.array_equal(read_image(tmp_path / "画.png").values, values)


@pytest.mark.parametrize(("name", "encode"), [("a.png", imagecodecs.png_encode), ("a.tif", imagecodecs.tiff_encode)])
def test_colour_keeps_sixteen_bits(tmp_path, name, encode):
    (tmp_path / name).write_bytes(encode(COLOURS))
    assert read_image(tmp_path / name).values == pytest.approx(COLOURS @ LUMINANCE)


def test_the_pages_of_a_tiff_are_slices_with_its_resolution(tmp_path):
    pages = [Picture.fromarray(COLOURS[..., each]) for each in range(3)]
    pages[0].save(path := tmp_path / "a.tif", save_all=True, append_images=pages[1:], dpi=(100, 50))
    assert np.array_equal(read_image(path).values, np.moveaxis(COLOURS, -1, 0))
    assert read_image(path).spacing == sitk.ReadImage(path).GetSpacing()


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.jpg", "a.bmp"])
def test_a_truncated_picture_is_refused_quietly(tmp_path, capfd, name):
    Picture.fromarray(COLOURS.astype(np.uint8)).save(path := tmp_path / name)
    assert read_image(path).size == (50, 40)
    path.write_bytes(path.read_bytes()[:-400])
    with pytest.raises(InputError, match="cut short"):
        read_image(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("mode", ["L", "P", "RGB"])
@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.jpg", "a.bmp"])
def test_a_picture_has_the_grid_and_values_that_simpleitk_finds(tmp_path, name, mode):
    picture = Picture.fromarray(COLOURS.astype(np.uint8)).convert("L" if (name, mode) == ("a.jpg", "P") else mode)
    picture.save(tmp_path / name, dpi=(100, 50), subsampling=0)
    image, other = read_image(tmp_path / name), sitk.ReadImage(tmp_path / name)
    assert image.geometry == (other.GetSize(), other.GetSpacing(), other.GetOrigin(), other.GetDirection())
    values = sitk.GetArrayFromImage(other) // (256 if (name, mode) == ("a.tif", "P") else 1)
    assert image.values == pytest.approx(values[..., :3] @ LUMINANCE if values.ndim == 3 else values, abs=1e-3)


def test_the_channels_of_an_imagej_stack_are_volumes(tmp_path):
    stack = np.moveaxis(COLOURS, -1, 0)
    tifffile.imwrite(tmp_path / "a.tif", np.stack([stack, stack // 2], 1), imagej=True, metadata={"axes": "ZCYX"})
    assert np.array_equal(read_image(tmp_path / "a.tif", volume=2).values, stack // 2)
