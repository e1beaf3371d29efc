"""Any format that SimpleITK reads, and the geometry that it reports, on which stored marks rely."""

import math
import sys
from pathlib import Path

import numpy as np
import SimpleITK as sitk

from curvecast.errors import InputError
from curvecast.files.voxels import Volume, check_room, decoding, luminance, most_held, native, pick_volume
from curvecast.image import Image
from curvecast.lazy import check_holdable

ALARM = b"Uncompress failed"
"""SimpleITK prints this, and goes on with made-up voxels."""


def itk_kind(path: Path) -> str:
    """The name of SimpleITK's reader for a file, or "" if it has none."""
    with decoding():
        return sitk.ImageFileReader.GetImageIOFromFileName(itk_name(path))


def itk_header(path: Path, kind: str) -> sitk.ImageFileReader:
    """The reader of this `kind`, once it has read the header."""
    with decoding():
        reader = sitk.ImageFileReader()
        reader.SetImageIO(kind)
        reader.SetFileName(itk_name(path))
        reader.ReadImageInformation()
    return reader


def placed(values: np.ndarray, header: sitk.ImageFileReader) -> Image:
    """One volume's values, in NumPy's order, on the grid of a header's first three axes."""
    direction = np.reshape(header.GetDirection(), (header.GetDimension(), -1))[:3, :3]
    values = native(values.reshape(header.GetSize()[:3][::-1]))
    return Image(values, header.GetSpacing()[:3], header.GetOrigin()[:3], tuple(direction.ravel().tolist()))


def room_beside(path: Path, name: str, is_packed: bool) -> int:
    """The most bytes of voxels that a header can have in the data file that it names, or else in its own."""
    if name.startswith("LIST") or "%" in name:
        return sys.maxsize
    if not (store := path.parent / name if name else path).is_file():
        raise InputError("its voxels are in another file, which is missing; keep the two together")
    return most_held(store.stat().st_size, is_packed)


def read_with_itk(path: Path, volume: Volume, kind: str, is_colour: bool = False, room: int | None = None) -> Image:
    """Channels count as volumes, unless they are colour. `room` is from `room_beside`."""
    header = itk_header(path, kind)
    size, channels = header.GetSize(), header.GetNumberOfComponents()
    check_holdable(size, channels)
    with decoding(alarm=ALARM):
        sample = sitk.GetArrayFromImage(sitk.Image([1, 1], header.GetPixelID(), channels))
        check_room(math.prod(size) * sample.nbytes, room_beside(path, "", is_packed=True) if room is None else room)
        is_colour |= len(size) == 2 and channels in (3, 4) and sample.dtype == np.uint8
        index = pick_volume((*size[3:], 1 if is_colour else channels), volume)
        whole = header.Execute()
        values = sitk.GetArrayViewFromImage(whole).reshape(-1, *size[:3][::-1], channels)
        chosen = luminance(values[index]) if is_colour else values[index // channels, ..., index % channels]
        return placed(chosen.copy(), header)


def write_with_itk(image: Image, path: Path) -> None:
    path.touch()
    try:
        sitk.WriteImage(image.to_sitk(), itk_name(path), useCompression=True)
    except RuntimeError as error:
        cause = str(error).strip().splitlines()[-1].rpartition("): ")[2].removeprefix("sitk::ERROR: ").strip()
        raise InputError(f"cannot be written: {cause}") from None


def itk_name(path: Path) -> str:
    """SimpleITK aborts the process on a name that is not valid Unicode."""
    try:
        return str(path).encode().decode()
    except UnicodeError:
        raise InputError("its path is not valid UTF-8; rename the file or its folder") from None
