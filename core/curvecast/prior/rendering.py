"""The way back to the image's grid for samplers whose states are not just the field's coefficients."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from curvecast.grid import Grid
from curvecast.prior.conditioned import Prior, cover_of


@dataclass(frozen=True, eq=False)
class Rendering:
    """Like `Voxels`, but any voxel that the marks leave free may change. `level_set` is on the prior's grid."""

    prior: Prior
    level_set: Callable[[np.ndarray], np.ndarray]

    @property
    def grid(self) -> Grid:
        return self.prior.box

    @cached_property
    def fixed_inside(self) -> np.ndarray:
        return self.prior.known < 0

    @cached_property
    def free(self) -> np.ndarray:
        return self.prior.known == 0

    def coefficients(self, states: np.ndarray) -> np.ndarray | None:
        return None

    def mask(self, state: np.ndarray) -> np.ndarray:
        return self.fixed_inside | (self.free & (self.prior.grid.resample(self.level_set(state), self.grid) < 0))

    def covers(self, states: np.ndarray) -> np.ndarray:
        return np.array([cover_of(self.level_set(state), self.prior.edge) for state in states])
