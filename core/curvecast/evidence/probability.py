"""Another tool's probability map as evidence."""

import numpy as np
from scipy.special import logit

from curvecast.prior.conditioned import Prior

SUREST = 0.98
"""A network claims far more certainty than it has."""
WEIGHT = 0.4


def probability_costs(prior: Prior, chances: np.ndarray) -> np.ndarray:
    """The log-odds of the outside. They count once for each independent stretch of the boundary and reach of depth,
    so a map that the marks have shown to be poor, which widens the reach, also has less of a say."""
    odds = -logit(prior.crop(chances).clip(1 - SUREST, SUREST))
    layer = prior.scales.reach * (prior.scales.length / 2) ** (prior.box.ndim - 1)
    return prior.box.pool(odds * (WEIGHT * prior.box.cell_size / layer), prior.grid)
