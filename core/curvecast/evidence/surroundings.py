"""The image round the guide, at the scale on which its boundary is judged."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from curvecast.grid import Grid
from curvecast.prior.conditioned import Prior

UNIT = 0.055
"""In radii of the body."""
PATCH = 4
"""Places within this many units of each other are not independent, so together they count once."""


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Arrays on a grid whose cells are about a `unit` wide. Near the guide, `image` has mean 0 and spread 1."""

    prior: Prior
    grid: Grid
    unit: float
    image: np.ndarray
    level: np.ndarray

    @classmethod
    def of(cls, prior: Prior, values: np.ndarray) -> Self:
        box = prior.box
        unit = max(UNIT * min(prior.guide.size, 1.5 * prior.scales.length), box.step.min())
        grid, in_box = box.coarsened(unit, 400_000), prior.crop(values)
        image = box.average(in_box - in_box.mean(), grid)
        level = prior.grid.resample(prior.level, grid)
        near = image[_near_guide(level, unit)]
        return cls(prior, grid, unit, (image - near.mean()) / (near.std() or 1), level)

    @cached_property
    def reach(self) -> np.ndarray:
        return self.prior.grid.resample(self.prior.reach, self.grid)

    @cached_property
    def ranks(self) -> np.ndarray:
        """The image as ranks, from 0 to 1, among the values near the guide."""
        near = self.image[_near_guide(self.level, self.unit)]
        shares = np.linspace(0, 1, 33)
        return np.interp(self.image, np.quantile(near, shares), shares).astype(np.float32)

    @cached_property
    def band(self) -> np.ndarray:
        """The cells that the boundary is at all likely to reach."""
        return np.abs(self.level) < 3 * self.reach + self.grid.step.max() + 2 * self.unit

    @cached_property
    def points(self) -> np.ndarray:
        return self.grid.positions(self.band)

    @cached_property
    def normals(self) -> np.ndarray:
        return self.prior.guide.normals(self.points)

    def costs_of_scores(self, scores: np.ndarray) -> np.ndarray:
        """Costs whose sum over a region is minus the sum, along its boundary, of scores given at `points`.

        By the divergence theorem they are nearly the scores' slope along the normal.
        """
        image, costs = np.zeros((2, *self.grid.shape), np.float32)
        image[self.band] = scores
        costs[self.band] = -self.unit * (self.grid.gradient(image)[self.band] * self.normals).sum(1)
        return costs * ndimage.binary_erosion(self.band, border_value=1)

    def pooled(self, costs: np.ndarray) -> np.ndarray:
        """Costs for a layer one unit deep over a patch, as a cost image on the prior's grid."""
        layer = self.unit * (PATCH * self.unit) ** (self.grid.ndim - 1)
        return self.grid.pool(costs * (self.grid.cell_size / layer), self.prior.grid)


def _near_guide(level: np.ndarray, unit: float) -> np.ndarray:
    return np.abs(level) <= max(6 * unit, np.abs(level).min())
