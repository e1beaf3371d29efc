"""The kinds of image evidence, by name. Each turns the image into a cost image on the prior's grid."""

from collections.abc import Callable

import numpy as np

from curvecast.energies.chan_vese import chan_vese_costs, is_two_toned
from curvecast.energies.profiles import profile_costs
from curvecast.prior.conditioned import Prior
from curvecast.settings import Evidence, Settings

Costs = Callable[[Prior, np.ndarray, Settings, np.random.Generator], np.ndarray]


def no_costs(prior: Prior, values: np.ndarray, settings: Settings, rng: np.random.Generator) -> np.ndarray:
    return np.zeros(prior.grid.shape, np.float32)


def automatic_costs(prior: Prior, values: np.ndarray, settings: Settings, rng: np.random.Generator) -> np.ndarray:
    """Boundary profiles where marks show them. With none to learn from, the contrast, if the image has a plain one."""
    if len(prior.said.pins.points):
        return profile_costs(prior, values, settings, rng)
    return (chan_vese_costs if is_two_toned(prior, values) else no_costs)(prior, values, settings, rng)


EVIDENCE: dict[Evidence, Costs] = {"auto": automatic_costs, "none": no_costs, "chan-vese": chan_vese_costs}
