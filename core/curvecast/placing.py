"""Marks checked against the image, and moved into the sampler's frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from curvecast.errors import MarkError
from curvecast.grid import Grid
from curvecast.image import Image
from curvecast.marks import Kind, Mark
from curvecast.polylines import line_crossings

MOST_MARKS = 5_000
CURVES = ("outline", "stroke", "sketch")


class Plane(NamedTuple):
    """The voxels with one index along an array axis."""

    axis: int
    slice: int


@dataclass(frozen=True, eq=False)
class Placed:
    """A mark as positions (n, ndim). `plane` is None for a curve on a 2D image and for a mark on no one plane."""

    number: int
    kind: Kind
    points: np.ndarray
    tolerance: float
    plane: Plane | None
    is_approved: bool = False

    @property
    def name(self) -> str:
        return f"mark {self.number + 1} ({self.kind})"

    @property
    def across(self) -> list[int]:
        """The axes within the mark's plane."""
        return [axis for axis in range(self.points.shape[1]) if self.plane is None or axis != self.plane.axis]

    @property
    def path(self) -> np.ndarray:
        """A curve's corners, with the first again at the end of an outline."""
        return np.vstack([self.points, self.points[:1]]) if self.kind == "outline" else self.points

    def piercings(self, plane: Plane, voxels: Grid) -> np.ndarray:
        """The positions (n, ndim) where a curve passes through a plane that crosses its own."""
        side, indices = self.across.index(plane.axis), voxels.indices(self.path)
        lines, along, _ = line_crossings(indices[:, self.across], side)
        found = np.repeat(indices[:1], len(lines), axis=0)
        found[:, plane.axis], found[:, self.across[1 - side]] = lines, along
        return found[lines == plane.slice] * voxels.step


def voxel_grid(image: Image) -> Grid:
    """The image's own grid, less any axis that has a single voxel."""
    axes = image.long_axes
    return Grid(np.zeros(len(axes)), image.array_spacing[axes], tuple(image.values.shape[axis] for axis in axes))


def place(image: Image, marks: Sequence[Mark]) -> list[Placed]:
    """Raises `MarkError` for a mark that does not fit the image."""
    if len(marks) > MOST_MARKS:
        raise MarkError(f"there are {len(marks):,} marks, and the limit is {MOST_MARKS:,}")
    placed = []
    for number, mark in enumerate(marks):
        try:
            placed += _place(image, number, mark)
        except ValueError as error:
            raise MarkError(f"mark {number + 1} ({mark.kind}) {error}", [number]) from None
    return placed


def in_force(placed: Sequence[Placed]) -> list[Placed]:
    """Less the curves and empty planes that an approved mark on their plane overrules. A 2D image is one plane."""
    approved = {each.plane for each in placed if each.is_approved}
    return [
        each
        for each in placed
        if each.is_approved or each.plane not in approved or not (each.plane or each.kind in CURVES)
    ]


def plane_of(indices: np.ndarray, spacing: np.ndarray) -> Plane | None:
    """The plane of a volume that continuous indices (n, 3) lie on. A straight line takes the thickest slice."""
    middle = np.rint(np.median(indices, axis=0))
    departure = np.abs(indices - middle).max(0)
    spread = np.ptp(indices, axis=0).round(2)
    axis = min(range(3), key=lambda a: (spread[a], departure[a].round(2), -spacing[a]))
    return Plane(axis, int(middle[axis])) if departure[axis] <= 0.501 else None


def _place(image: Image, number: int, mark: Mark) -> list[Placed]:
    if len(mark.points[0]) != image.ndim:
        raise ValueError(f"has {len(mark.points[0])} coordinates a point, but the image is {image.ndim}D")
    indices = image.to_indices(mark.points)
    shape = np.array(image.values.shape)
    beyond = np.maximum(-0.5 - indices, indices - shape + 0.5)
    off = (beyond > 0.5).any(1)
    # A curve may stray over the border, as a hand does where the body runs off the image.
    if (off.all() or (beyond > shape).any()) if mark.kind in CURVES else off.any():
        point = ", ".join(f"{value:g}" for value in mark.points[beyond.max(1).argmax()])
        raise ValueError(f"lies outside the image, at ({point}); points are physical coordinates, not voxel indices")
    if mark.kind not in CURVES:
        indices = np.clip(indices, -0.499, shape - 0.501)

    grid, indices, tolerance = voxel_grid(image), indices[:, image.long_axes], mark.tolerance or 0.0
    if mark.kind == "empty":
        if mark.axis is None or image.other_order(mark.axis) not in image.long_axes:
            raise ValueError(f"has axis {mark.axis}, which does not cross this image")
        axis = image.long_axes.index(image.other_order(mark.axis))
        planes = [Plane(axis, index) for index in sorted(set(np.rint(indices[:, axis]).astype(int).tolist()))]
        return [
            Placed(number, mark.kind, indices * grid.step, tolerance, plane, bool(mark.approved)) for plane in planes
        ]

    plane = plane_of(indices, grid.step) if grid.ndim == 3 and mark.kind in (*CURVES, "picks") else None
    if grid.ndim == 3 and mark.kind in CURVES:
        if plane is None:
            raise ValueError("does not lie on one plane of the image's grid")
        if not 0 <= plane.slice < grid.shape[plane.axis]:
            raise ValueError("lies on a plane outside the image")
        indices[:, plane.axis] = plane.slice
    return [Placed(number, mark.kind, indices * grid.step, tolerance, plane, bool(mark.approved))]
