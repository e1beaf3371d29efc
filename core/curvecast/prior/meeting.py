"""Where a stroke narrowly misses a curve on a crossing plane, the older of the two bends to meet the newer.

Left alone, both would be boundary, with a sliver or an island between them.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from curvecast.grid import Grid
from curvecast.placing import Placed
from curvecast.polylines import lengths_along, walk
from curvecast.prior.contradictions import allowed_miss
from curvecast.prior.statements import Statements

BEND = 3.0
"""The length of curve that gives way on each side, in misses."""
Move = tuple[np.ndarray, np.ndarray]
"""A position on a curve, and where it should be."""


def made_to_meet(said: Statements) -> Statements:
    curves = [mark for mark in said.of_kind("outline", "stroke") if mark.plane and not mark.tolerance]
    if not any(mark.kind == "stroke" for mark in curves):
        return said
    bent = {mark: _bent(mark, curves, said.voxels) for mark in curves}
    if all(new is old for old, new in bent.items()):
        return said
    return replace(said, marks=[bent.get(mark, mark) for mark in said.marks])


def _bent(mark: Placed, curves: list[Placed], voxels: Grid) -> Placed:
    moves = [move for other in curves if _yields(mark, other) for move in _moves(mark, other, curves, voxels)]
    if all(np.linalg.norm(target - start) <= voxels.step.min() for start, target in moves):
        return mark
    planes = {other.plane for other in curves if other.across != mark.across and not _yields(mark, other)}
    stops = [stop for plane in planes if plane for stop in mark.piercings(plane, voxels)]
    return replace(mark, points=_moved(_points(mark, voxels), moves, stops, mark.kind == "outline"))


def _yields(mark: Placed, other: Placed) -> bool:
    """Two outlines need not meet, since each gives every voxel of its plane."""
    if mark.is_approved or "stroke" not in (mark.kind, other.kind) or mark.across == other.across:
        return False
    return other.is_approved or other.number > mark.number


def _moves(mark: Placed, other: Placed, curves: list[Placed], voxels: Grid) -> Iterator[Move]:
    """Along the line where their planes meet, to each place where `other` passes near `mark`, and nearest to it."""
    assert mark.plane is not None
    assert other.plane is not None
    starts = mark.piercings(other.plane, voxels)
    if not len(starts) or not len(targets := other.piercings(mark.plane, voxels)):
        return
    on_plane = {each: _points(each, voxels) for each in curves if each.plane == mark.plane}
    for target in targets:
        misses = {each: np.linalg.norm(points - target, axis=1).min() for each, points in on_plane.items()}
        if misses[mark] <= min(allowed_miss(voxels), *misses.values()):
            yield starts[np.linalg.norm(starts - target, axis=1).argmin()], target


def _points(curve: Placed, voxels: Grid) -> np.ndarray:
    return walk(curve.path, curve.across, voxels)[0]


def _moved(points: np.ndarray, moves: list[Move], stops: list[np.ndarray], is_closed: bool) -> np.ndarray:
    """Each move takes its neighbours along, up to a stop if there is room. The shorter moves hold over the longer."""
    along, shifts, free = lengths_along(points), np.zeros_like(points), np.full(len(points), np.inf)

    def distances_from(position: np.ndarray) -> np.ndarray:
        apart = np.abs(along - along[np.linalg.norm(points - position, axis=1).argmin()])
        return np.minimum(apart, along[-1] - apart) if is_closed else apart

    room = np.min([free, *map(distances_from, stops)], axis=0)
    for start, target in sorted(moves, key=lambda move: float(np.linalg.norm(move[1] - move[0]))):
        apart, length = distances_from(start), np.linalg.norm(target - start)
        if free[at := apart.argmin()] > length > 0:
            width = min(np.clip(room[at], length, BEND * length), free[at])
            shifts += np.outer(np.maximum(1 - apart / width, 0), target - start - shifts[at])
        free = np.minimum(free, apart)
    return points + shifts
