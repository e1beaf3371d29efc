"""The marks sorted by what they say about the level set: where it is zero, and where its sign is known."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from curvecast.grid import Grid
from curvecast.image import Image
from curvecast.placing import Placed
from curvecast.prior.cross_sections import CrossSection, cross_sections_of
from curvecast.prior.sheet import Sheet, Soundings
from curvecast.prior.traces import Trace, traces_of


class Pins(NamedTuple):
    """Positions (n, ndim) on the boundary, and the tolerance of each."""

    points: np.ndarray
    tolerances: np.ndarray


class Sides(NamedTuple):
    """Positions (n, ndim) of known side: -1 inside and +1 outside, with the tolerance of each."""

    points: np.ndarray
    signs: np.ndarray
    tolerances: np.ndarray


@dataclass(frozen=True, eq=False)
class Statements:
    marks: list[Placed]
    voxels: Grid
    image: Image | None = None
    """What picks are tracked through. Without it they are joined by a spline."""

    def of_kind(self, *kinds: str) -> list[Placed]:
        return [mark for mark in self.marks if mark.kind in kinds]

    @cached_property
    def sections(self) -> list[CrossSection]:
        return cross_sections_of(self.marks, self.voxels)

    @cached_property
    def outlined(self) -> list[CrossSection]:
        return [section for section in self.sections if not section.is_empty]

    @cached_property
    def room(self) -> Grid:
        """The part of the image that the body may occupy. An empty plane with no mark of the body beyond it ends it.

        The plane itself stays in the room, so that the body rounds off before it, unless the slice before is outlined.
        """
        step, outlined = self.voxels.step, {section.plane for section in self.outlined}
        ends = np.array([0 * step, np.subtract(self.voxels.shape, 1)])
        for mark in self.of_kind("empty") if len(self.body) else []:
            assert mark.plane is not None
            axis, index = mark.plane
            for end, (outward, nearer) in enumerate([(-1, max), (1, min)]):
                if not mark.tolerance and (outward * (self.body[:, axis] / step[axis] - index) < 0.5).all():
                    ends[end, axis] = nearer(ends[end, axis], index - outward * ((axis, index - outward) in outlined))
        return self.voxels.around(ends * step, -1e-6 * step)

    @cached_property
    def open_ends(self) -> list[tuple[int, int, float]]:
        """If a volume's outlines are all parallel, the ways across them in which no empty plane ends the body.

        Each is the axis, the sign of the way, and the position of the last mark of the body that way.
        """
        axes = {section.plane.axis for section in self.outlined if section.plane}
        if len(axes) != 1:
            return []
        axis, planes = min(axes), [mark.plane for mark in self.of_kind("empty") if mark.plane]
        empty = self.voxels.step[axis] * np.array([plane.slice for plane in planes if plane.axis == axis])
        ends = ((-1, self.body[:, axis].min()), (1, self.body[:, axis].max()))
        return [(axis, outward, last) for outward, last in ends if not (outward * (empty - last) > 0).any()]

    @cached_property
    def traces(self) -> list[Trace]:
        return traces_of(self.marks, self.sections, self.voxels, self.image)

    @cached_property
    def sheet(self) -> Sheet | None:
        """The surface that open curves give a volume, if they cross it."""
        if self.of_kind("outline", "sketch", "empty"):
            return None
        return Sheet.through(self.traces, Soundings(*self.clicks), self.voxels, self.image)

    @property
    def is_tracked(self) -> bool:
        """Whether a curve in 2D, or a sheet, was tracked through the image, which then has no more to say."""
        if self.sheet:
            return self.sheet.is_tracked
        return self.voxels.ndim == 2 and any(trace.is_tracked for trace in self.traces)

    def slack_at(self, positions: np.ndarray, within: float) -> np.ndarray:
        """The standard deviation of the boundary at positions on it, or NaN where the marks do not give one."""
        if self.sheet:
            return np.where(np.abs(self.sheet.level(positions)) < within, self.sheet.slack(positions), np.nan)
        if not self.is_tracked:
            return np.full(len(positions), np.nan)
        tracked = [trace for trace in self.traces if trace.is_tracked]
        nearest = KDTree(np.vstack([trace.points for trace in tracked])).query(positions, distance_upper_bound=within)[
            1
        ]
        return np.concatenate([*(trace.slack for trace in tracked), [np.nan]])[nearest]

    @cached_property
    def clicks(self) -> Pins:
        """The boundary points that were given one by one."""
        return self._pins([(mark.points, mark.tolerance) for mark in self.of_kind("boundary", "picks")])

    @cached_property
    def pins(self) -> Pins:
        """Every point that is said to be on the boundary, the clicks first."""
        # A hand that is off stays off for a while, so a trace's many points count for less than as many clicks.
        drawn = [(trace.points, 2 * trace.mark.tolerance) for trace in self.traces if trace.mark.kind != "picks"]
        return Pins(*map(np.concatenate, zip(self.clicks, self._pins(drawn), strict=True)))

    def distance_to_pins(self, positions: np.ndarray) -> np.ndarray:
        """Infinite when there are no pins."""
        return self._pin_tree.query(positions)[0]

    @cached_property
    def seeds(self) -> Sides:
        """The `inside` and `outside` points."""
        marks = self.of_kind("inside", "outside")
        signs = [np.full(len(mark.points), -1.0 if mark.kind == "inside" else 1.0) for mark in marks]
        points, tolerances = self._pins([(mark.points, mark.tolerance) for mark in marks])
        return Sides(points, np.concatenate([[], *signs]), tolerances)

    def plane_sides(self, grid: Grid) -> Sides:
        """The sides that the sections give, at the grid's spacing within each plane, less those close to a trace."""
        parts = [Sides(np.zeros((0, grid.ndim)), np.zeros(0), np.zeros(0))]
        for section in self.sections:
            points = section.positions(grid)
            signs = np.where(section.fill(grid).ravel(), -1.0, 1.0)
            clear = section.certainty(points) > 1.5 * grid.step[section.marks[0].across].max()
            clear &= self.room.holds(points)
            tolerance = section.marks[0].tolerance if section.is_empty else 0.0
            parts.append(Sides(points[clear], signs[clear], np.full(clear.sum(), tolerance)))
        return Sides(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def body(self) -> np.ndarray:
        """Positions (n, ndim) that the marks put in or on the body."""
        outlines = [mark.points for mark in self.of_kind("outline")]
        points = [self.pins.points, *outlines, *(trace.points for trace in self.traces)]
        return np.vstack([*points, self.seeds.points[self.seeds.signs < 0]])

    @property
    def encloses_area(self) -> bool:
        """Whether whole curves divide a 2D image into inside and outside."""
        return self.voxels.ndim == 2 and any(trace.polygon is not None for trace in self.traces)

    @property
    def places_a_body(self) -> bool:
        """Whether the marks, sketches aside, say where a body is and how large."""
        return bool(self.of_kind("outline") or (len(self.pins.points) and np.ptp(self.body, axis=0).any()))

    @cached_property
    def _pin_tree(self) -> KDTree:
        return KDTree(self.pins.points)

    def _pins(self, groups: list[tuple[np.ndarray, float]]) -> Pins:
        points = np.vstack([np.zeros((0, self.voxels.ndim)), *(points for points, _ in groups)])
        return Pins(points, np.concatenate([[], *(np.full(len(points), tolerance) for points, tolerance in groups)]))
