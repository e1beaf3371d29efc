"""A cost image: the energy of a region is the sum of the costs of the cells that it covers."""

import numpy as np

from curvecast.compiling import kernel


@kernel
def cost_energy(costs: np.ndarray, cover: np.ndarray, pull: np.ndarray) -> float:
    """Returns the energy, and adds its gradient in `cover` to `pull`."""
    energy = 0.0
    for cell in range(len(costs)):
        energy += np.float64(costs[cell] * cover[cell])
        pull[cell] += costs[cell]
    return energy
