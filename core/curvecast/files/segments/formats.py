"""The formats that structures are exported in."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from curvecast.errors import InputError, naming
from curvecast.files.access import PathLike, make_folder
from curvecast.files.segments.job import Files, Job
from curvecast.image import Image
from curvecast.segment import Segment


class Format(NamedTuple):
    title: str
    files: str
    """The module and function that give its `Files` for a `Job`. The module is imported on first use."""
    needs_volume: bool = False
    needs_dicom: bool = False

    def objection(self, image: Image) -> str:
        """Why it does not suit an image, if that can be told without reading a file."""
        if self.needs_dicom and not image.series:
            return "it refers to a DICOM series, and the image was not read from one"
        return "it needs a volume, and the image is 2D" if self.needs_volume and image.ndim < 3 else ""


FORMATS = {
    "nifti": Format("NIfTI labels, probabilities and bounds", "labels:nifti_files"),
    "nrrd": Format("NRRD labels, probabilities and bounds", "labels:nrrd_files"),
    "seg-nrrd": Format("3D Slicer segmentation", "slicer:files", needs_volume=True),
    "seg": Format("DICOM SEG", "seg:binary_files", needs_volume=True, needs_dicom=True),
    "seg-fractional": Format("DICOM SEG of probabilities", "seg:fractional_files", needs_volume=True, needs_dicom=True),
    "rtstruct": Format("DICOM RTSTRUCT with bounds", "rtstruct:files", needs_volume=True, needs_dicom=True),
    "stl": Format("STL surfaces", "stl:files", needs_volume=True),
    "csv": Format("CSV of sizes", "sizes:files"),
    "report": Format("PDF report", "report:files"),
}


def check_formats(formats: Iterable[str]) -> None:
    if unknown := [key for key in formats if key not in FORMATS]:
        raise InputError(f"there is no format {unknown[0]!r}; choose from {', '.join(FORMATS)}")


def export_paths(image: Image, segments: Sequence[Segment], folder: PathLike, formats: Iterable[str]) -> list[Path]:
    """The files that `export` would write. Raises `InputError` if a format does not suit the image or the segments."""
    return [Path(folder) / name for name in _files(Job(image, segments), formats)]


def export(
    image: Image,
    segments: Sequence[Segment],
    folder: PathLike,
    formats: Iterable[str],
    level: float = 0.1,
    title: str = "",
) -> list[Path]:
    """Write segments in some of `FORMATS`. Files of the same names are replaced.

    The outer bound is that of `level`, and the inner that of `1 - level`. `title` heads the report.
    """
    files = _files(Job(image, segments, level, title), formats)
    make_folder(folder)
    for name, write in files.items():
        write(Path(folder) / name)
    return [Path(folder) / name for name in files]


def _files(job: Job, keys: Iterable[str]) -> Files:
    files: Files = {}
    for key in [keys] if isinstance(keys, str) else keys:
        check_formats([key])
        module, function = FORMATS[key].files.split(":")
        with naming(f"cannot export {key}"):
            if cause := FORMATS[key].objection(job.image):
                raise InputError(cause)
            files |= getattr(import_module(f"{__package__}.{module}"), function)(job)
    return files
