"""Sections that do not come from a file of their own: one line of a cube, or a blank one for gravity."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from pydantic import ValidationError

from curvecast.errors import InputError, MarkError
from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.survey import Survey

UPRIGHT = (1.0, 0.0, 0.0, 1.0)
USUAL_CELLS, MOST_CELLS = (600, 250), 25_000_000
LINE_NAMES = ("inline", "crossline")
SEPARATE_POINTS = ("boundary", "inside", "outside", "empty")


def section_of(cube: Image, inline: int | None = None, crossline: int | None = None) -> Image:
    """One line of a cube, by its number. The lines of a cube that has no numbers count from 1."""
    if (inline is None) == (crossline is None):
        raise InputError("a section needs either an inline or a crossline")
    survey, lines = _numbered(cube)
    which, number = (0, inline) if inline is not None else (1, crossline)
    at = (slice(None),) * which + (_index_of(lines, which, number),)
    # Physical axes run the other way from array axes: an inline lies along x.
    return Image(
        np.array(cube.values[(slice(None), *at)]),
        (cube.spacing[which], cube.spacing[2]),
        (cube.origin[which], cube.origin[2]),
        UPRIGHT,
        replace(survey, world=None if survey.world is None else survey.world[at], lines=lines[at]),
    )


def marks_on_section(cube: Image, section: Image, marks: Sequence[Mark]) -> list[Mark]:
    """The cube's marks that lie on a section from `section_of`, in the section's space.

    A curve must lie on it whole. Separate points count one by one. A mark that the section itself is empty is left out.
    """
    if section.ndim != 2 or section.survey is None or (own := section.survey.lines) is None:
        raise InputError("the section was not taken from a cube")
    which = 0 if own[0, 0] == own[-1, 0] else 1
    return list(_on_plane(cube, section, marks, 1 + which, _index_of(_numbered(cube)[1], which, own[0, which])))


def blank_section(start: float, end: float, depth: float, top: float = 0.0, cell: float | None = None) -> Image:
    """Zeros from `start` to `end` along the line and from `top` down to `depth`, all in metres.

    These are the outer edges of the cells, so `cell` is rounded to fit them.
    """
    extents = (end - start, depth - top)
    if not all(0 < extent < math.inf for extent in extents):
        raise InputError("a section must end after its start, and its depth must be below its top")
    if cell is not None and not 0 < cell < math.inf:
        raise InputError("a cell's size must be above 0")
    counts = USUAL_CELLS if cell is None else [max(2, round(min(extent / cell, MOST_CELLS))) for extent in extents]
    if math.prod(counts) > MOST_CELLS:
        raise InputError(f"cells of {cell:g} m are too small: the limit is {MOST_CELLS:,} cells")
    width, height = extents[0] / counts[0], extents[1] / counts[1]
    values = np.zeros(counts[::-1], np.float32)
    return Image(values, (width, height), (start + width / 2, top + height / 2), UPRIGHT, Survey("depth"))


def _numbered(cube: Image) -> tuple[Survey, np.ndarray]:
    if cube.ndim != 3 or cube.survey is None:
        raise InputError("only a seismic cube has inlines and crosslines")
    lines = cube.survey.lines
    return cube.survey, np.moveaxis(np.indices(cube.values.shape[1:]) + 1, 0, -1) if lines is None else lines


def _index_of(lines: np.ndarray, which: int, number: int | None) -> int:
    numbers = lines[..., which].take(0, 1 - which).tolist()
    if number not in numbers:
        step = f", in steps of {numbers[1] - numbers[0]}" if numbers[1:] and numbers[1] - numbers[0] > 1 else ""
        raise InputError(f"there is no {LINE_NAMES[which]} {number}: they run from {numbers[0]} to {numbers[-1]}{step}")
    return numbers.index(number)


def _on_plane(cube: Image, section: Image, marks: Sequence[Mark], axis: int, index: int) -> Iterator[Mark]:
    for number, mark in enumerate(marks):
        if len(mark.points[0]) != 3:
            raise MarkError(f"mark {number + 1} ({mark.kind}) has 2 coordinates a point, but the cube is 3D", [number])
        indices = cube.to_indices(mark.points)
        is_on = np.abs(indices[:, axis] - index) <= 0.5
        across = mark.axis if mark.kind == "empty" else None
        if across != cube.other_order(axis) and (is_on.all() or mark.kind in SEPARATE_POINTS):
            points = section.to_physical(np.delete(indices[is_on], axis, 1))
            # Too few points may be left.
            with suppress(ValidationError):
                changes = {"points": points, "axis": None if across is None else int(across == 2)}
                yield Mark.model_validate(mark.model_dump() | changes)
