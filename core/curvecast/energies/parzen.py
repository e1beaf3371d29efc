"""The Parzen shape prior: a mixture of kernels exp(-β × symmetric area difference), one for each exemplar."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.energies.cost import cost_energy
from curvecast.prior.conditioned import Prior

EDGE = 0.41
"""In cells."""


class Parzen(NamedTuple):
    """Exemplar n's own energy is `offsets[n]` plus its costs summed over the region."""

    costs: np.ndarray
    offsets: np.ndarray


def make_parzen(prior: Prior, masks: Sequence[np.ndarray], weights: Sequence[float], strength: float) -> Parzen:
    """`masks` are on the image's grid. Missing a whole exemplar costs `strength`, so its β goes with 1 / its size.

    A kernel then admits translations in proportion to that size, and is divided by it so that the weights hold.
    """
    counts = np.array([mask.sum() for mask in masks])
    box, grid = prior.box, prior.grid
    full = box.pool(np.ones(box.shape), grid)
    covers = np.array([box.pool(prior.crop(mask), grid) for mask in masks])
    costs = (full - 2 * covers) * (strength / counts).reshape(-1, *[1] * grid.ndim)
    # Cells have soft edges, so an exemplar seems to miss itself a little, and a small one more. That is not counted.
    own = [
        (cost * grid.blur(cover / full, EDGE * grid.step.min())).sum()
        for cost, cover in zip(costs, covers, strict=True)
    ]
    shares = np.divide(weights, counts)
    return Parzen(costs, -np.array(own) - np.log(shares / shares.sum()))


@kernel
def parzen_energy(term: Parzen, cover: np.ndarray, pull: np.ndarray) -> float:
    """Returns the energy, and adds its gradient in `cover` to `pull`."""
    if not len(term.offsets):
        return 0.0
    energies, unused = term.offsets.copy(), np.zeros_like(pull)
    least, total = np.inf, 0.0
    for n in range(len(energies)):
        energies[n] += cost_energy(term.costs[n], cover, unused)
        least = min(least, energies[n])
    for own in energies:
        total += np.exp(least - own)
    for n in range(len(energies)):
        share = np.float32(np.exp(least - energies[n]) / total)
        for cell in range(len(pull)):
            pull[cell] += share * term.costs[n, cell]
    return least - np.log(total)
