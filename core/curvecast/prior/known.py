"""The voxels whose side the exact marks fix, at the image's own resolution."""

import numpy as np

from curvecast.grid import Grid
from curvecast.polylines import line_crossings
from curvecast.prior.cross_sections import CrossSection
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements
from curvecast.prior.traces import Trace


def known_sides(said: Statements, guide: Shape, grid: Grid) -> np.ndarray:
    """-1 inside, +1 outside and 0 free, on a part of the image's grid.

    Where marks differ, an approved section has the last word, then a seed, then another section, and
    then a stroke or a boundary point.
    """
    known = np.zeros(grid.shape, np.int8)
    for trace in said.traces:
        if trace.mark.kind == "stroke" and not trace.mark.tolerance:
            _straddle_stroke(known, trace, guide, grid)
    clicks = said.clicks.points[said.clicks.tolerances == 0]
    slopes = guide.normals(clicks) * grid.step
    axes = np.abs(slopes).argmax(1)
    _straddle(known, grid.indices(clicks), axes, np.sign(slopes[np.arange(len(axes)), axes]))
    owners = np.full(grid.shape, -1, np.int16)
    for number in range(len(said.sections)):
        _paint_section(known, owners, said.sections, number, grid)
    exact = (said.seeds.tolerances == 0) & grid.holds(said.seeds.points)
    known[grid.nearest(said.seeds.points[exact])] = said.seeds.signs[exact]
    for section in said.sections:
        if any(mark.is_approved for mark in section.marks) and (where := section.index_in(grid)) is not None:
            known[where] = np.where(section.fill(grid), -1, 1)
    return known


def _straddle_stroke(known: np.ndarray, trace: Trace, guide: Shape, grid: Grid) -> None:
    """Fix the two voxels of every pair of neighbours that the stroke passes between."""
    hand = 1 if (trace.normals * guide.normals(trace.points)).sum() >= 0 else -1
    corners, across = grid.indices(trace.mark.points), trace.mark.across
    for side, (along, other) in enumerate([across, across[::-1]]):
        lines, crossings, rising = line_crossings(corners[:, across], side)
        indices = np.repeat(corners[:1], len(lines), axis=0)
        indices[:, along], indices[:, other] = lines, crossings
        outward = hand * np.where(rising, 1, -1) * (1 if side else -1)
        _straddle(known, indices, np.full(len(lines), other), outward)


def _straddle(known: np.ndarray, indices: np.ndarray, axes: np.ndarray, outward: np.ndarray) -> None:
    """Put the boundary at continuous `indices` along `axes`. A voxel that it halves stays free."""
    rows = np.arange(len(indices))
    for direction, rounding in ((-1, np.floor), (1, np.ceil)):
        voxels = np.rint(indices).astype(int)
        voxels[rows, axes] = rounding(indices[rows, axes] + 0.02 * direction)
        held = ((voxels >= 0) & (voxels < known.shape)).all(1)
        known[tuple(voxels[held].T)] = direction * outward[held]


def _paint_section(
    known: np.ndarray, owners: np.ndarray, sections: list[CrossSection], number: int, grid: Grid
) -> None:
    section = sections[number]
    where = section.index_in(grid)
    if where is None or (section.is_empty and section.marks[0].tolerance):
        return
    sides = np.where(section.fill(grid), -1, 1)
    positions = section.positions(grid).reshape(*sides.shape, -1)
    wins = np.ones(sides.shape, bool)
    if any(mark.tolerance for mark in section.marks):
        wins = section.certainty(positions) > 0
    # Where two traces disagree, the voxel goes to the one that it lies deeper in.
    disputed = wins & (known[where] == -sides) & (owners[where] >= 0)
    for rival in np.unique(owners[where][disputed]):
        these = disputed & (owners[where] == rival)
        wins[these] = section.certainty(positions[these]) > sections[rival].certainty(positions[these])
    known[where][wins], owners[where][wins] = sides[wins], number
