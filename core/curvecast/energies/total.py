"""The energy as a function of the field's coefficients, with its gradient."""

from typing import NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.energies.terms import Energies, Terms, level_energy_with
from curvecast.energies.walls import Walls, make_walls, wall_energy
from curvecast.prior.band import Band, analyse, make_band, synthesise
from curvecast.prior.conditioned import Prior


class Target(NamedTuple):
    """All that a chain needs. `guide` has one value for each cell of the band."""

    band: Band
    guide: np.ndarray
    terms: Terms
    walls: Walls


def make_target(prior: Prior, energies: Energies, cells: np.ndarray | None = None) -> Target:
    """The energies are on the prior's grid. `cells` are those that count: by default, the narrow band."""
    if cells is None:
        cells = (np.abs(prior.level) < prior.half_width + prior.edge + energies.strip_width) & (not energies.is_blank)
        if prior.roof:
            cells &= prior.box.pool(prior.known == 0, prior.grid) > 0
    return Target(
        make_band(prior.field, prior.grid, cells)._replace(modes=prior.field.modes[: prior.field.seen]),
        prior.level[cells],
        energies.terms(cells, prior.edge, prior.level < 0),
        make_walls(prior, energies.costs, is_firm=bool(energies.gravity)),
    )


@kernel
def energy(target: Target, coefficients: np.ndarray) -> tuple[float, np.ndarray]:
    """The energy and its gradient. The posterior is the standard normal times `exp(-energy)`."""
    level, pull = np.empty_like(target.guide), np.empty_like(target.guide)
    synthesise(target.band, coefficients, level)
    for cell in range(len(level)):
        level[cell] += target.guide[cell]
    by_roof, gradient = target.terms.gravity.by_roof, np.zeros_like(coefficients)
    readings = np.dot(coefficients, by_roof) if len(by_roof) else np.zeros_like(target.terms.gravity.usual)
    total = level_energy_with(target.terms, level, pull, readings)
    if len(by_roof):
        np.dot(by_roof, readings, gradient)
    for mode, force in enumerate(analyse(target.band, pull)):
        gradient[mode] += force
    return total + wall_energy(target.walls, coefficients, gradient), gradient
