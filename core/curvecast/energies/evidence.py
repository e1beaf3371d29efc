"""The kinds of image evidence, by name. Each turns the image into a cost image on the prior's grid."""

from collections.abc import Callable

import numpy as np

from curvecast.energies.chan_vese import chan_vese_costs, is_two_toned
from curvecast.energies.profiles import profile_costs
from curvecast.energies.regions import region_costs
from curvecast.energies.surroundings import Surroundings
from curvecast.prior.conditioned import Prior
from curvecast.settings import Evidence, Settings

PROFILE_WEIGHT, REGION_WEIGHT = 1.2, 0.42
FAR = 0.2
"""The reach, in radii of the body, at which the image has half its say."""

Costs = Callable[[Prior, np.ndarray, Settings, np.random.Generator], np.ndarray]


def no_costs(prior: Prior, values: np.ndarray, settings: Settings, rng: np.random.Generator) -> np.ndarray:
    return np.zeros(prior.grid.shape, np.float32)


def costs_from_marks(around: Surroundings, rng: np.random.Generator) -> np.ndarray:
    costs = PROFILE_WEIGHT * profile_costs(around, rng) + REGION_WEIGHT * region_costs(around)
    # Far from the marks the boundary may look unlike anything learned, and a mistake there would be a large one.
    return around.pooled(costs / (1 + (around.reach / (FAR * around.prior.guide.size)) ** 2))


def automatic_costs(prior: Prior, values: np.ndarray, settings: Settings, rng: np.random.Generator) -> np.ndarray:
    """What the marks show of the boundary. With none to learn from, the contrast, if the image has a plain one."""
    if len(prior.said.pins.points):
        return costs_from_marks(Surroundings.of(prior, values), rng)
    return (chan_vese_costs if is_two_toned(prior, values) else no_costs)(prior, values, settings, rng)


EVIDENCE: dict[Evidence, Costs] = {"auto": automatic_costs, "none": no_costs, "chan-vese": chan_vese_costs}
