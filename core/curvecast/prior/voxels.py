"""The way back from coefficients to a segmentation on the image's own grid, where the exact marks hold."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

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


class Pinned(NamedTuple):
    """Exact pins as continuous indices (n, 3), the guide's value at each, and a voxel's steps in last cells."""

    indices: np.ndarray
    misses: np.ndarray
    steps: np.ndarray


@dataclass(frozen=True, eq=False)
class Voxels:
    """Within the box `grid`, a `free` voxel is inside where the field is below its threshold; the rest never change."""

    prior: Prior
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
        # The last cell before an exact pin is finer than guide and field. There both are faded to zero at the pin.
        last_cell, exact = max(1.5 * prior.grid.step.min(), 2.5 * grid.step.min()), pins.points[pins.tolerances == 0]
        slabs, steps = (1,) * (3 - grid.ndim) + grid.shape, np.r_[[np.inf] * (3 - grid.ndim), grid.step]
        nearby = Pinned(
            np.pad(grid.indices(exact), ((0, 0), (3 - grid.ndim, 0))),
            prior.guide.at(exact).astype(float),
            steps / last_cell,
        )
        free, fixed_inside = np.empty((2, *grid.shape), bool)
        arrays = prior.known, level, prior.grid.resample(prior.half_width, grid), free, fixed_inside
        _sort(nearby, 2 * last_cell, *(np.reshape(each, slabs, copy=False) for each in arrays))
        thresholds, roof = level, prior.roof
        skin = Skin(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.float32), np.zeros((0, 0), np.float32))
        if roof and len(roof.modes):
            below, modes = roof.below(grid), roof.modes_in(grid).astype(np.float32)
            loose = np.abs(below) < roof.play[roof.voxels.box_of(grid)[1]]
            thresholds[loose & roof.is_drawn[roof.voxels.box_of(grid)[1]]] = np.inf
            free |= loose
            fixed_inside &= ~loose
            skin = Skin(
                np.flatnonzero(loose[free]), np.nonzero(loose)[1].copy(), below[loose].astype(np.float32), modes
            )
        return cls(prior, fixed_inside, free, make_band(prior.field, grid, free), thresholds[free], skin)

    @property
    def grid(self) -> Grid:
        return self.prior.box

    def coefficients(self, states: np.ndarray) -> np.ndarray | None:
        """The field's coefficients in a sampler's states, if that is what they are."""
        return states

    def level_set(self, coefficients: np.ndarray) -> np.ndarray:
        """One sample on the prior's grid, which costs the same however fine the image is."""
        return self.prior.level_set(coefficients)

    def covers(self, samples: np.ndarray) -> np.ndarray:
        """(samples, *prior.grid.shape): how much of each cell the energies see covered."""
        return self.prior.covers(samples)

    def mask(self, coefficients: np.ndarray) -> np.ndarray:
        """One sample, as booleans on `grid`."""
        values = np.empty_like(self.thresholds)
        free_values(self.band, self.skin, coefficients, values)
        mask = self.fixed_inside.copy()
        mask[self.free] = values < self.thresholds
        return mask


@kernel
def _sort(
    pins: Pinned,
    widest: float,
    known: np.ndarray,
    level: np.ndarray,
    half_width: np.ndarray,
    free: np.ndarray,
    fixed_inside: np.ndarray,
) -> None:
    """Fill in the last two, and turn `level` into the thresholds. Pins count only where it is within `widest`."""
    height, width = level.shape[1:]
    squares, misses = np.empty((height, width), np.float32), np.empty((height, width), np.float32)
    for slab in range(len(level)):
        squares[:] = 1
        for pin in range(len(pins.misses)):
            z, y, x = pins.indices[pin]
            above = ((slab - z) * pins.steps[0]) ** 2 if len(level) > 1 else 0.0
            if above < 1:
                rows, columns = np.sqrt(1 - above) / pins.steps[1], np.sqrt(1 - above) / pins.steps[2]
                for row in range(max(0, int(y - rows)), min(height, int(y + rows) + 1)):
                    beside = above + ((row - y) * pins.steps[1]) ** 2
                    for column in range(max(0, int(x - columns)), min(width, int(x + columns) + 1)):
                        square = beside + ((column - x) * pins.steps[2]) ** 2
                        if square < squares[row, column]:
                            squares[row, column], misses[row, column] = square, pins.misses[pin]
        for row in range(height):
            for column in range(width):
                side, value, freedom = known[slab, row, column], level[slab, row, column], 1.0
                if squares[row, column] < 1 and abs(value) < widest:
                    fade = (1 - np.sqrt(squares[row, column])) ** 2
                    value, freedom = value - fade * misses[row, column], max(1 - fade, 1e-3)
                is_free = side == 0 and abs(value) < half_width[slab, row, column]
                free[slab, row, column], level[slab, row, column] = is_free, -value / freedom
                fixed_inside[slab, row, column] = side < 0 or (side == 0 and value < 0 and not is_free)


@kernel
def free_values(band: Band, skin: Skin, coefficients: np.ndarray, values: np.ndarray) -> None:
    """Write the field at the free voxels into `values`, and infinity at those above the sample's top."""
    synthesise(band, coefficients, values)
    if len(skin.voxels):
        moves = np.dot(coefficients[len(coefficients) - len(skin.modes) :], skin.modes)
        for n in range(len(skin.voxels)):
            if skin.depths[n] <= moves[skin.columns[n]]:
                values[skin.voxels[n]] = np.inf
