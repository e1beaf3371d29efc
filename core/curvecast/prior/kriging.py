"""Gaussian-process interpolation with a Matérn 3/2 covariance: as smooth as a spline, and level far from its data."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

ROUGHNESS = 0.02
"""The share of Matérn 1/2 in the covariance, which lets the guide turn more tightly at a trace."""
SLICE_SHARE = 0.07
"""The standard deviation of what each thick slice has to itself, as a share of the whole."""
BLOCK = 2**16
"""Covariances made at a time, so that they stay in the cache."""


@dataclass(frozen=True, eq=False)
class Kriging:
    """Observations at `points` (n, ndim), whose `noise` is a share of the process's standard deviation.

    `slices` is the axis and the thickness of thick slices. Each is drawn by itself, so it has a part of its own.
    """

    points: np.ndarray
    noise: np.ndarray
    length: float
    slices: tuple[int, float] | None = None

    def covariance(self, positions: np.ndarray) -> np.ndarray:
        # From one of the points, so that the squares lose no digits to a far origin.
        here, there = ((each - self.points[0]) * (np.sqrt(3) / self.length) for each in (positions, self.points))
        distances = (
            np.c_[here, (here**2).sum(1), np.ones(len(here))]
            @ np.c_[-2 * there, np.ones(len(there)), (there**2).sum(1)].T
        )
        np.sqrt(np.abs(distances, out=distances), out=distances)
        fading = np.exp(-distances)
        total = (1 - ROUGHNESS) * distances
        total += 1
        total *= fading
        if self.slices:
            axis, thickness = self.slices
            own, theirs = (np.rint(each[:, axis] / thickness).astype(np.int16) for each in (positions, self.points))
            same = np.flatnonzero(own[:, None] == theirs)
            total.ravel()[same] += SLICE_SHARE**2 * (1 + 2 * distances.ravel()[same]) * fading.ravel()[same] ** 2
        return total

    def weights(self, values: np.ndarray) -> np.ndarray:
        matrix = self.covariance(self.points) + np.diag(self.noise**2 + 1e-9)
        return linalg.cho_solve(linalg.cho_factor(matrix, check_finite=False), values, check_finite=False)

    def predict(self, weights: np.ndarray, positions: np.ndarray) -> np.ndarray:
        blocks = np.array_split(positions, len(positions) * len(self.points) // BLOCK + 1)
        return np.concatenate([self.covariance(block) @ weights for block in blocks])
