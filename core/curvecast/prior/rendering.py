"""The way back to the image's grid for samplers whose states are not just the field's coefficients."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from curvecast.grid import Grid
from curvecast.prior.conditioned import Prior


@dataclass(frozen=True, eq=False)
class Rendering:
    """Like `Voxels`, but any voxel that the marks leave free may change. `level_set` gives a state's on `cells`."""

    grid: Grid
    fixed_inside: np.ndarray
    free: np.ndarray
    cells: Grid
    level_set: Callable[[np.ndarray], np.ndarray]

    @classmethod
    def of(cls, prior: Prior, level_set: Callable[[np.ndarray], np.ndarray]) -> Self:
        return cls(prior.box, prior.known < 0, prior.known == 0, prior.grid, level_set)

    def mask(self, state: np.ndarray) -> np.ndarray:
        return self.fixed_inside | (self.free & (self.cells.resample(self.level_set(state), self.grid) < 0))
