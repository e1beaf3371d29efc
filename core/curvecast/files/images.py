"""NIfTI, NRRD, MetaImage, PNG and TIFF, through SimpleITK, and the way in to SEG-Y."""

import gzip
import math
import os
import zlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK as sitk

from curvecast.errors import InputError
from curvecast.files.access import PathLike, naming, replacing
from curvecast.files.segy import has_segy_header, read_segy
from curvecast.files.segy_layout import SegyLayout
from curvecast.image import Image
from curvecast.lazy import check_holdable
from curvecast.masks import select
from curvecast.survey import Survey

SEGY_SUFFIXES = (".sgy", ".segy")
SUFFIXES = (".nii", ".nii.gz", ".nrrd", ".nhdr", ".mha", ".mhd", ".png", ".tif", ".tiff", *SEGY_SUFFIXES)
LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
PICTURE_READERS = ("PNGImageIO", "TIFFImageIO", "JPEGImageIO", "BMPImageIO")


def read_image(path: PathLike, **overrides: Any) -> Image:
    """A 2D or 3D image with its geometry. A colour picture becomes its luminance. Raises `InputError`.

    `overrides` are the fields of `SegyLayout`. Other formats take only `domain`, which makes the image seismic.
    """
    with naming(path):
        layout = SegyLayout.of(**overrides)
        # SimpleITK gives no cause for a file that is missing, a folder or unreadable.
        Path(path).open("rb").close()
        if is_segy(path):
            return read_segy(Path(path), layout)
        if others := layout.model_dump(exclude={"domain"}, exclude_none=True):
            raise InputError(f"only a SEG-Y file takes {' and '.join(others)}")
        image = _read_with_itk(path)
        return replace(image, survey=Survey(layout.domain)) if layout.domain else image


def is_segy(path: PathLike) -> bool:
    """By its suffix, or else by its binary header, if it is in no other known format."""
    return Path(path).suffix.lower() in SEGY_SUFFIXES or (has_segy_header(Path(path)) and not _itk_kind(path))


def read_mask(path: PathLike, labels: Collection[int] = ()) -> Image:
    """The voxels of a label image that have one of `labels` or, by default, any but 0. Raises `InputError`."""
    image = read_image(path)
    with naming(path):
        return select(image, labels)


def write_image(image: Image, path: PathLike) -> None:
    """The format follows the suffix."""
    written = sitk.GetImageFromArray(image.values.view(np.uint8) if image.values.dtype == bool else image.values, False)
    written.SetSpacing(image.spacing)
    written.SetOrigin(image.origin)
    written.SetDirection(image.direction)
    with replacing(Path(path)) as draft:
        draft.touch()
        try:
            sitk.WriteImage(written, str(draft), useCompression=True)
        except RuntimeError as error:
            raise InputError(f"cannot be written: {_cause(error)}") from None


def _itk_kind(path: PathLike) -> str:
    return sitk.ImageFileReader.GetImageIOFromFileName(str(path))


def _read_with_itk(path: PathLike) -> Image:
    if not (kind := _itk_kind(path)):
        raise InputError("not an image in a format that can be read (NIfTI, NRRD, MetaImage, PNG, TIFF or SEG-Y)")
    reader = sitk.ImageFileReader()
    reader.SetFileName(str(path))
    try:
        reader.ReadImageInformation()
        _check_header(reader, is_picture=kind in PICTURE_READERS)
        if str(path).lower().endswith((".nii", ".nii.gz")):
            _check_whole(reader, Path(path))
        image = reader.Execute()
    except (RuntimeError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be read: {_cause(error)}") from None
    if image.GetDimension() > 3:
        image = image[(slice(None),) * 3 + (0,) * (image.GetDimension() - 3)]
    values = sitk.GetArrayFromImage(image)
    if values.ndim > image.GetDimension():
        values = values[..., :3] @ LUMINANCE if values.shape[-1] >= 3 else values[..., 0]
    return Image(values, image.GetSpacing(), image.GetOrigin(), image.GetDirection())


def _check_header(reader: sitk.ImageFileReader, is_picture: bool) -> None:
    size, channels = reader.GetSize(), reader.GetNumberOfComponents()
    check_holdable(size, channels)
    volumes = math.prod(size[3:]) * (1 if is_picture else channels)
    if volumes > 1:
        raise InputError(f"it holds {volumes} volumes or channels; save the one to segment as a file of its own")


def _check_whole(reader: sitk.ImageFileReader, path: Path) -> None:
    """SimpleITK fills the missing part of a NIfTI file with zeros, and says nothing."""
    needed = (
        float(reader.GetMetaData("vox_offset")) + math.prod(reader.GetSize()) * int(reader.GetMetaData("bitpix")) / 8
    )
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        if file.seek(0, os.SEEK_END) < needed:
            raise EOFError("the file ends before its last voxel")


def _cause(error: Exception) -> str:
    """ITK's last line, which follows its source file and class."""
    return str(error).strip().splitlines()[-1].rpartition("): ")[2].removeprefix("sitk::ERROR: ").strip()
