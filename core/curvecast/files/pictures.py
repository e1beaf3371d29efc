"""PNG, TIFF, JPEG and BMP. SimpleITK reads them, and Pillow reads what it cannot."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from curvecast.errors import InputError
from curvecast.files.itk import itk_header, itk_kind, placed, read_with_itk
from curvecast.files.voxels import DAMAGED, Volume, check_room, decoding, luminance, most_held, native, pick_volume
from curvecast.image import Image
from curvecast.lazy import check_holdable

PICTURE_KINDS = ("PNGImageIO", "TIFFImageIO", "JPEGImageIO", "BMPImageIO")
UNCHECKED_KINDS = ("JPEGImageIO", "BMPImageIO")
"""SimpleITK makes up the missing part of these, and says nothing."""


def read_picture(path: Path, volume: Volume) -> Image:
    """The pages of a TIFF file are the slices of a volume."""
    pick_volume((), volume)
    header, kind = None, itk_kind(path)
    with suppress(InputError):
        header = itk_header(path, kind) if kind in PICTURE_KINDS else None
    if not header:
        return _read_with_pillow(path)
    check_holdable(header.GetSize(), header.GetNumberOfComponents())
    if kind in UNCHECKED_KINDS:
        _read_with_pillow(path)
    try:
        return read_with_itk(path, None, kind, is_colour=True)
    except InputError:
        values = _read_with_pillow(path).values
    # Where a TIFF file is cut between its pages, Pillow may take those that are left for the whole.
    if values.ndim > 2 or header.GetDimension() > 2:
        raise InputError(DAMAGED)
    return placed(values, header)


def _read_with_pillow(path: Path) -> Image:
    from PIL import Image as Picture
    from PIL import ImageSequence

    with decoding(), Picture.open(path, formats=("PNG", "TIFF", "JPEG", "BMP")) as picture:
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        check_room(count * picture.width * picture.height, most_held(path.stat().st_size, is_packed=True))
        check_holdable((*picture.size, count))
        pages = [
            np.asarray(page) if page.mode[0] in "IF" or page.mode == "L" else luminance(np.asarray(page.convert("RGB")))
            for _, page in zip(range(count), ImageSequence.Iterator(picture), strict=False)
        ]
        return Image.from_array(native(np.stack(pages) if count > 1 else pages[0]))
