"""Closed contours on parallel planes, filled onto an image's grid, whichever way the planes lie in it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np

from curvecast.errors import InputError
from curvecast.files.segments.matching import trimmed
from curvecast.grid import Box, Grid
from curvecast.polylines import fill_polygons

SAME_PLANE = 0.1
"""In voxels."""
LONGEST = 2_000_000
"""In voxels: filling a contour takes memory in step with its length."""


@dataclass(frozen=True, eq=False)
class Planes:
    """Contours are (n, 3), in continuous array indices. A point's height is its product with `normal`."""

    normal: np.ndarray
    """Scaled to be 1 along `axis`."""
    heights: np.ndarray
    borders: np.ndarray
    """(planes, 2): the heights between which each plane's contours hold."""

    @classmethod
    def of(cls, contours: list[np.ndarray], is_native: bool) -> Self | None:
        """None unless they are flat and parallel. `is_native` says that they were drawn on this very image."""
        if any(not np.abs(np.diff(contour, axis=0, prepend=0)).sum() < LONGEST for contour in contours):
            raise InputError(f"a contour's points are not numbers, or spread over more than {LONGEST:,} voxels")
        centred = np.vstack([contour - contour.mean(0) for contour in contours])
        normal = np.linalg.eigh(centred.T @ centred)[1][:, 0]
        normal /= normal[np.abs(normal).argmax()]
        if np.abs(centred @ normal).max() > 0.5:
            return None
        heights = np.sort([contour.mean(0) @ normal for contour in contours])
        heights = heights[np.diff(heights, prepend=-np.inf) > SAME_PLANE]
        gaps = np.diff(heights)
        on_slices = all(np.abs(c[:, normal.argmax()] - np.rint(c[0, normal.argmax()])).max() < 0.25 for c in contours)
        # Otherwise they come from slices of another thickness, which shows as their usual gap.
        is_thin = len(gaps) < 2 or (on_slices and (is_native or gaps.min() < 1.5 or np.median(gaps) > gaps.min() + 0.5))
        usual = 1.0 if is_thin else np.sort(gaps)[(len(gaps) - 1) // 2]
        reach = np.r_[usual, np.where(gaps < 1.5 * usual, gaps, usual), usual] / 2
        return cls(normal, heights, np.c_[heights - reach[:-1], heights + reach[1:]])

    @property
    def axis(self) -> int:
        """The array axis that is most nearly across the planes."""
        return int(self.normal.argmax())

    def fill(self, contours: list[np.ndarray], shape: tuple[int, ...]) -> tuple[Box, np.ndarray]:
        """A tight box and the mask in it, by the even-odd rule on each plane."""
        on_plane = defaultdict(list)
        for contour in contours:
            on_plane[np.abs(self.heights - contour.mean(0) @ self.normal).argmin()].append(contour)
        across, points = [axis for axis in range(3) if axis != self.axis], np.vstack(contours)
        margin = 1 + np.ptp(self.borders, axis=1).max() * np.eye(3)[self.axis]
        low, high = (np.clip(end, 0, shape).astype(int) for end in (points.min(0) - margin, points.max(0) + margin + 1))
        mask, grid = np.zeros(high - low, bool), Grid(low, np.ones(3), tuple(high - low))
        for plane, polygons in on_plane.items():
            cells = np.nonzero(fill_polygons(polygons, across, grid))
            tilt = low @ self.normal + cells[0] * self.normal[across[0]] + cells[1] * self.normal[across[1]]
            # The shift keeps a voxel that is exactly on a border from falling between two planes.
            starts, stops = (np.ceil(end - tilt - 1e-3).clip(0, mask.shape[self.axis]) for end in self.borders[plane])
            for index in range(int(starts.min(initial=LONGEST)), int(stops.max(initial=0))):
                np.moveaxis(mask, self.axis, 0)[index][cells] |= (starts <= index) & (index < stops)
        return trimmed(mask, low)
