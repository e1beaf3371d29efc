"""NRRD, with its voxels attached or in a file of their own. pynrrd reads what SimpleITK cannot."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from curvecast.errors import InputError
from curvecast.files.images.itk import itk_header, placed, read_with_itk, room_beside
from curvecast.files.voxels import Volume, decoding, luminance, native, pick_volume
from curvecast.image import Image
from curvecast.lazy import check_holdable

COLOURS = {"rgb-color", "rgba-color", "3-color", "4-color"}
TO_LPS = {
    **dict.fromkeys(("right-anterior-superior", "ras"), (-1, -1, 1)),
    **dict.fromkeys(("left-anterior-superior", "las"), (1, -1, 1)),
}


def read_nrrd(path: Path, volume: Volume) -> Image:
    import nrrd

    with decoding(), path.open("rb") as file:
        header = nrrd.read_header(_lines(file))
        check_holdable(tuple(header["sizes"].tolist()))
        encoding = header["encoding"].lower()
        room = room_beside(path, header.get("data file", header.get("datafile", "")), is_packed=encoding != "raw")
    is_colour = any(kind.lower() in COLOURS for kind in header.get("kinds", ()))
    grid = None
    with suppress(InputError):
        grid = itk_header(path, "NrrdImageIO")
    if grid and encoding not in ("bzip2", "bz2"):
        return read_with_itk(path, volume, "NrrdImageIO", is_colour, room)
    with decoding():
        values = nrrd.read(str(path))[0]
        steps = np.asarray(header.get("space directions", np.zeros((values.ndim, 0))), float)
        further = np.flatnonzero(np.isnan(steps).any(1)).tolist() or list(range(3, values.ndim))
        values = np.moveaxis(values, further, range(len(further))).T
        values = values.reshape(*values.shape[: values.ndim - len(further)], -1)
        values = luminance(values) if is_colour else values[..., pick_volume(values.shape[-1:], volume)]
        if grid:
            return placed(values, grid)
        signs = np.array(TO_LPS.get(header.get("space", "").lower(), 1))
        origin = header.get("space origin", np.zeros(values.ndim))
        return Image.from_steps(native(values), np.delete(steps, further, 0)[::-1] * signs, origin * signs)


def _lines(file: BinaryIO) -> Iterator[str]:
    """pynrrd drops what is not ASCII from bytes, and cannot parse a list of data files."""
    for line in file:
        yield line.decode(errors="replace")
        if line.startswith((b"data file: LIST", b"datafile: LIST")):
            return
