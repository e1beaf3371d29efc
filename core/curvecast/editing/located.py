"""Where marks lie among the image's slices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from skimage.measure import points_in_poly

from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.placing import CURVES, Plane, plane_of
from curvecast.slicing import Slicing


@dataclass(frozen=True, eq=False)
class Located:
    """A mark as continuous array indices (n, ndim), with the plane that it lies on, if any."""

    mark: Mark
    indices: np.ndarray
    plane: Plane | None

    @classmethod
    def of(cls, image: Image, mark: Mark) -> Self:
        indices, plane = image.to_indices(mark.points), None
        if mark.kind == "empty" and mark.axis is not None:
            axis = image.other_order(mark.axis)
            plane = Plane(axis, round(indices[0, axis]))
        elif image.ndim == 3 and mark.kind in (*CURVES, "picks"):
            flat = 1 in image.values.shape
            plane = Plane(image.values.shape.index(1), 0) if flat else plane_of(indices, image.array_spacing)
        return cls(mark, indices, plane)

    @cached_property
    def is_region(self) -> bool:
        """Whether it is a brushed patch of whole voxels, and not some points."""
        is_side = self.mark.kind in ("inside", "outside") and len(self.indices) > 1
        steps = np.diff(self.indices, axis=0)
        return is_side and bool(np.abs(steps - np.rint(steps)).max() < 1e-3 and np.abs(steps).sum(1).min() < 2.1)

    def seen_in(self, slicing: Slicing, index: int, shape: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """What a slice shows of the mark, as indices (n, ndim): a line, and dots."""
        kind, nothing, across = self.mark.kind, self.indices[:0], slicing.across
        is_on_slice = across is None or self.plane == (across, index)
        if kind == "empty" and self.plane is not None:
            return self._empty_line(slicing, index, shape, self.plane), nothing
        path = np.vstack([self.indices, self.indices[:1]]) if kind in ("outline", "sketch") else self.indices
        if kind in CURVES and is_on_slice:
            return path, nothing
        if kind in CURVES:
            beyond = path[:, across] - index
            crosses = np.flatnonzero((beyond[:-1] > 0) != (beyond[1:] > 0))
            if self.plane is not None and self.plane.axis == across:
                crosses = crosses[:0]
            share = beyond[crosses] / (beyond[crosses] - beyond[crosses + 1])
            return nothing, path[crosses] + share[:, None] * (path[crosses + 1] - path[crosses])
        dots = self.indices if across is None else self.indices[np.abs(self.indices[:, across] - index) <= 0.501]
        return path if kind == "picks" and is_on_slice else nothing, dots

    def replaces(self, old: Self) -> bool:
        """Whether drawing this mark means that the older one was wrong: a cross-section drawn again."""
        kinds = {self.mark.kind, old.mark.kind}
        if self.plane != old.plane or kinds not in ({"outline"}, {"sketch"}, {"empty"}, {"outline", "empty"}):
            return False
        if "empty" in kinds:
            return True
        axes = [axis for axis in range(self.indices.shape[1]) if self.plane is None or axis != self.plane.axis]
        pairs = (self.indices[:, axes], old.indices[:, axes]), (old.indices[:, axes], self.indices[:, axes])
        # A curve wholly within another is a hole, and one wholly apart is another piece.
        return any(0 < points_in_poly(*pair).mean() < 1 for pair in pairs)

    def _empty_line(self, slicing: Slicing, index: int, shape: Sequence[int], plane: Plane) -> np.ndarray:
        """A frame round the empty slice itself, and a line across the other views."""
        corners = np.zeros((5, len(shape)))
        corners[:, slicing.right] = np.array([0, 1, 1, 0, 0]) * (shape[slicing.right] - 1)
        corners[:, slicing.down] = np.array([0, 0, 1, 1, 0]) * (shape[slicing.down] - 1)
        corners[:, plane.axis] = plane.slice
        if plane.axis != slicing.across:
            return corners[[0, 2]]
        return corners if plane.slice == index else corners[:0]
