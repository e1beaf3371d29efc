"""PNG, TIFF, JPEG and BMP. SimpleITK gives only the spacing, since its decoders overrun or fill in damaged files."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from curvecast.errors import InputError
from curvecast.files.images.itk import itk_header
from curvecast.files.voxels import DAMAGED, Volume, check_room, decoding, luminance, most_held, native, pick_volume
from curvecast.image import Image
from curvecast.lazy import check_holdable

TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
PICTURE_STARTS = (*TIFF_STARTS, b"\x89PNG", b"\xff\xd8\xff")
JPEG_UNITS = {1: 25.4, 2: 10.0}
"""In millimetres."""
WHITE_IS_ZERO, BLACK_IS_ZERO, RGB, PALETTE, CMYK, YCBCR = 0, 1, 2, 3, 5, 6
JPEG, ORIENTATION, FROM_BOTTOM_LEFT = 7, 274, 4
"""TIFF's codes for a compression, for a tag, and for one of that tag's values."""


def starts_with(path: Path, starts: tuple[bytes, ...]) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith(starts)


def read_picture(path: Path, volume: Volume) -> Image:
    """The pages of a TIFF file are the slices of a volume."""
    read = _read_tiff if starts_with(path, TIFF_STARTS) else _read_flat
    with decoding():
        return read(path, volume)


def _read_flat(path: Path, volume: Volume) -> Image:
    import imagecodecs
    from PIL import Image as Picture

    pick_volume((), volume)
    with Picture.open(path, formats=("PNG", "JPEG", "BMP")) as picture:
        _check_size(path, picture.size, 1)
        if picture.format == "PNG":
            # Pillow would keep only 8 bits of a colour.
            picture.verify()
            values = imagecodecs.png_decode(path.read_bytes())
        else:
            values = np.asarray(picture if picture.mode == "L" else picture.convert("RGB"))
    values = native(luminance(values) if values.ndim == 3 else values)
    if picture.format in ("PNG", "BMP"):
        return _spaced(values, path, f"{picture.format}ImageIO")
    # SimpleITK's JPEG reader prints to the output stream.
    unit, density = JPEG_UNITS.get(picture.info.get("jfif_unit", 0)), picture.info.get("jfif_density", (0, 0))
    return Image.from_array(values, np.divide(unit, density) if unit and min(density) > 0 else 1.0)


def _read_tiff(path: Path, volume: Volume) -> Image:
    import tifffile

    with tifffile.TiffFile(path) as file:
        pages = [page for page in (each.aspage() for each in file.pages) if not (page.is_reduced or page.is_mask)]
        # tifffile stops without an error at a page that is missing. The last of a whole file points to no other.
        file.filehandle.seek(file.pages.next_page_offset or 0)
        if file.filehandle.read(file.tiff.offsetsize) != bytes(file.tiff.offsetsize):
            raise InputError(DAMAGED)
        order = _volumes(file.series[0], len(pages))
        chosen = [pages[each] for each in order[pick_volume(order.shape[:1], volume)]]
        first = chosen[0]
        if any(page.shape != first.shape for page in chosen):
            raise InputError("its pages differ in size, so it is not a volume; save the one to segment by itself")
        _check_size(path, (*first.shape[::-1], len(chosen)), first.nbytes // first.size)
        values = np.stack([_page(page) for page in chosen])
    image = _spaced(native(values if len(values) > 1 else values[0]), path, "TIFFImageIO")
    return replace(image, is_inverted=first.photometric == WHITE_IS_ZERO)


def _volumes(series: Any, count: int) -> np.ndarray:
    """The page of each (volume, slice). ImageJ and OME keep channels and times as further pages."""
    axes = {axis: size for axis, size in zip(series.axes, series.shape, strict=True) if axis not in "YXS"}
    if math.prod(axes.values()) > count:
        raise InputError(f"it claims more slices than its {count} pages; save it again as OME-TIFF")
    if math.prod(axes.values()) < count or (len(axes) < 2 and "C" not in axes):
        return np.arange(count)[None]
    depth = [list(axes).index("Z")] if "Z" in axes else []
    return np.moveaxis(np.arange(count).reshape(*axes.values()), depth, [-1] * len(depth)).reshape(-1, axes.get("Z", 1))


def _page(page: Any) -> np.ndarray:
    photometric = RGB if (page.photometric, page.compression) == (YCBCR, JPEG) else page.photometric
    if photometric not in (WHITE_IS_ZERO, BLACK_IS_ZERO, RGB, PALETTE, CMYK):
        raise InputError("its colours are not grey, RGB or CMYK; save it in one of those")
    if np.add(page.dataoffsets, page.databytecounts).max() > page.parent.filehandle.size:
        raise InputError(DAMAGED)
    values = page.asarray(maxworkers=1)
    if photometric == PALETTE:
        values = luminance(page.colormap.T // 256)[values.astype(int)]
    if "S" in page.axes:
        values = np.moveaxis(values, page.axes.index("S"), -1)
        values = luminance(
            ~values * (1 - values[..., 3:4] / np.iinfo(values.dtype).max) if photometric == CMYK else values
        )
    if values.dtype in (bool, np.float16):
        values = values.astype(np.uint8 if values.dtype == bool else np.float32)
    return values[::-1] if page.tags.valueof(ORIENTATION) == FROM_BOTTOM_LEFT else values


def _check_size(path: Path, size: tuple[int, ...], width: int) -> None:
    """`width` is the bytes in one value."""
    check_holdable(size)
    check_room(math.prod(size) * width, most_held(path.stat().st_size, is_packed=True))


def _spaced(values: np.ndarray, path: Path, kind: str) -> Image:
    try:
        spacing = itk_header(path, kind).GetSpacing()
    except InputError:
        return Image.from_array(values)
    values = values[None] if values.ndim < len(spacing) else values
    return Image.from_array(values, (*spacing, 1.0)[: values.ndim])
