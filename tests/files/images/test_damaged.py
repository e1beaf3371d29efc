from contextlib import suppress

import imagecodecs
import nibabel
import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
from hypothesis import given
from hypothesis import strategies as st
from pydicom import uid
from pydicom.encaps import encapsulate

from curvecast import InputError, read_image
from dicom_images import VALUES, slices

NAMES = (
    "a.nii",
    "a.nii.gz",
    "a.mgz",
    "a.nrrd",
    "bzip2.nrrd",
    "a.mha",
    "packed.mha",
    "a.png",
    "a.tif",
    "a.dcm",
    "jpeg.dcm",
)


def write_sound(path):
    if path.suffix == ".dcm":
        dataset = slices()[0]
        dataset.SOPInstanceUID = "1.2.3.4"
        if path.stem == "jpeg":
            dataset.PixelData = encapsulate([bytes(imagecodecs.jpeg8_encode(VALUES[0], lossless=True))])
            dataset.file_meta.TransferSyntaxUID = uid.JPEGLosslessSV1
        dataset.save_as(path, enforce_file_format=True)
    elif path.suffix == ".mgz":
        nibabel.save(nibabel.MGHImage(VALUES.astype(np.int16), np.eye(4)), path)
    elif path.stem == "bzip2":
        nrrd.write(str(path), VALUES, {"encoding": "bzip2"})
    else:
        sitk.WriteImage(sitk.GetImageFromArray(VALUES[0] if path.suffix == ".png" else VALUES), path, path.stem != "a")
    return path.read_bytes()


@pytest.mark.parametrize("name", NAMES)
def test_damage_gives_an_image_or_an_input_error_and_no_noise(tmp_path, capfd, name):
    sound = write_sound(path := tmp_path / name)
    read_image(path)
    places = st.integers(0, len(sound) - 1)

    @given(st.dictionaries(places, st.integers(0, 255), max_size=5), st.none() | places)
    def check(changes, length):
        path.write_bytes(bytes(changes.get(place, byte) for place, byte in enumerate(sound))[:length])
        with suppress(InputError):
            read_image(path)

    check()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", NAMES)
def test_a_file_that_lacks_its_last_voxels_is_refused(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(write_sound(path)[:-70])
    with pytest.raises(InputError):
        read_image(path)


def test_a_metaimage_of_too_many_dimensions_is_refused(tmp_path):
    path = tmp_path / "a.mha"
    path.write_bytes(write_sound(path).replace(b"NDims = 3", b"NDims = 93"))
    with pytest.raises(InputError, match="2 to 5 dimensions"):
        read_image(path)


def test_a_broken_compressed_stream_is_refused(tmp_path):
    sound = write_sound(path := tmp_path / "packed.mha")
    path.write_bytes(sound[:-50] + b"x" + sound[-49:])
    with pytest.raises(InputError, match="damaged"):
        read_image(path)


@pytest.mark.parametrize("name", ["画.nhdr", "画.mhd"])
def test_a_header_needs_the_whole_file_of_its_voxels(tmp_path, name):
    sitk.WriteImage(sitk.GetImageFromArray(VALUES), tmp_path / name)
    assert np.array_equal(read_image(tmp_path / name).values, VALUES)
    (tmp_path / "画.raw").write_bytes(b"12")
    with pytest.raises(InputError, match="claims 480 bytes"):
        read_image(tmp_path / name)
    (tmp_path / "画.raw").unlink()
    with pytest.raises(InputError, match="another file, which is missing"):
        read_image(tmp_path / name)
