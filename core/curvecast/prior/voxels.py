"""The way back from coefficients to a segmentation on the image's own grid, where the exact marks hold."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.spatial import KDTree

from curvecast.compiling import kernel
from curvecast.grid import Grid
from curvecast.prior.band import Band, make_band, synthesise
from curvecast.prior.conditioned import Prior


class Skin(NamedTuple):
    """The free voxels, by number, that an uncertain top can pass. It does so once it moves down by their `depths`."""

    voxels: np.ndarray
    columns: np.ndarray
    depths: np.ndarray
    modes: np.ndarray


@dataclass(frozen=True, eq=False)
class Voxels:
    """Within the box `grid`, a `free` voxel is inside where the field is below its threshold; the rest never change."""

    grid: Grid
    fixed_inside: np.ndarray
    free: np.ndarray
    band: Band
    thresholds: np.ndarray
    skin: Skin

    @classmethod
    def of(cls, prior: Prior) -> Self:
        grid, pins = prior.box, prior.said.pins
        level = prior.grid.resample(prior.level, grid)
        if (prior.guide.grid.step < prior.grid.step).any():
            within = grid.around(np.array([prior.guide.grid.start, prior.guide.grid.end]), 0)
            level[grid.box_of(within)] = prior.guide.grid.resample(prior.guide.distance, within)
        known = prior.known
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
        thresholds, roof = -level / freedom, prior.roof
        skin = Skin(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.float32), np.zeros((0, 0), np.float32))
        if roof and len(roof.modes):
            below, modes = roof.below(grid), roof.modes_in(grid).astype(np.float32)
            loose = np.abs(below) < roof.play[roof.voxels.box_of(grid)[1]]
            thresholds[loose & roof.is_drawn[roof.voxels.box_of(grid)[1]]] = np.inf
            free |= loose
            skin = Skin(
                np.flatnonzero(loose[free]), np.nonzero(loose)[1].copy(), below[loose].astype(np.float32), modes
            )
        fixed_inside = np.where(known == 0, level < 0, known < 0) & ~free
        return cls(grid, fixed_inside, free, make_band(prior.field, grid, free), thresholds[free], skin)

    def mask(self, coefficients: np.ndarray) -> np.ndarray:
        """One sample, as booleans on `grid`."""
        values = np.empty_like(self.thresholds)
        free_values(self.band, self.skin, coefficients, values)
        mask = self.fixed_inside.copy()
        mask[self.free] = values < self.thresholds
        return mask


@kernel
def free_values(band: Band, skin: Skin, coefficients: np.ndarray, values: np.ndarray) -> None:
    """Write the field at the free voxels into `values`, and infinity at those above the sample's top."""
    synthesise(band, coefficients, values)
    if len(skin.voxels):
        moves = np.dot(coefficients[len(coefficients) - len(skin.modes) :], skin.modes)
        for n in range(len(skin.voxels)):
            if skin.depths[n] <= moves[skin.columns[n]]:
                values[skin.voxels[n]] = np.inf
