"""An existing segmentation, in whichever format, as segments on an image's grid."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

import numpy as np

from curvecast.errors import InputError, UnclearError, naming
from curvecast.files.access import PathLike
from curvecast.files.images import read_image
from curvecast.files.segments.labels import found_in
from curvecast.files.segments.matching import Found
from curvecast.files.segments.names import distinct_labels, one_line
from curvecast.files.voxels import decoding
from curvecast.image import Image
from curvecast.lazy import MOST_VOXELS
from curvecast.segment import Segment, Size, colour_for

READERS = {
    b"\nSegment0_": "slicer",
    b"1.2.840.10008.5.1.4.1.1.481.3": "rtstruct",
    b"1.2.840.10008.5.1.4.1.1.66.4": "seg",
    b"1.2.840.10008.5.1.4.1.1.66.7": "seg",
}
"""The module that reads a file, by a key of its header or by its SOP class. Any other is read as an image."""


def read_segments(path: PathLike, image: Image) -> list[Segment]:
    """The structures in a file, matched in physical space. Raises `InputError`.

    They may overlap, and their labels differ. Those with nothing in the image are left out.
    """
    with naming(path):
        module = reader_of(Path(path))
    reader = import_module(f"{__package__}.{module}").read if module else None
    parts = reader(Path(path), image) if reader else found_in(_only_image(path), image)
    with naming(path), decoding(), np.errstate(all="ignore"):
        found = _within(parts)
    labels = distinct_labels([each.label for each in found])
    return [_segment(each, labels[number], number, image) for number, each in enumerate(found)]


def reader_of(path: Path) -> str | None:
    if path.is_dir():
        return None
    with path.open("rb") as file:
        start = file.read(16384)
    # Further on, an ordinary DICOM image may refer to a segmentation.
    start = start if start.startswith(b"NRRD") else start[:512]
    return next((module for sign, module in READERS.items() if sign in start), None)


def _only_image(path: PathLike) -> Image:
    try:
        return read_image(path)
    except UnclearError:
        raise InputError(f"{path}: it holds several volumes; save the segmentation as a file of its own") from None


def _within(parts: Iterable[Found]) -> list[Found]:
    found, voxels = [], 0
    for part in parts:
        found.append(part)
        if (voxels := voxels + part.shares.size) > MOST_VOXELS:
            raise InputError(f"the boxes round its structures hold more than {MOST_VOXELS:,} voxels")
    if not found:
        raise InputError("the segmentation is empty")
    if not voxels:
        raise InputError("none of its structures lies within the image; the two are matched in physical space")
    return [part for part in found if part.shares.size]


def _segment(found: Found, label: int, number: int, image: Image) -> Segment:
    name, colour = one_line(found.name) or f"Label {label}", found.colour or colour_for(number)
    size = float(np.count_nonzero(found.shares > 0.5) * image.voxel_size)
    return Segment(name, label, colour, found.box, found.shares.astype(np.float32), Size(size, size, size), "imported")
