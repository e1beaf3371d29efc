"""A project as one file, which runs no code when it is opened."""

import hashlib
import os
from operator import gt
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from curvecast.errors import InputError, naming
from curvecast.files.access import EARLIER, PathLike
from curvecast.files.projects.archives import DAMAGED, Packing, unpacking
from curvecast.files.projects.conversions import (
    image_of,
    image_record,
    structure_of,
    structure_record,
    survey_record,
    with_survey,
)
from curvecast.files.projects.records import (
    ImageRecord,
    ProjectRecord,
)
from curvecast.files.sources import Source
from curvecast.image import Image
from curvecast.placing import place
from curvecast.project import Progress, Project

SUFFIX = ".curvecast"
MOST_DIGESTED = 16_000_000
"""Voxels. Of a larger image, the digest takes evenly spaced rows."""

_digests: WeakKeyDictionary[Image, str] = WeakKeyDictionary()


class LostImageError(InputError):
    """A project's image is not where it was, or is not the same. `is_on_grid` if only its values differ."""

    def __init__(self, message: str, is_on_grid: bool = False) -> None:
        super().__init__(message)
        self.is_on_grid = is_on_grid


class Edition(NamedTuple):
    fingerprint: str
    """Of what was said: the image, and the structures without their results."""
    digest: str
    """Of that and the results. Neither depends on where the image lies, or on when the project was saved."""


def write_project(project: Project, path: PathLike) -> None:
    """The file is replaced whole or not at all. An energy written in Python is not stored."""
    packing, file, source = Packing(), Path(path), project.source
    with naming(path):
        if source and file.exists() and source.path.exists() and file.samefile(source.path):
            raise InputError("this is the project's image; choose another name")
    packing.write(
        _record_of(project, source and _seen_from(file, source.as_read(project.image)), packing),
        file.resolve() if file.is_symlink() else file,
    )


def read_project(path: PathLike, image: PathLike | None = None, accept_changes: bool = False) -> Project:
    """`image` says where the image is now, if it has moved. Raises `InputError`.

    That is a `LostImageError` if the image is missing or has changed. With `accept_changes`, other values on the same
    grid are taken, and the results that are not approved are dropped.
    """
    with naming(path), unpacking(Path(path)) as archive:
        record = archive.record
        structures = tuple(structure_of(each, archive) for each in record.structures)
        held = image_of(record.image, archive) if isinstance(record.image, ImageRecord) else record.image
        if record.survey and isinstance(held, Image):
            held = with_survey(held, record.survey, archive)
    if isinstance(held, Source):
        source = held.model_copy(update={"path": Path(image) if image else _located(held.path, Path(path))})
        found, is_same = _found(source, record, path)
    else:
        source, found, is_same = None, held, True
    if not (is_same or accept_changes):
        raise LostImageError(f"{path}: the values of its image have changed since it was saved", is_on_grid=True)
    with naming(path):
        for each in structures:
            place(found, each.marks)
            ends = [part.stop for part in each.segment.box] if each.segment else found.values.shape
            if len(ends) != found.ndim or any(map(gt, ends, found.values.shape)):
                raise InputError(DAMAGED)
        project = Project(found, structures, source)
        return project if is_same else project.without_results()


def peek_project(path: PathLike) -> tuple[Progress, float | None]:
    """Its `progress` and `doubt`, without reading its image. Raises `InputError`."""
    with naming(path), unpacking(Path(path)) as archive:
        return archive.record.progress, archive.record.doubt


def edition_of(path: PathLike) -> Edition:
    """Without reading its image. Raises `InputError`."""
    with naming(path), unpacking(Path(path)) as archive:
        return _edition(archive.record)


def fingerprint_of(project: Project) -> str:
    """The `Edition.fingerprint` that its file would have."""
    return _edition(_record_of(project, project.source, Packing())).fingerprint


def digest_of(image: Image) -> str:
    """The same for the same values, whatever type holds them."""
    if image not in _digests:
        stride = -(-image.values.size // MOST_DIGESTED)
        values = np.ascontiguousarray(image.values[:, ::stride], "<f4")
        _digests[image] = hashlib.sha256(np.nan_to_num(values + np.float32(0)).tobytes()).hexdigest()
    return _digests[image]


def _edition(record: ProjectRecord) -> Edition:
    # Defaults are left out, so that a new setting changes no project's edition.
    said = record.model_dump(include={"geometry", "digest", "structures"}, exclude_defaults=True)
    results = [each.pop("result", None) for each in said["structures"]]
    return Edition(*(hashlib.sha256(repr(each).encode()).hexdigest() for each in (said, (said, results))))


def _record_of(project: Project, source: Source | None, packing: Packing) -> ProjectRecord:
    return ProjectRecord(
        version=1,
        progress=project.progress,
        doubt=project.doubt,
        image=source or image_record(project.image, packing),
        survey=None if source else survey_record(project.image.survey, packing),
        geometry=project.image.geometry,
        digest=digest_of(project.image),
        structures=[structure_record(each, packing) for each in project.structures],
    )


def _located(image: Path, file: Path) -> Path:
    """A project that has been set aside lies one folder deeper than where it was saved."""
    folder = file.resolve().parent
    here, above = (Path(os.path.normpath(each / image)) for each in (folder, folder.parent))
    return above if folder.name.startswith(EARLIER) and not os.path.lexists(here) else here


def _seen_from(file: Path, source: Source) -> Source:
    folder, path = file.resolve().parent, source.path.parent.resolve() / source.path.name
    # No relative path leads to another drive.
    path = Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path
    return source.model_copy(update={"path": path})


def _found(source: Source, record: ProjectRecord, path: PathLike) -> tuple[Image, bool]:
    try:
        image = source.read()
    except InputError as error:
        raise LostImageError(f"{path}: its image cannot be read. {error}") from None
    pairs = zip(image.geometry, record.geometry, strict=True)
    if not all(len(now) == len(then) and np.allclose(now, then, 1e-6, 1e-3) for now, then in pairs):
        raise LostImageError(f"{path}: {source.path} is not its image: the size or the position differs")
    return image, digest_of(image) == record.digest
