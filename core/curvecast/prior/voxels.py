"""The way back from coefficients to a segmentation on the image's own grid, where the exact marks hold."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from curvecast.grid import Grid
from curvecast.prior.band import Band, make_band, synthesise
from curvecast.prior.conditioned import Prior
from curvecast.prior.known import known_sides


@dataclass(frozen=True, eq=False)
class Voxels:
    """Within the box `grid`, a `free` voxel is inside where the field is below its threshold; the rest never change."""

    grid: Grid
    fixed_inside: np.ndarray
    free: np.ndarray
    band: Band
    thresholds: np.ndarray

    @classmethod
    def of(cls, prior: Prior) -> Self:
        grid, pins = prior.box, prior.said.pins
        level = prior.grid.resample(prior.level, grid)
        if (prior.guide.grid.step < prior.grid.step).any():
            within = grid.around(np.array([prior.guide.grid.start, prior.guide.grid.end]), 0)
            level[grid.box_of(within)] = prior.guide.grid.resample(prior.guide.distance, within)
        known = known_sides(prior.said, prior.guide, grid)
        # The last cell before an exact pin is finer than guide and field. There both are faded to zero at the pin.
        last_cell = max(1.5 * prior.grid.step.min(), 2.5 * grid.step.min())
        near = (known == 0) & (np.abs(level) < 2 * last_cell)
        exact = pins.points[pins.tolerances == 0]
        freedom = np.ones(grid.shape, np.float32)
        if len(exact):
            distances, nearest = KDTree(exact).query(grid.positions(near), distance_upper_bound=last_cell)
            fade = (1 - np.minimum(distances / last_cell, 1)) ** 2
            level[near] -= fade * np.append(prior.guide.at(exact), 0)[nearest]
            freedom[near] = np.maximum(1 - fade, 1e-3)
        free = (known == 0) & (np.abs(level) < prior.grid.resample(prior.half_width, grid))
        fixed_inside = np.where(known == 0, level < 0, known < 0) & ~free
        return cls(grid, fixed_inside, free, make_band(prior.field, grid, free), -level[free] / freedom[free])

    def mask(self, coefficients: np.ndarray) -> np.ndarray:
        """One sample, as booleans on `grid`."""
        values = np.empty_like(self.thresholds)
        synthesise(self.band, coefficients, values)
        mask = self.fixed_inside.copy()
        mask[self.free] = values < self.thresholds
        return mask
