"""A boundary that crosses a whole volume, as top salt crosses a cube: a height over the two other axes.

The heights are kriged from the marks. On seismic the reflector is then tracked along ties: unmarked planes, starting
from where the marked curves cross them. The heights are kriged again with those.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg

from curvecast.grid import Grid, thin_to
from curvecast.image import Image
from curvecast.placing import Plane
from curvecast.polylines import line_crossings, on_border
from curvecast.prior.kriging import Kriging
from curvecast.prior.traces import Trace, spans
from curvecast.prior.tracking import track

TIES = 12
"""Across each of the two axes."""
MOST_SOUNDINGS = 450
"""From the marks, and as many from the ties."""
MOST_COLUMNS = 5_000
NEARLY_ALL = 0.8
"""A curve that covers this share of the volume's width is meant to cross it."""
STEEPEST = 0.25
"""The largest share of a curve's run that may overhang."""


class Soundings(NamedTuple):
    """Positions (n, 3) on the sheet, and the standard deviation of each one's height."""

    points: np.ndarray
    errors: np.ndarray


@dataclass(frozen=True, eq=False)
class Sheet:
    """Heights are positions along `axis`. The ties were followed if `is_tracked`."""

    voxels: Grid
    axis: int
    soundings: Soundings
    is_tracked: bool = False

    @classmethod
    def through(cls, traces: list[Trace], clicks: Soundings, voxels: Grid, image: Image | None) -> Self | None:
        """None unless open curves give one height to a column, and one of them runs from side to side.

        On seismic it is enough that one runs from border to border, as a dome does whose flanks leave by the bottom.
        """
        if voxels.ndim == 2 or not traces or any(trace.polygon is not None for trace in traces):
            return None
        if (axis := _facing_axis(traces, voxels)) is None or _are_stacked(traces, voxels, axis):
            return None
        runs = [(trace, _run_axis(trace, axis)) for trace in traces]
        crosses = any(np.ptp(trace.points[:, run]) >= NEARLY_ALL * voxels.end[run] for trace, run in runs)
        if not (crosses or any(spans(trace.points, trace.mark, voxels) for trace in traces)):
            return None
        drawn = [Soundings(trace.points, trace.slack) for trace in traces]
        beyond = [part for trace in traces for part in _beyond_ends(trace, voxels, axis)]
        marked = _thinned([clicks, *drawn, *beyond], voxels, axis)
        sheet = cls(voxels, axis, marked)
        ties = sheet._ties(traces, image) if image else []
        if not ties:
            return sheet if crosses else None
        both = zip(marked, _thinned(ties, voxels, axis), strict=True)
        return cls(voxels, axis, Soundings(*map(np.concatenate, both)), is_tracked=True)

    def level(self, positions: np.ndarray) -> np.ndarray:
        """Nearly the signed distance, which rises along `axis`."""
        heights, _, flatness = (self._columns.look_up(part, positions[:, self._sideways]) for part in self._maps)
        return (positions[:, self.axis] - heights) * flatness

    def slack(self, positions: np.ndarray) -> np.ndarray:
        """The standard deviation across the sheet, in the columns of these positions."""
        _, errors, flatness = self._maps
        return self._columns.look_up(errors * flatness, positions[:, self._sideways])

    @property
    def _sideways(self) -> list[int]:
        return [axis for axis in range(3) if axis != self.axis]

    @cached_property
    def _columns(self) -> Grid:
        voxels, axes = self.voxels, self._sideways
        plane = Grid(voxels.start[axes], voxels.step[axes], tuple(voxels.shape[axis] for axis in axes))
        return plane.coarsened(plane.step.min(), MOST_COLUMNS)

    @cached_property
    def _maps(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """On `_columns`: the height, its standard deviation, and the cosine of the dip."""
        columns, points = self._columns, self.soundings.points
        least = self.voxels.step[self.axis] / np.sqrt(12)
        errors = np.hypot(self.soundings.errors, least)
        kriging = Kriging(points[:, self._sideways], errors, float(np.linalg.norm(columns.end - columns.start)) / 3)
        # In this basis the soundings are independent, so the relief that explains them best is cheap to find.
        strengths, basis = linalg.eigh(kriging.covariance(kriging.points) / np.outer(errors, errors), driver="evd")
        basis /= errors[:, None]
        reliefs = np.geomspace(4 * least, 10 * self.voxels.end[self.axis], 60) ** 2
        variances = 1 + np.outer(reliefs, strengths.clip(0))
        heights, ones = points[:, self.axis] @ basis, basis.sum(0)
        middles = (heights * ones / variances).sum(1) / (ones**2 / variances).sum(1)
        heights = heights - np.outer(middles, ones)
        best = (heights**2 / variances + np.log(variances)).sum(1).argmin()
        shared = reliefs[best] * kriging.covariance(columns.positions()) @ basis
        found = (middles[best] + shared @ (heights / variances)[best]).reshape(columns.shape)
        left = (reliefs[best] - shared**2 @ (1 / variances[best])).clip(0).reshape(columns.shape)
        return found, np.sqrt(left), (1 + (columns.gradient(found) ** 2).sum(-1)) ** -0.5

    def _ties(self, traces: list[Trace], image: Image) -> list[Soundings]:
        marked = {trace.mark.plane for trace in traces}
        planes = {
            Plane(axis, int(index))
            for axis in self._sideways
            for index in np.linspace(0, self.voxels.shape[axis] - 1, TIES).round()
        }
        ties = [self._tie(plane, traces, image) for plane in sorted(planes - marked)]
        return [tie for tie in ties if tie]

    def _tie(self, plane: Plane, traces: list[Trace], image: Image) -> Soundings | None:
        voxels, along = self.voxels, 3 - self.axis - plane.axis
        crossings = [line_crossings(voxels.indices(each.points)[:, [plane.axis, along]], 0) for each in traces]
        picks = np.unique(np.concatenate([places[lines == plane.slice] for lines, places, _ in crossings]).round())
        picks = picks[(picks >= 0) & (picks < voxels.shape[along])].astype(int)
        if not len(picks):
            return None
        curve = np.zeros((voxels.shape[along], 3))
        curve[:, plane.axis], curve[:, along] = voxels.axes[plane.axis][plane.slice], voxels.axes[along]
        curve[:, self.axis] = self._columns.look_up(self._maps[0], curve[:, self._sideways])
        if not (tracked := track(image, replace(traces[0].mark, plane=plane), curve, picks)):
            return None
        points, doubts = tracked
        # A miss to the side of a dipping reflector is a miss in height too.
        slopes = np.gradient(curve[:, self.axis], voxels.step[along])[voxels.nearest(points)[along]]
        errors = np.abs(doubts[:, self.axis] - slopes * doubts[:, along])
        is_seen = voxels.holds(points) & voxels.holds(curve)[voxels.nearest(points)[along]]
        return Soundings(points[is_seen], errors[is_seen]) if is_seen.any() else None


def _run_axis(trace: Trace, axis: int) -> int:
    return sum(trace.mark.across) - axis


def _facing_axis(traces: list[Trace], voxels: Grid) -> int | None:
    """The axis that lies in every curve's plane and along which none overhangs much. Of two, the one they face more."""
    facing = {}
    for axis in set.intersection(*(set(trace.mark.across) for trace in traces)):
        runs = [np.diff(voxels.indices(trace.points)[:, _run_axis(trace, axis)]) for trace in traces]
        if all(abs(run.sum()) > (1 - 2 * STEEPEST) * np.abs(run).sum() for run in runs):
            facing[axis] = sum(abs(run.sum()) for run in runs)
    return max(facing, key=facing.__getitem__, default=None)


def _are_stacked(traces: list[Trace], voxels: Grid, axis: int) -> bool:
    """Whether one curve lies over another, as a top does over a base."""
    # Curves on planes that cross are not compared: a spline may well miss the other line there.
    for first, second in combinations(traces, 2):
        if first.mark.plane == second.mark.plane:
            run = _run_axis(first, axis)
            one, other = (voxels.indices(trace.points)[:, [run, axis]] for trace in (first, second))
            one = one[one[:, 0].argsort()]
            misses = np.abs(np.interp(other[:, 0], one[:, 0], one[:, 1], left=np.nan, right=np.nan) - other[:, 1])
            if np.count_nonzero(misses > 3) > len(other) / 4:
                return True
    return False


def _beyond_ends(trace: Trace, voxels: Grid, axis: int) -> list[Soundings]:
    """Where a curve leaves by the top or the bottom, the sheet stays beyond it for the rest of the plane."""
    run, parts = _run_axis(trace, axis), []
    for end, other in (trace.points[[0, -1]], trace.points[[-1, 0]]):
        if on_border(end[None], [axis], voxels, within=3)[0]:
            points = np.repeat(end[None], voxels.shape[run], axis=0)
            points[:, run] = voxels.axes[run]
            past = (points[:, run] - end[run]) * np.sign(end[run] - other[run]) / voxels.step[run]
            depths = 10 * voxels.step[axis] * np.tanh(past / 10)
            points[:, axis] += np.sign(end[axis] - voxels.end[axis] / 2) * depths
            parts.append(Soundings(points[past > 0], depths[past > 0] / 2))
    return parts


def _thinned(parts: list[Soundings], voxels: Grid, axis: int) -> Soundings:
    points, errors = map(np.concatenate, zip(*parts, strict=True))
    kept = thin_to(np.delete(voxels.indices(points), axis, 1), 2, MOST_SOUNDINGS)
    return Soundings(points[kept], errors[kept])
