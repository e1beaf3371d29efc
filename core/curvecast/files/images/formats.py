"""The way in to every image format, and the way out."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from curvecast.errors import InputError, naming
from curvecast.files.access import PathLike, replacing
from curvecast.files.dicom import read_dicom
from curvecast.files.dicom.frames import is_dicom
from curvecast.files.images.itk import itk_kind, itk_name, read_with_itk, write_with_itk
from curvecast.files.images.metaimage import read_metaimage
from curvecast.files.images.nifti import read_nifti, write_nifti
from curvecast.files.images.nrrd import read_nrrd
from curvecast.files.images.pictures import PICTURE_STARTS, read_picture, starts_with
from curvecast.files.segy import has_segy_header, read_segy
from curvecast.files.segy.layout import SegyLayout
from curvecast.files.voxels import Volume, pick_volume
from curvecast.image import Image, ImageLike
from curvecast.masks import select
from curvecast.survey import Survey

Reader = Callable[[Path, Volume], Image]

NIFTI_SUFFIXES = (".nii", ".nii.gz")
SEGY_SUFFIXES = (".sgy", ".segy")
READERS: dict[tuple[str, ...], Reader] = {
    (*NIFTI_SUFFIXES, ".hdr", ".mgz", ".mgh"): read_nifti,
    (".nrrd", ".nhdr"): read_nrrd,
    (".mha", ".mhd"): read_metaimage,
    (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp"): read_picture,
}
SUFFIXES = (*(suffix for suffixes in READERS for suffix in suffixes), ".dcm", *SEGY_SUFFIXES)


def read_image(path: PathLike, series: str | int | None = None, volume: Volume = None, **overrides: Any) -> Image:
    """A 2D or 3D image with its geometry, from a file or a DICOM folder. Colour becomes luminance.

    `series` is a key from `list_series`, or a SeriesInstanceUID. `volume` counts from 1. `overrides` are the fields of
    `SegyLayout`; other formats take only `domain`, which makes the image seismic.

    Raises `InputError`, which is an `UnclearError` if there are several series or volumes and none is chosen.
    """
    series, volume = (None if each == "" else each for each in (series, volume))
    with naming(path):
        file, layout = Path(path), SegyLayout.of(**overrides)
        has_dicom = file.is_dir() or (not _reader_by_name(file) and is_dicom(file))
        if series is not None and not has_dicom:
            raise InputError("only DICOM has series to choose from")
        if not has_dicom and is_segy(file):
            pick_volume((), volume)
            return read_segy(file, layout)
        if others := layout.model_dump(exclude={"domain"}, exclude_none=True):
            raise InputError(f"only a SEG-Y file takes {' and '.join(others)}")
        image = read_dicom(file, series, volume) if has_dicom else _read_file(file, volume)
        return replace(image, survey=Survey(layout.domain)) if layout.domain else image


def is_segy(path: PathLike) -> bool:
    """By its suffix, or else by its binary header, if it is in no other known format."""
    file = Path(path)
    if file.suffix.lower() in SEGY_SUFFIXES:
        return True
    return not _reader_by_name(file) and has_segy_header(file) and not is_dicom(file) and not itk_kind(file)


def read_mask(path: PathLike, labels: Collection[int] = ()) -> Image:
    """The voxels of a label image that have one of `labels` or, by default, any but 0. Raises `InputError`."""
    image = read_image(path)
    with naming(path):
        return select(image, labels)


def write_image(image: ImageLike, path: PathLike) -> None:
    """On the image's own grid. The format follows the suffix, such as .nii.gz, .nrrd or .mha. Raises `InputError`."""
    if str(path).lower().removesuffix(".gz").endswith((".hdr", ".img", ".mhd", ".nhdr")):
        raise InputError(f"{path}: a format of two files cannot be written; use .nii.gz, .nrrd or .mha")
    image = Image.of(image)
    values = np.asarray(image.values)
    write = write_nifti if str(path).lower().endswith(NIFTI_SUFFIXES) else write_with_itk
    with replacing(Path(path)) as draft:
        write(replace(image, values=values.view(np.uint8) if values.dtype == bool else values), draft)


def _reader_by_name(path: Path) -> Reader | None:
    return next((read for suffixes, read in READERS.items() if path.name.lower().endswith(suffixes)), None)


def _read_file(path: Path, volume: Volume) -> Image:
    """By its name, or else by its content."""
    # The libraries give no cause for a file that is missing or unreadable, or whose name they cannot take.
    Path(itk_name(path)).open("rb").close()
    if read := _reader_by_name(path):
        return read(path, volume)
    if starts_with(path, PICTURE_STARTS):
        return read_picture(path, volume)
    kind = itk_kind(path)
    if kind in ("", "GDCMImageIO"):
        raise InputError(
            "not an image in a format that can be read (DICOM, NIfTI, MGZ, NRRD, MetaImage, PNG, TIFF, JPEG or SEG-Y)"
        )
    return read_nifti(path, volume) if kind == "NiftiImageIO" else read_with_itk(path, volume, kind)
