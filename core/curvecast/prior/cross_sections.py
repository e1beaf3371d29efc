"""Planes whose whole cross-section is given: by their outlines, or as empty."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from skimage.measure import points_in_poly

from curvecast.grid import Grid
from curvecast.placing import Placed, Plane
from curvecast.polylines import fill_polygons, on_border, walk


@dataclass(frozen=True, eq=False)
class CrossSection:
    """The outlines of one plane, or one `empty` mark."""

    marks: list[Placed]
    voxels: Grid

    @property
    def plane(self) -> Plane | None:
        return self.marks[0].plane

    @property
    def is_empty(self) -> bool:
        return self.marks[0].kind == "empty"

    @cached_property
    def curves(self) -> list[tuple[Placed, np.ndarray, np.ndarray]]:
        """Each outline with close-set points and their outward normals, less the parts along the image's border."""
        curves = []
        for mark in [] if self.is_empty else self.marks:
            points, normals = walk(mark.path, mark.across, self.voxels)
            real = ~on_border(points, mark.across, self.voxels)
            points, normals = points[real], normals[real]
            probes = slice(None, None, max(1, len(points) // 50))
            inward = self.contains(points[probes] + 0.05 * self.voxels.step.min() * normals[probes])
            curves.append((mark, points, -normals if 2 * inward.sum() > len(inward) else normals))
        return curves

    def contains(self, positions: np.ndarray) -> np.ndarray:
        """Which positions (n, ndim) on the plane are inside, by the even-odd rule."""
        inside = np.zeros(len(positions), bool)
        for mark in [] if self.is_empty else self.marks:
            inside ^= points_in_poly(positions[:, mark.across], mark.points[:, mark.across])
        return inside

    def fill(self, grid: Grid) -> np.ndarray:
        """`contains` for all the grid's cells on the plane."""
        outlines = [] if self.is_empty else [mark.points for mark in self.marks]
        return fill_polygons(outlines, self.marks[0].across, grid)

    def index_in(self, grid: Grid) -> tuple[slice | int, ...] | None:
        """The plane as an index into arrays on a part of the image's grid, or None if it misses that part."""
        if self.plane is None:
            return ()
        index = self.plane.slice - self.voxels.box_of(grid)[self.plane.axis].start
        return (*[slice(None)] * self.plane.axis, index) if 0 <= index < grid.shape[self.plane.axis] else None

    def positions(self, grid: Grid) -> np.ndarray:
        """The positions of the cells that `fill` gives, in C order."""
        start, shape = grid.start.copy(), list(grid.shape)
        if self.plane is not None:
            start[self.plane.axis], shape[self.plane.axis] = self.plane.slice * self.voxels.step[self.plane.axis], 1
        return Grid(start, grid.step, tuple(shape)).positions()

    def nearest(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distance from each position to the traces, and which of `marks` is nearest."""
        owners = np.repeat(np.arange(len(self.curves)), [len(points) for _, points, _ in self.curves])
        if not len(owners):
            return np.full(positions.shape[:-1], np.inf), np.zeros(positions.shape[:-1], int)
        distances, nearest = self._tree.query(positions)
        return distances, owners[nearest]

    def certainty(self, positions: np.ndarray) -> np.ndarray:
        """How far each position is from where the boundary could be, given the tolerances. Negative where it could."""
        distances, owners = self.nearest(positions)
        return distances - 3 * np.array([mark.tolerance for mark in self.marks])[owners]

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(np.vstack([points for _, points, _ in self.curves]))


def cross_sections_of(marks: list[Placed], voxels: Grid) -> list[CrossSection]:
    outlines: dict[Plane | None, list[Placed]] = defaultdict(list)
    for mark in marks:
        # Under the even-odd rule, an outline given twice would cancel itself.
        if mark.kind == "outline" and not any(np.array_equal(mark.points, o.points) for o in outlines[mark.plane]):
            outlines[mark.plane].append(mark)
    groups = [*outlines.values(), *([mark] for mark in marks if mark.kind == "empty")]
    return [CrossSection(group, voxels) for group in groups]
