"""A project as one file, which runs no code when it is opened."""

import hashlib
import os
from dataclasses import replace
from operator import gt
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from curvecast.aids import Aids
from curvecast.errors import InputError, naming
from curvecast.files.access import EARLIER, PathLike
from curvecast.files.projects.archives import DAMAGED, Packing, Unpacking, unpacking
from curvecast.files.projects.records import (
    AidsRecord,
    GravityRecord,
    ImageRecord,
    ProjectRecord,
    SegmentRecord,
    StructureRecord,
)
from curvecast.files.sources import Source
from curvecast.gravity import Gravity
from curvecast.image import Image
from curvecast.placing import place
from curvecast.project import Progress, Project
from curvecast.segment import Segment, Size
from curvecast.stations import Stations
from curvecast.structure import Structure
from curvecast.survey import Survey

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
    packing.write(_record_of(project, source and _seen_from(file, source.as_read(project.image)), packing), file)


def read_project(path: PathLike, image: PathLike | None = None, accept_changes: bool = False) -> Project:
    """`image` says where the image is now, if it has moved. Raises `InputError`.

    That is a `LostImageError` if the image is missing or has changed. With `accept_changes`, other values on the same
    grid are taken, and the results that are not approved are dropped.
    """
    with naming(path), unpacking(Path(path)) as archive:
        record = archive.record
        structures = tuple(_structure_of(each, archive) for each in record.structures)
        held = _image_of(record.image, archive) if isinstance(record.image, ImageRecord) else record.image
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
        image=source or _image_record(project.image, packing),
        geometry=project.image.geometry,
        digest=digest_of(project.image),
        structures=[_structure_record(each, packing) for each in project.structures],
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


def _image_record(image: Image, packing: Packing) -> ImageRecord:
    return ImageRecord(
        values=packing.array(image, np.asarray(image.values)),
        spacing=image.spacing,
        origin=image.origin,
        direction=image.direction,
        domain=image.survey.domain if image.survey else None,
        inverted=image.is_inverted,
    )


def _image_of(record: ImageRecord, archive: Unpacking) -> Image:
    survey = Survey(record.domain) if record.domain else None
    return Image(
        archive.array(record.values),
        record.spacing,
        record.origin,
        record.direction,
        survey,
        is_inverted=record.inverted,
    )


def _structure_record(structure: Structure, packing: Packing) -> StructureRecord:
    segment, result = structure.segment, None
    if segment:
        corner, histogram = tuple(part.start for part in segment.box), packing.array(segment, segment.histogram)
        result = SegmentRecord(corner=corner, histogram=histogram, size=segment.size, status=segment.status)
    return StructureRecord(
        name=structure.name,
        label=structure.label,
        colour=structure.colour,
        approved=structure.is_approved,
        settings=structure.settings,
        aids=_aids_record(structure.aids, packing),
        result=result,
        marks=list(structure.marks),
    )


def _structure_of(record: StructureRecord, archive: Unpacking) -> Structure:
    look, segment = (record.name, record.label, record.colour), None
    if result := record.result:
        histogram = archive.array(result.histogram).astype(np.float32, copy=False)
        if not 0 <= histogram.min() <= histogram.max() <= 1.001:
            raise InputError(DAMAGED)
        box = tuple(slice(low, low + count) for low, count in zip(result.corner, histogram.shape, strict=True))
        segment = Segment(*look, box, histogram, Size(*result.size), result.status)
    return Structure(
        *look, tuple(record.marks), record.settings, _aids_of(record.aids, archive), segment, record.approved
    )


def _aids_record(aids: Aids, packing: Packing) -> AidsRecord:
    record = AidsRecord(
        guide=_image_record(aids.guide, packing) if aids.guide else None,
        probability=_image_record(aids.probability, packing) if aids.probability else None,
        histograms=packing.array(aids.histograms, aids.histograms.counts) if aids.histograms else None,
        exemplars=[_image_record(each, packing) for each in aids.exemplars],
        exemplar_weights=list(aids.exemplar_weights),
    )
    if model := aids.model:
        from curvecast.files.models import packed_model

        record.model = packing.add(model, lambda: packed_model(model))
    if gravity := aids.gravity:
        stations = {name: values.tolist() for name, values in vars(gravity.stations).items() if values is not None}
        record.gravity = GravityRecord.model_validate({"stations": stations, "physics": gravity.model_dump()})
    return record


def _aids_of(record: AidsRecord, archive: Unpacking) -> Aids:
    aids = Aids(
        guide=_image_of(record.guide, archive) if record.guide else None,
        probability=_image_of(record.probability, archive) if record.probability else None,
        exemplars=[_image_of(each, archive) for each in record.exemplars],
        exemplar_weights=record.exemplar_weights,
        gravity=Gravity(Stations(**record.gravity.stations), **record.gravity.physics) if record.gravity else None,
    )
    if record.model:
        aids = replace(aids, model=archive.model(record.model))
    if record.histograms:
        from curvecast.evidence.histograms import BINS, Histograms

        if record.histograms.shape != (5, BINS):
            raise InputError(DAMAGED)
        aids = replace(aids, histograms=Histograms(archive.array(record.histograms)))
    return aids
