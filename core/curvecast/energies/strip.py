"""The band likelihood: only the cells within a distance of the boundary count. Here that band is called the strip.

The number of its cells changes with the curve, so each cell's cost is a ratio to a background density.
"""

from typing import NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.prior.band import cover_at, cover_slope

LEAST_SLOPE = 0.1


class Strip(NamedTuple):
    """`costs` is (2, cells): inside and outside. `neighbours` and `per_step` give slopes, as for `Length`."""

    costs: np.ndarray
    neighbours: np.ndarray
    per_step: np.ndarray
    width: float


@kernel
def strip_energy(
    term: Strip, sharpness: np.ndarray, level: np.ndarray, cover: np.ndarray, pull: np.ndarray, direct: np.ndarray
) -> float:
    """Returns the energy, and adds its gradient in `cover` to `pull` and that in `level` to `direct`.

    The distance is the level over its slope, so a sample cannot widen its strip by flattening its level set.
    """
    energy = 0.0
    for cell in range(len(direct)):
        squares = LEAST_SLOPE**2
        for axis, per_step in enumerate(term.per_step):
            squares += ((level[term.neighbours[cell, axis, 1]] - level[term.neighbours[cell, axis, 0]]) * per_step) ** 2
        distance = abs(level[cell]) / np.sqrt(squares)
        beyond = max((distance - term.width) * sharpness[cell], -1.0)
        if beyond >= 1:
            continue
        within, contrast = cover_at(beyond), term.costs[0, cell] - term.costs[1, cell]
        cost = term.costs[1, cell] + cover[cell] * contrast
        energy += within * cost
        pull[cell] += within * contrast
        force = cost * cover_slope(beyond) * sharpness[cell]
        direct[cell] += force * np.sign(level[cell]) / np.sqrt(squares)
        for axis, per_step in enumerate(term.per_step):
            before, after = term.neighbours[cell, axis, 0], term.neighbours[cell, axis, 1]
            steepening = force * distance / squares * (level[after] - level[before]) * per_step**2
            direct[after] -= steepening
            direct[before] += steepening
    return energy
