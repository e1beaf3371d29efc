"""NIfTI-1, NIfTI-2, Analyze and FreeSurfer's MGZ. nibabel reads the values, and places what SimpleITK cannot."""

import math
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from curvecast.errors import InputError
from curvecast.files.images.itk import itk_header, placed
from curvecast.files.voxels import DAMAGED, Volume, check_room, decoding, luminance, most_held, native, pick_volume
from curvecast.image import Forms, Image
from curvecast.lazy import check_holdable

TO_LPS = np.array([-1.0, -1.0, 1.0])
MILLIMETRES = {1: 1000.0, 3: 0.001}
"""In each of NIfTI's other units of length."""
PLACING = ("pixdim", "xyzt_units", "qform_", "sform_", "quatern_", "qoffset_", "srow_")
"""How the names of the header's fields for geometry start."""


def read_nifti(path: Path, volume: Volume) -> Image:
    import nibabel

    with decoding("not an image of the kind that its name says, or its header is damaged"):
        stored: Any = nibabel.load(path)
    with decoding():
        values = _values(stored, volume)
        try:
            image = placed(values, itk_header(path, "NiftiImageIO"))
        except InputError:
            return _placed_by_affine(values, stored)
        return replace(image, forms=_forms(stored, image))


def write_nifti(image: Image, path: Path) -> None:
    """A sheared grid gets no qform, which cannot hold it: a reader then places the file correctly or not at all."""
    import nibabel

    kind = nibabel.Nifti1Image if max(image.size) < 2**15 else nibabel.Nifti2Image
    written = kind(image.values.T, None, dtype=image.values.dtype)
    if image.forms and image.forms.geometry == image.geometry:
        for name, value in image.forms.fields.items():
            written.header[name] = value
    else:
        affine = np.eye(4)
        affine[: image.ndim, : image.ndim], affine[: image.ndim, 3] = image.steps[::-1].T, image.origin
        affine[:3] *= TO_LPS[:, None]
        written.header.set_qform(affine, code=0 if image.is_sheared else 1)
        written.header.set_sform(affine, code=1)
        written.header.set_xyzt_units("mm")
    written.to_filename(path)


def _values(stored: Any, volume: Volume) -> np.ndarray:
    """One volume, scaled, in NumPy's order."""
    from nibabel.arrayproxy import ArrayProxy

    data, holder = stored.dataobj, stored.file_map["image"]
    shape = tuple(map(int, data.shape))
    check_holdable(shape[:3])
    needed = math.prod(shape) * data.dtype.itemsize
    is_packed = holder.filename.lower().endswith((".gz", ".mgz"))
    check_room(needed, most_held(Path(holder.filename).stat().st_size, is_packed))
    index = pick_volume(shape[3:], volume)
    start = data.offset + index * math.prod(shape[:3]) * data.dtype.itemsize
    with holder.get_prepare_fileobj("rb") as file:
        values = np.asarray(ArrayProxy(file, (shape[:3], data.dtype, start, data.slope, data.inter), mmap=False)).T
        # Going on to the end also tests the checksum.
        if file.seek(0, os.SEEK_END) < data.offset + needed:
            raise InputError(DAMAGED)
    if values.dtype.names:
        return luminance(structured_to_unstructured(values))
    return values.astype(np.float32) if values.itemsize > data.dtype.itemsize else values


def _placed_by_affine(values: np.ndarray, stored: Any) -> Image:
    unit = MILLIMETRES.get(int(stored.header.get("xyzt_units", 0)) & 7, 1.0)
    affine = (stored.affine[:3] * TO_LPS[:, None] * unit)[: values.ndim]
    return Image.from_steps(native(values), affine[:, : values.ndim].T[::-1], affine[:, 3])


def _forms(stored: Any, image: Image) -> Forms | None:
    """As they are in the file, without nibabel's repairs."""
    if "sform_code" not in stored.header:
        return None
    with stored.file_map.get("header", stored.file_map["image"]).get_prepare_fileobj("rb") as file:
        header = stored.header.from_fileobj(file, check=False)
    return Forms({name: header[name].copy() for name in header if name.startswith(PLACING)}, image.geometry)
