"""Which marks draw top salt, and the roof that they make."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from curvecast.attraction import Attraction
from curvecast.errors import MarkError
from curvecast.grid import Grid
from curvecast.placing import Placed
from curvecast.polylines import line_crossings
from curvecast.prior.roof import DEVIATIONS, Roof
from curvecast.prior.statements import Statements
from curvecast.prior.traces import Trace
from curvecast.prior.undrawn import (
    SLACK_UNDRAWN,
    bridges,
    carried_on,
    joined,
    tied,
)

BURIED = 0.25
"""A top starts a layer of its own if this share of it lies under others."""


class Topped(NamedTuple):
    """A roof, and the marks that are left to say where the base under it is."""

    roof: Roof
    said: Statements


def layers_of(said: Statements, attraction: Attraction) -> list[Topped]:
    """From the highest down. There are none if the marks draw no top, or if they enclose the body."""
    voxels, curves = said.voxels, said.traces
    if not curves or said.of_kind("outline") or any(trace.polygon is trace.points for trace in curves):
        return []
    highest = np.array([_highest(trace, voxels) for trace in curves])
    highest[~_are_tops(highest, said)] = np.inf
    if not (reached := np.isfinite(highest)).any():
        return []
    is_buried = (reached & (highest > highest.min(0) + 4 * voxels.step[0])).sum(1) > BURIED * reached.sum(1)
    if not is_buried.any() or not reached[~is_buried].any():
        return [_topped(said, highest, attraction)]
    floor = highest[is_buried].min(0) - 2 * voxels.step[0]
    buried = [trace.mark for trace, is_so in zip(curves, is_buried, strict=True) if is_so]
    upper, lower = list[Placed](), list[Placed]()
    for mark in said.marks:
        is_low = mark.points[:, 0] > floor[voxels.nearest(mark.points)[1]]
        if mark.kind in ("stroke", "picks", "sketch"):
            is_low[:] = mark in buried or is_low.mean() > 0.5
        for marks, chosen in ((upper, ~is_low), (lower, is_low)):
            marks += [replace(mark, points=mark.points[chosen])] * int(chosen.any())
    if not upper:
        return [_topped(said, highest, attraction)]
    return [layer for marks in (upper, lower) for layer in layers_of(replace(said, marks=marks), attraction)]


def clear_over_wells(said: Statements) -> np.ndarray:
    """For each column, the depth of a funnel over each well's top, in which the well has met no body."""
    clicks, xs = Statements(said.of_kind("boundary"), said.voxels).clicks, said.voxels.axes[1]
    depths = (clicks.points[:, 0] - DEVIATIONS * clicks.tolerances)[:, None] - np.abs(xs - clicks.points[:, 1:])
    return depths[_begin_salt(clicks.points, said)].max(0, initial=-np.inf)


def _topped(said: Statements, highest: np.ndarray, attraction: Attraction) -> Topped:
    voxels, curves = said.voxels, said.traces
    depths, owners, xs = highest.min(0), highest.argmin(0), voxels.axes[1]
    is_drawn, slack = np.isfinite(depths), np.zeros(len(xs))
    for number in np.unique(owners[is_drawn]):
        trace, own = curves[number], is_drawn & (owners == number)
        nearest = KDTree(trace.points).query(np.c_[depths[own], xs[own]])[1]
        slack[own] = trace.slack[nearest] / np.maximum(np.abs(trace.normals[nearest, 0]), 0.5)

    drawn = Roof(voxels, depths, is_drawn, np.zeros((0, len(xs))))
    left, ties = [mark for mark in said.marks if mark.kind not in ("stroke", "picks", "boundary")], []
    for trace in curves:
        left += _runs(trace, _is_under(drawn, trace.points, slack + trace.mark.tolerance))
    for mark in said.of_kind("boundary", "picks"):
        is_under = _is_under(drawn, mark.points, slack + mark.tolerance)
        if mark.kind == "boundary":
            is_under &= is_drawn[voxels.nearest(mark.points)[1]] | ~_begin_salt(mark.points, said)
            ties.append(replace(mark, points=mark.points[~is_under]))
        left += [replace(mark, kind="boundary", points=mark.points[is_under])] * int(is_under.any())

    # A well's inside points say nothing of how many bodies there are.
    inside = said.seeds.points[said.seeds.signs < 0]
    wells = voxels.nearest(Statements(said.of_kind("boundary"), voxels).clicks.points)[1]
    is_apart = _next_to(highest, inside[~np.isin(voxels.nearest(inside)[1], wells)], 1, voxels)
    roof = replace(drawn, depths=np.where(bridges(drawn, is_apart[owners], attraction), joined(drawn), np.inf))
    # A sketch beyond the top says how the body goes on there.
    if all(roof.covers(mark.points) for mark in said.of_kind("sketch")):
        roof = carried_on(roof, inside, Statements([*left, *ties], voxels).pins.points)
    slack = np.where(is_drawn, slack, SLACK_UNDRAWN * voxels.step[1] * ndimage.distance_transform_edt(~is_drawn))
    roof = tied(roof, slack * roof.columns, Statements(ties, voxels).clicks)
    _check_below(roof, [*said.of_kind("inside"), *ties])
    return Topped(roof, Statements([kept for mark in left for kept in _unmet(roof, mark)], voxels))


def _highest(trace: Trace, voxels: Grid) -> np.ndarray:
    """The curve's least depth in each column, and infinity in those that it does not reach."""
    corners = voxels.indices(trace.mark.points if trace.mark.kind == "stroke" else trace.points)
    columns, rows, _ = line_crossings(corners, 1)
    depths, ends = np.full(voxels.shape[1], np.inf), corners[[corners[:, 1].argmin(), corners[:, 1].argmax()]]
    for where, what in ((columns, rows), (np.rint(ends[:, 1] + [0.01, -0.01]).astype(int), ends[:, 0])):
        new = (where >= 0) & (where < len(depths))
        new[new] = np.isinf(depths[where[new]])
        np.minimum.at(depths, where[new], what[new] * voxels.step[0])
    return depths


def _next_to(highest: np.ndarray, points: np.ndarray, side: int, voxels: Grid) -> np.ndarray:
    """Which curves are the first above one of some positions, or with a `side` of -1 the first below."""
    gaps = side * (points[:, 0] - highest[:, voxels.nearest(points)[1]])
    gaps[gaps <= 0] = np.inf
    return np.isin(np.arange(len(highest)), gaps.argmin(0)[np.isfinite(gaps).any(0)])


def _are_tops(highest: np.ndarray, said: Statements) -> np.ndarray:
    """The curves with an inside point under them, and the highest of those that have none on either side."""
    inside, reached = said.seeds.points[said.seeds.signs < 0], np.isfinite(highest)
    is_highest = (reached & (highest == highest.min(0))).sum(1) > reached.sum(1) / 2
    # A sketch that lies mostly above a curve says that it is a base.
    for sketch in said.of_kind("sketch"):
        over = highest[:, said.voxels.nearest(sketch.points)[1]]
        is_highest &= ~((np.isfinite(over) & (sketch.points[:, 0] < over)).sum(1) > 0.75 * np.isfinite(over).sum(1))
    return _next_to(highest, inside, 1, said.voxels) | (is_highest & ~_next_to(highest, inside, -1, said.voxels))


def _begin_salt(points: np.ndarray, said: Statements) -> np.ndarray:
    """Which boundary points are a well's top: in their column, nothing of the body is marked above and some below."""
    voxels, body = said.voxels, np.vstack([said.clicks.points, said.seeds.points[said.seeds.signs < 0]])
    gaps = (body[:, 0] - points[:, :1]) * (voxels.nearest(body)[1] == voxels.nearest(points)[1][:, None])
    return (gaps >= 0).all(1) & (gaps > 0).any(1)


def _is_under(roof: Roof, points: np.ndarray, slack: np.ndarray) -> np.ndarray:
    """Which boundary points are clear of the drawn top, and so belong to the base or to a flank."""
    drawn, columns = np.flatnonzero(roof.is_drawn), roof.voxels.nearest(points)[1]
    # A steep top passes through many depths in one column.
    deepest = ndimage.maximum_filter1d(np.where(roof.is_drawn, roof.depths, -np.inf), 3)
    gaps = KDTree(np.c_[roof.depths[drawn], roof.voxels.axes[1][drawn]]).query(points)[0]
    return (gaps > 2 * roof.voxels.step.max() + 3 * slack[columns]) & (points[:, 0] > deepest[columns])


def _runs(trace: Trace, chosen: np.ndarray) -> list[Placed]:
    """The stretches of a curve whose points are chosen, as strokes."""
    mark = trace.mark
    if chosen.all() and mark.kind == "stroke":
        return [mark]
    tolerance = float(trace.slack[chosen].mean()) if chosen.any() else 0.0
    runs = [trace.points[run] for run in ndimage.find_objects(ndimage.label(chosen)[0])]
    return [replace(mark, kind="stroke", points=run, tolerance=tolerance) for run in runs if len(run) > 8]


def _check_below(roof: Roof, marks: list[Placed]) -> None:
    """Points in or on the body may miss the top by a few voxels, as a hand does, and by the tolerances."""
    voxels, limits = roof.voxels, ndimage.minimum_filter1d(roof.depths - roof.play, 5)
    for mark in marks:
        heights = limits[voxels.nearest(mark.points)[1]] - mark.points[:, 0]
        if (height := heights.max(initial=0, where=np.isfinite(heights))) > 3 * (voxels.step[0] + mark.tolerance):
            cause = "and no salt lies above the highest top: move one of them, or give it a tolerance"
            raise MarkError(f"{mark.name} is {height:.0f} above the top, {cause}", [mark.number])


def _unmet(roof: Roof, mark: Placed) -> list[Placed]:
    """A mark less the outside points that the roof keeps out. Those would pull the base up through the top."""
    if mark.kind != "outside":
        return [mark]
    floors = roof.depths + roof.play + roof.voxels.step[0]
    is_under = mark.points[:, 0] > floors[roof.voxels.nearest(mark.points)[1]]
    return [replace(mark, points=mark.points[is_under])] * int(is_under.any())
