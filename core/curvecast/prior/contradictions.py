"""Marks that cannot all be true. Small misses, such as a hand makes, are no contradiction."""

from itertools import combinations
from typing import NoReturn

import numpy as np
from scipy.spatial import KDTree

from curvecast.errors import MarkError
from curvecast.grid import Grid
from curvecast.placing import Placed
from curvecast.prior.cross_sections import CrossSection
from curvecast.prior.statements import Statements


def check_consistent(said: Statements) -> None:
    """Raises `MarkError`, naming both marks, for the first contradiction."""
    _check_seeds(said)
    for section in said.sections:
        for mark in said.of_kind("inside", "outside", "boundary", "picks", "stroke"):
            _check_against(section, mark, said.voxels)
    for first, second in combinations(said.sections, 2):
        _check_crossing(first, second, said.voxels)


def allowed_miss(voxels: Grid) -> float:
    return float(max(1.25 * voxels.step.max(), 3 * voxels.step.min()))


def _refuse(first: Placed, second: Placed, cause: str) -> NoReturn:
    first, second = sorted((first, second), key=lambda mark: mark.number)
    raise MarkError(f"{first.name} contradicts {second.name}: {cause}", [first.number, second.number])


def _check_seeds(said: Statements) -> None:
    inside, outside = ([mark for mark in said.of_kind(kind) if not mark.tolerance] for kind in ("inside", "outside"))
    if inside and outside:
        owners = [mark for mark in inside for _ in mark.points]
        voxels = KDTree(np.rint(said.voxels.indices(np.vstack([mark.points for mark in inside]))))
        for mark in outside:
            distances, nearest = voxels.query(np.rint(said.voxels.indices(mark.points)))
            if distances.min() < 0.5:
                _refuse(owners[nearest[distances.argmin()]], mark, "they put one voxel on both sides")


def _check_against(section: CrossSection, mark: Placed, voxels: Grid) -> None:
    points = mark.points
    if section.plane is not None:
        # A boundary point on the face between two slices belongs to neither.
        within = 0.5 if mark.kind in ("inside", "outside") else 0.4
        points = points[np.abs(voxels.indices(points)[:, section.plane.axis] - section.plane.slice) < within]
        if mark.kind == "stroke" and section.plane.axis in mark.across:
            points = np.vstack([points, mark.piercings(section.plane, voxels)])
    if not len(points):
        return
    miss = section.certainty(points) - 3 * mark.tolerance
    if mark.kind in ("inside", "outside"):
        wrong = (section.contains(points) != (mark.kind == "inside")) & (
            miss > voxels.step[section.marks[0].across].max()
        )
        cause = f"the point lies {'outside' if mark.kind == 'inside' else 'inside'} the cross-section"
    else:
        wrong = miss > allowed_miss(voxels)
        cause = "the boundary is marked where the cross-section has none"
    if section.is_empty:
        # The way out of an empty plane is across it.
        slack = 3 * max(mark.tolerance, section.marks[0].tolerance)
        crosses = mark.kind == "stroke" and mark.plane != section.plane and section.plane is not None
        wrong &= slack < voxels.step.max() and not (
            crosses and _overshoot(mark, section, voxels) < allowed_miss(voxels)
        )
    if wrong.any():
        _refuse(section.marks[section.nearest(points[wrong])[1][0]], mark, cause)


def _overshoot(mark: Placed, section: CrossSection, voxels: Grid) -> float:
    """How far a curve reaches past a plane, on its shorter side."""
    assert section.plane is not None
    offsets = mark.points[:, section.plane.axis] - section.plane.slice * voxels.step[section.plane.axis]
    return float(min(offsets.max(), -offsets.min()))


def _check_crossing(first: CrossSection, second: CrossSection, voxels: Grid) -> None:
    if first.is_empty and second.is_empty:
        return
    planes = [plane for plane in (first.plane, second.plane) if plane is not None]
    if len(set(planes)) > len({plane.axis for plane in planes}):
        return
    start, shape = voxels.start.copy(), list(voxels.shape)
    for axis, index in planes:
        start[axis], shape[axis] = index * voxels.step[axis], 1
    shared = Grid(start, voxels.step, tuple(shape)).positions()
    shared = shared[first.contains(shared) != second.contains(shared)]
    miss = np.minimum(first.certainty(shared), second.certainty(shared))
    miss -= sum(3 * section.marks[0].tolerance for section in (first, second) if section.is_empty)
    if (miss > (0 if first.plane == second.plane else allowed_miss(voxels))).any():
        worst = shared[[miss.argmax()]]
        one, other = (section.marks[section.nearest(worst)[1][0]] for section in (first, second))
        _refuse(one, other, f"where their planes meet, they differ by {miss.max():.3g} or more")
