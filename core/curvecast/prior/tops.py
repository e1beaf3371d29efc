"""Which marks draw top salt, and the roof that they make: across gaps, past its ends, and tied to wells."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from curvecast.attraction import Attraction
from curvecast.errors import MarkError
from curvecast.grid import Grid, thin_to
from curvecast.placing import Placed
from curvecast.prior.cross_sections import line_crossings
from curvecast.prior.kriging import Kriging
from curvecast.prior.roof import DEVIATIONS, Roof
from curvecast.prior.statements import Pins, Statements
from curvecast.prior.traces import Trace

NARROW_GAP = 0.1
"""Between two pieces of one top, as a share of their joint length. Gravity decides on wider ones."""
FULL_GAP = 0.4
"""It must show this much salt there, as a share of that under the pieces."""
SLACK_UNDRAWN = 0.1
"""The standard deviation of the top where it is not drawn, as a share of the distance to where it is."""
MOST_MODES = 32
BEYOND = 0.3
"""How far a body may go on past an inside point off its top, as a share of that point's distance or of half the top."""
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
    roof = replace(drawn, depths=np.where(_bridges(drawn, is_apart[owners], attraction), _joined(drawn), np.inf))
    # A sketch beyond the top says how the body goes on there.
    if all(roof.covers(mark.points) for mark in said.of_kind("sketch")):
        roof = _carried_on(roof, inside, Statements([*left, *ties], voxels).pins.points)
    slack = np.where(is_drawn, slack, SLACK_UNDRAWN * voxels.step[1] * ndimage.distance_transform_edt(~is_drawn))
    roof = _tied(roof, slack * roof.columns, Statements(ties, voxels).clicks)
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


def _bridges(roof: Roof, is_apart: np.ndarray, attraction: Attraction) -> np.ndarray:
    """The drawn columns, and the gaps within one top. Tops that each have their own inside point are two bodies."""
    covered = roof.is_drawn.copy()
    for left, right in pairwise(roof.runs):
        gap, is_two = slice(left.stop, right.start), is_apart[left.stop - 1] and is_apart[right.start]
        width, joint = gap.stop - gap.start, right.stop - left.start
        covered[gap] = width <= 2 or (not is_two and (width <= NARROW_GAP * joint or _is_full(roof, gap, attraction)))
    return covered


def _is_full(roof: Roof, gap: slice, attraction: Attraction) -> bool:
    """Whether gravity shows salt in a gap, when even layers there and on each side are fitted to it."""
    voxels, stations = roof.voxels, attraction.gravity.stations
    below = replace(roof, depths=_joined(roof)).below(voxels)
    layer, columns = (below > 0) & (below <= 0.1 * voxels.step[1] * roof.is_drawn.sum()), np.arange(voxels.shape[1])
    left, right = columns < gap.start, columns >= gap.stop
    parts = [~left & ~right, left & roof.is_drawn, right & roof.is_drawn]
    readings = np.array([attraction.of(layer & part, voxels)[: len(stations.x)] for part in parts])
    amounts = np.linalg.lstsq(np.c_[readings.T, attraction.gravity.regional_fields], stations.gz)[0]
    return bool(amounts[0] > FULL_GAP * abs(amounts[1:3].mean()))


def _joined(roof: Roof) -> np.ndarray:
    """The drawn depths in every column: straight across gaps, and level past the ends."""
    xs = roof.voxels.axes[1]
    return np.interp(xs, xs[roof.is_drawn], roof.depths[roof.is_drawn])


def _carried_on(roof: Roof, inside: np.ndarray, boundary: np.ndarray) -> Roof:
    """The roof where it is not drawn: straight to boundary points, and over inside points to a tip."""
    voxels, xs, drawn = roof.voxels, roof.voxels.axes[1], np.flatnonzero(roof.is_drawn)
    depths, homes = roof.depths, [voxels.nearest(each)[1] for each in (inside, boundary)]
    for column in np.setdiff1d(np.concatenate(homes), drawn):
        held, edges = inside[homes[0] == column, 0], boundary[homes[1] == column, 0]
        end = drawn[np.abs(drawn - column).argmin()]
        along, far = (xs - xs[end]) * np.sign(column - end), abs(xs[column] - xs[end])
        top = edges.min(initial=np.inf)
        if top > held.min(initial=np.inf):
            top = min(roof.depths[end], held.min() - DEVIATIONS * SLACK_UNDRAWN * far - voxels.step[0])
        corners = [(0.0, roof.depths[end]), (far, top)]
        if len(held):
            corners.append((far + BEYOND * max(far, len(drawn) * voxels.step[1] / 2), held.mean()))
        stops, levels = np.transpose(corners)
        line = np.interp(along, stops, levels, left=np.inf, right=np.inf)
        depths = np.where(roof.is_drawn, depths, np.minimum(depths, line))
    return replace(roof, depths=depths)


def _tied(roof: Roof, slack: np.ndarray, ties: Pins) -> Roof:
    """The roof with an error of this standard deviation in each column, given points on the top."""
    voxels, modes, columns = roof.voxels, _modes(slack, roof.voxels), roof.voxels.nearest(ties.points)[1]
    errors = np.hypot(ties.tolerances, 0.1 * voxels.step[0])
    seen = modes[:, columns] / errors
    misses = np.nan_to_num(ties.points[:, 0] - roof.depths[columns], neginf=0) / errors
    sureness, axes = np.linalg.eigh(np.eye(len(modes)) + seen @ seen.T)
    shift = (axes / sureness) @ axes.T @ seen @ misses @ modes
    return replace(roof, depths=roof.depths + shift, modes=(axes / np.sqrt(sureness)).T @ modes)


def _modes(slack: np.ndarray, voxels: Grid) -> np.ndarray:
    """The principal modes of a smooth error with this standard deviation in each column."""
    xs = voxels.axes[1][:, None]
    if not (loose := slack > 0.2 * voxels.step[0]).any():
        return np.zeros((0, len(xs)))
    length = max(loose.sum() * voxels.step[1] / 12, 3 * slack.max(), 3 * voxels.step[1])
    nodes = xs[loose][thin_to(xs[loose], length / 3, 200)]
    kriging = Kriging(nodes, np.zeros(len(nodes)), length)
    variances, vectors = (each[..., ::-1][..., :MOST_MODES] for each in np.linalg.eigh(kriging.covariance(nodes)))
    return (kriging.covariance(xs) @ vectors / np.sqrt(variances)).T * slack * loose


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
