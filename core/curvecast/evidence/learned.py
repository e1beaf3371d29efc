"""The default evidence: what the marks show of the boundary, and of the two sides near it."""

import numpy as np

from curvecast.evidence.profiles import profile_costs
from curvecast.evidence.regions import region_costs
from curvecast.evidence.surroundings import Surroundings

PROFILE_WEIGHT, REGION_WEIGHT = 1.2, 0.42
FAR = 0.2
"""The reach, in radii of the body, at which the image has half its say."""


def costs_from_marks(around: Surroundings, rng: np.random.Generator) -> np.ndarray:
    costs = PROFILE_WEIGHT * profile_costs(around, rng) + REGION_WEIGHT * region_costs(around)
    # Far from the marks the boundary may look unlike anything learned, and a mistake there would be a large one.
    return around.pooled(costs / (1 + (around.reach / (FAR * around.prior.guide.size)) ** 2))
