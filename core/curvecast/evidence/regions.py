"""Evidence from how the two sides look nearby: local histograms of the intensity just inside and just outside.

They are learned where the marks leave no doubt of the side. Being local, they follow a bias field and a change of
neighbour. The log of their ratio is clipped, so its pull is bounded.
"""

import numpy as np

from curvecast.evidence.surroundings import Surroundings

BINS = 12
NEARBY = 0.28
"""How far a histogram reaches, in radii of the body."""
DEPTH = 3
"""How deep into each side it looks, in units."""
STRONGEST = 1.5


def region_costs(around: Surroundings) -> np.ndarray:
    """The log of the odds that each cell is outside."""
    grid, depth = around.grid, np.abs(around.level)
    width = NEARBY * min(around.prior.guide.size, 1.5 * around.prior.scales.length)
    coarse = grid.coarsened(width / 2)
    sureness = np.tanh(depth / (1.5 * around.reach + 0.45 * around.unit)) ** 2
    weights = sureness * np.exp(-np.maximum(depth - around.reach, 0) / (DEPTH * around.unit))
    sides = [(weights * side).astype(np.float32) for side in (around.level > 0, around.level <= 0)]

    def nearby(values: np.ndarray) -> np.ndarray:
        return coarse.blur(grid.pool(values, coarse), width)

    totals = [nearby(side) + 1e-6 for side in sides]
    ranks, costs = grid.blur(around.ranks, 0.4 * around.unit) * (BINS - 1), np.zeros(grid.shape, np.float32)
    for middle in range(BINS):
        share = np.exp(-np.minimum((ranks - middle) ** 2, 30))
        outside, inside = (nearby(side * share) / total + 0.3 / BINS for side, total in zip(sides, totals, strict=True))
        costs += share * coarse.resample(np.log(outside / inside).clip(-STRONGEST, STRONGEST), grid)
    return costs / np.pi**0.5
