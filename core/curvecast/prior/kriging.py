"""Gaussian-process interpolation with a Matérn 3/2 covariance: as smooth as a spline, and level far from its data."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist

ROUGHNESS = 0.05
"""The share of Matérn 1/2 in the covariance, which lets the guide turn more tightly at a trace."""
BLOCK = 2**16
"""Covariances made at a time, so that they stay in the cache."""


def covariance(first: np.ndarray, second: np.ndarray, length: float) -> np.ndarray:
    distances = cdist(first, second) * (np.sqrt(3) / length)
    return (1 + (1 - ROUGHNESS) * distances) * np.exp(-distances)


@dataclass(frozen=True, eq=False)
class Kriging:
    """Observations at `points` (n, ndim), whose `noise` is a share of the process's standard deviation."""

    points: np.ndarray
    noise: np.ndarray
    length: float

    def weights(self, values: np.ndarray) -> np.ndarray:
        matrix = covariance(self.points, self.points, self.length) + np.diag(self.noise**2 + 1e-9)
        return linalg.cho_solve(linalg.cho_factor(matrix, check_finite=False), values, check_finite=False)

    def predict(self, weights: np.ndarray, positions: np.ndarray) -> np.ndarray:
        blocks = np.array_split(positions, len(positions) * len(self.points) // BLOCK + 1)
        return np.concatenate([covariance(block, self.points, self.length) @ weights for block in blocks])
