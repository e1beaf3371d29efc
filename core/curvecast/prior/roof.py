"""Top salt: the line in each column of a section above which there is no body.

It holds at the image's own resolution. On the chains' coarser grid, the slack in it would absorb the gravity signal.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from curvecast.grid import Grid, thin_to
from curvecast.prior.kriging import Kriging
from curvecast.prior.placing import Placed
from curvecast.prior.sections import line_crossings
from curvecast.prior.statements import Statements
from curvecast.prior.traces import Trace

WIDEST_GAP = 0.1
"""Between two pieces of one top, as a share of their joint length."""
SLACK_UNDRAWN = 0.1
"""The standard deviation of the top where it is not drawn, as a share of the distance to where it is."""
DEVIATIONS = 2.5
"""How far an uncertain top may stray."""
MOST_MODES = 32


@dataclass(frozen=True, eq=False)
class Roof:
    """Arrays over the image's columns. `depths` is infinite where there is no body."""

    voxels: Grid
    depths: np.ndarray
    is_drawn: np.ndarray
    """Where a mark says that the body begins at that depth."""
    modes: np.ndarray
    """(modes, columns): the last coefficients of a sample move the top by these."""

    @property
    def columns(self) -> np.ndarray:
        return np.isfinite(self.depths)

    @property
    def play(self) -> np.ndarray:
        return DEVIATIONS * np.linalg.norm(self.modes, axis=0)

    @property
    def room(self) -> Grid:
        """The part of the image that lies under it."""
        corners = np.c_[self.depths - self.play, self.voxels.axes[1]][self.columns]
        return self.voxels.around(np.vstack([corners, [self.voxels.end[0], corners[0, 1]]]), 0)

    def covers(self, points: np.ndarray) -> bool:
        """Whether all but a few of some positions lie in its columns."""
        return not len(points) or self.columns[self.voxels.nearest(points)[1]].mean() > 0.8

    def below(self, box: Grid) -> np.ndarray:
        """How far under the top each voxel of a part of the image lies."""
        return box.axes[0][:, None] - self.depths[self.voxels.box_of(box)[1]]

    def sides_in(self, box: Grid) -> np.ndarray:
        """+1 above the top, -1 in the skin that a drawn top has under it wherever it strays, and otherwise 0."""
        below, part = self.below(box), self.voxels.box_of(box)[1]
        skin = np.where(self.is_drawn, box.step[0] + self.play, 0)[part]
        return np.where(below <= 0, 1, np.where(below <= skin, -1, 0)).astype(np.int8)

    def line_in(self, box: Grid) -> np.ndarray:
        """The first voxel under the top, in each column."""
        return ((below := self.below(box)) > 0) & (below <= box.step[0])

    def modes_in(self, box: Grid) -> np.ndarray:
        return self.modes[:, self.voxels.box_of(box)[1]]

    def level_set(self, grid: Grid) -> np.ndarray:
        """Negative under the top, on any grid."""
        depths = self.depths[self.voxels.nearest(np.c_[0 * grid.axes[1], grid.axes[1]])[1]]
        return np.clip(depths - grid.axes[0][:, None], -np.inf, 2 * grid.step[0]).astype(np.float32)


def ceiling(roof: Roof | None, voxels: Grid, ground: np.ndarray) -> Roof:
    """A mere limit, for a body whose own prior has any tops in it: those, and elsewhere the ground's depths."""
    if roof is None:
        return Roof(voxels, ground, np.zeros(len(ground), bool), np.zeros((0, len(ground))))
    depths = np.where(roof.is_drawn, roof.depths - roof.play, ground)
    return Roof(voxels, depths, roof.is_drawn & (roof.play == 0), roof.modes[:0])


def roof_of(said: Statements) -> tuple[Roof, Statements] | None:
    """The roof that the marks draw, if they do, and the marks that are left to say where the base is."""
    voxels, curves = said.voxels, [trace for trace in said.traces if trace.mark.kind != "outline"]
    if not curves or said.of_kind("outline") or any(trace.polygon is trace.points for trace in curves):
        return None
    highest = np.array([_highest(trace, voxels) for trace in curves])
    is_top, is_seeded = _tops(highest, said)
    if not is_top.any():
        return None
    highest[~is_top] = np.inf
    depths, owners, xs = highest.min(0), highest.argmin(0), voxels.axes[1]
    is_drawn, slack = np.isfinite(depths), np.zeros(len(xs))
    for number in np.unique(owners[is_drawn]):
        trace, own = curves[number], is_drawn & (owners == number)
        nearest = KDTree(trace.points).query(np.c_[depths[own], xs[own]])[1]
        slack[own] = trace.slack[nearest] / np.maximum(np.abs(trace.normals[nearest, 0]), 0.5)

    roof = Roof(voxels, depths, is_drawn, np.zeros((0, len(xs))))
    left = [mark for mark in said.marks if mark.kind not in ("stroke", "picks", "boundary")]
    for trace in curves:
        left += _runs(trace, _is_under(roof, trace.points, slack + trace.mark.tolerance))
    for mark in said.of_kind("boundary", "picks"):
        if (is_under := _is_under(roof, mark.points, slack + mark.tolerance)).any():
            left.append(replace(mark, kind="boundary", points=mark.points[is_under]))
    base = Statements(left, voxels)

    depths = _carried_on(roof, _bridges(is_drawn, is_seeded[owners]), base)
    slack = np.where(is_drawn, slack, SLACK_UNDRAWN * voxels.step[1] * ndimage.distance_transform_edt(~is_drawn))
    return Roof(voxels, depths, is_drawn, _modes(slack * np.isfinite(depths), voxels)), base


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


def _tops(highest: np.ndarray, said: Statements) -> tuple[np.ndarray, np.ndarray]:
    """Which curves are tops, and which of them have an inside point to say so. With no word, the highest ones are."""
    seeds, votes = said.seeds, np.zeros((2, len(highest)))
    for depth, column, sign in zip(seeds.points[:, 0], said.voxels.nearest(seeds.points)[1], seeds.signs, strict=True):
        for side in (1, -1):
            gaps = side * (depth - highest[:, column])
            if (beside := np.isfinite(gaps) & (gaps > 0)).any():
                votes[int(sign * side > 0), np.where(beside, gaps, np.inf).argmin()] += 1 if sign < 0 else 1e-3
    reached = np.isfinite(highest)
    is_highest = (reached & (highest == highest.min(0))).sum(1) > reached.sum(1) / 2
    # A sketch that lies mostly above a curve says that it is a base.
    for sketch in said.of_kind("sketch"):
        over = highest[:, said.voxels.nearest(sketch.points)[1]]
        is_highest &= ~((np.isfinite(over) & (sketch.points[:, 0] < over)).sum(1) > 0.75 * np.isfinite(over).sum(1))
    is_seeded = votes[0] >= 1
    return is_seeded | (is_highest & (votes[1] == 0)), is_seeded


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


def _bridges(is_drawn: np.ndarray, is_seeded: np.ndarray) -> np.ndarray:
    """The drawn columns, and the gaps within one top. Tops that each have their own inside point are two bodies."""
    covered, pieces = is_drawn.copy(), [run for (run,) in ndimage.find_objects(ndimage.label(is_drawn)[0])]
    for left, right in pairwise(pieces):
        gap, is_two = right.start - left.stop, is_seeded[left.stop - 1] and is_seeded[right.start]
        covered[left.stop : right.start] = gap <= max(2, (not is_two) * WIDEST_GAP * (right.stop - left.start))
    return covered


def _carried_on(roof: Roof, covered: np.ndarray, base: Statements) -> np.ndarray:
    """The depths across the gaps, and past the ends as far as other marks put the body, staying above those."""
    voxels, xs, drawn = roof.voxels, roof.voxels.axes[1], np.flatnonzero(roof.is_drawn)
    depths, covered = np.interp(xs, xs[drawn], roof.depths[drawn]), covered.copy()
    inside = base.seeds.points[base.seeds.signs < 0]
    points, is_inside = (
        np.vstack([inside, base.pins.points]),
        np.arange(len(inside) + len(base.pins.points)) < len(inside),
    )
    columns = voxels.nearest(points)[1]
    for (depth, _), column, has_more in zip(points, columns, is_inside, strict=True):
        if not roof.is_drawn[column]:
            end = drawn[np.abs(drawn - column).argmin()]
            way = (xs - xs[end]) / (xs[column] - xs[end])
            beyond = (way > 0) & (way <= 1 + 0.3 * has_more) & ~roof.is_drawn
            clear = depth - has_more * (DEVIATIONS * SLACK_UNDRAWN * abs(xs[column] - xs[end]) + voxels.step[0])
            rise = min(0, clear - roof.depths[end]) * np.minimum(way, 1)
            depths[beyond], covered[beyond] = np.minimum(depths, roof.depths[end] + rise)[beyond], True
    return np.where(covered, depths, np.inf)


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
