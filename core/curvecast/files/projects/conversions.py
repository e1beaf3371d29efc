"""Structures, aids and images as the records of a project, and back."""

from dataclasses import replace

import numpy as np

from curvecast.aids import Aids
from curvecast.errors import InputError
from curvecast.files.projects.archives import DAMAGED, Packing, Unpacking
from curvecast.files.projects.records import (
    AidsRecord,
    GravityRecord,
    ImageRecord,
    SegmentRecord,
    StructureRecord,
    SurveyRecord,
)
from curvecast.gravity import Gravity
from curvecast.image import Image
from curvecast.segment import Segment, Size
from curvecast.stations import Stations
from curvecast.structure import Structure
from curvecast.survey import Survey


def image_record(image: Image, packing: Packing) -> ImageRecord:
    return ImageRecord(
        values=packing.array(image, np.asarray(image.values)),
        spacing=image.spacing,
        origin=image.origin,
        direction=image.direction,
        domain=image.survey.domain if image.survey else None,
        inverted=image.is_inverted,
    )


def image_of(record: ImageRecord, archive: Unpacking) -> Image:
    survey = Survey(record.domain) if record.domain else None
    return Image(
        archive.array(record.values),
        record.spacing,
        record.origin,
        record.direction,
        survey,
        is_inverted=record.inverted,
    )


def survey_record(survey: Survey | None, packing: Packing) -> SurveyRecord | None:
    """None if the image's own record says it all."""
    if not survey or (survey.domain and survey.has_distances and survey.world is survey.lines is None):
        return None
    world, lines = (None if each is None else packing.array(_Once(), each) for each in (survey.world, survey.lines))
    return SurveyRecord(world=world, lines=lines, has_distances=survey.has_distances)


def with_survey(image: Image, record: SurveyRecord, archive: Unpacking) -> Image:
    world, lines = (archive.array(each) if each else None for each in (record.world, record.lines))
    if any(each is not None and each.shape != (*image.values.shape[1:], 2) for each in (world, lines)):
        raise InputError(DAMAGED)
    return replace(
        image, survey=Survey(image.survey.domain if image.survey else None, world, lines, record.has_distances)
    )


class _Once:
    """Owns an array that is too small to keep packed."""


def structure_record(structure: Structure, packing: Packing) -> StructureRecord:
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


def structure_of(record: StructureRecord, archive: Unpacking) -> Structure:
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
        guide=image_record(aids.guide, packing) if aids.guide else None,
        probability=image_record(aids.probability, packing) if aids.probability else None,
        histograms=packing.array(aids.histograms, aids.histograms.counts) if aids.histograms else None,
        exemplars=[image_record(each, packing) for each in aids.exemplars],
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
        guide=image_of(record.guide, archive) if record.guide else None,
        probability=image_of(record.probability, archive) if record.probability else None,
        exemplars=[image_of(each, archive) for each in record.exemplars],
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
