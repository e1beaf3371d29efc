"""The sum of the energy terms, and its gradient in the field's coefficients."""

from typing import NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.energies.cost import cost_energy
from curvecast.energies.length import Length, length_energy, make_length
from curvecast.energies.walls import Walls, make_walls, wall_energy
from curvecast.prior.band import Band, analyse, make_band, synthesise
from curvecast.prior.conditioned import Prior


class Target(NamedTuple):
    """All that a chain needs. `guide`, `sharpness` and `costs` have one value for each cell of the band."""

    band: Band
    guide: np.ndarray
    sharpness: np.ndarray
    costs: np.ndarray
    length: Length
    walls: Walls


def make_target(prior: Prior, costs: np.ndarray, length_weight: float = 0.0) -> Target:
    """`costs` is a cost image on the prior's grid."""
    band = prior.band & (bool(length_weight) or bool(costs.any()))
    return Target(
        make_band(prior.field, prior.grid, band)._replace(modes=prior.field.modes[: prior.field.seen]),
        prior.level[band],
        1 / prior.edge[band],
        costs[band].astype(np.float32),
        make_length(prior, length_weight),
        make_walls(prior, costs),
    )


@kernel
def energy(target: Target, coefficients: np.ndarray) -> tuple[float, np.ndarray]:
    """The energy and its gradient. The posterior is the standard normal times `exp(-energy)`."""
    count, one = len(target.guide), np.float32(1)
    cover, slope, pull = np.empty(count, np.float32), np.empty(count, np.float32), np.zeros(count, np.float32)
    synthesise(target.band, coefficients, cover)
    for cell in range(count):
        # A cubic step, so that the cover has a continuous gradient and is exactly 0 or 1 away from the boundary.
        depth = min(max((target.guide[cell] + cover[cell]) * target.sharpness[cell], -one), one)
        cover[cell] = np.float32(0.5) - depth * (np.float32(0.75) - np.float32(0.25) * depth * depth)
        slope[cell] = np.float32(0.75) * (depth * depth - one) * target.sharpness[cell]

    total = cost_energy(target.costs, cover, pull)
    total += length_energy(target.length, cover, pull)

    for cell in range(count):
        pull[cell] *= slope[cell]
    gradient = np.zeros_like(coefficients)
    for mode, force in enumerate(analyse(target.band, pull)):
        gradient[mode] = force
    total += wall_energy(target.walls, coefficients, gradient)
    return total, gradient
