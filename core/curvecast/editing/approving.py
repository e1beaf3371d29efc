"""Approving a slice, withdrawing approvals, and the run that stands behind an approved structure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from curvecast.editing.located import Located
from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.placing import Plane
from curvecast.project import Project
from curvecast.structure import Structure

if TYPE_CHECKING:
    from curvecast.summaries.result import Result


def with_slice_approved(project: Project, number: int, plane: Plane) -> list[Mark]:
    """A structure's marks, with its median on a plane in place of any cross-section that was drawn there."""
    others = [mark for mark, is_section in _sections(project, number, plane) if not is_section]
    return others + project.approving_marks(number, *plane)


def with_slice_withdrawn(project: Project, number: int, plane: Plane) -> list[Mark]:
    """A structure's marks, with the approved cross-section on a plane left as ordinary marks."""
    return [
        mark.model_copy(update={"approved": None}) if is_section else mark
        for mark, is_section in _sections(project, number, plane)
    ]


def withdrawn(structure: Structure) -> Structure:
    """It must be sampled again: its approved segment lacks what its neighbours took, which they may now give back."""
    return replace(structure, is_approved=False, segment=None)


def run_behind(structure: Structure, image: Image) -> "Result":
    """A seeded run of a structure with a result, for the tables that need its samples. It is the same every time.

    That result may be one of several separate answers, and then that cluster of the run is given.
    """
    from curvecast.summaries.clusters import clusters_of

    assert structure.segment
    result = structure.sample(image)
    if len(clusters := clusters_of(result)) == 1:
        return result
    approved = structure.segment.on_grid(image.values.shape)[result.box]
    answers = [result, *(each.result for each in clusters)]
    return min(answers, key=lambda each: np.abs(each.in_box(each.histogram) - approved).sum())


def _sections(project: Project, number: int, plane: Plane) -> Iterator[tuple[Mark, bool]]:
    """Each of a structure's marks, and whether it is a cross-section on the plane."""
    for mark in project.structures[number].marks:
        yield mark, mark.kind in ("outline", "empty") and Located.of(project.image, mark).plane == plane
