"""The energy terms over any set of cells, and their sum for a level set. Every sampler goes through these."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from curvecast.compiling import kernel
from curvecast.energies.cost import cost_energy
from curvecast.energies.gravity import NO_MISFIT, Misfit, Response, gravity_energy
from curvecast.energies.length import Length, length_energy, make_lengths, neighbours_of
from curvecast.energies.parzen import Parzen, parzen_energy
from curvecast.energies.strip import Strip, strip_energy
from curvecast.grid import Grid
from curvecast.prior.band import cover_at, cover_slope


class Terms(NamedTuple):
    """Arrays have one value for each cell. The cover goes from 1 to 0 as the level goes over ±1 / `sharpness`."""

    sharpness: np.ndarray
    costs: np.ndarray
    length: Length
    coupling: Length
    strip: Strip
    parzen: Parzen
    gravity: Misfit


@dataclass(frozen=True, eq=False)
class Energies:
    """The terms as images on a grid. A term that is not in use is None, or has a weight of 0."""

    grid: Grid
    costs: np.ndarray
    length_weight: float = 0.0
    slice_axis: int | None = None
    """With it, a surface is a stack of slices: their lengths, and the symmetric area differences between them."""
    strip_costs: np.ndarray | None = None
    """(2, *shape): of a cell within `strip_width` of the boundary, inside and outside."""
    strip_width: float = 0.0
    parzen: Parzen | None = None
    """Its costs are (exemplars, *shape)."""
    gravity: Response | None = None

    @property
    def is_blank(self) -> bool:
        return not (self.costs.any() or self.length_weight or self.strip_width or self.parzen or self.gravity)

    def terms(self, cells: np.ndarray, edge: np.ndarray | float, inside: np.ndarray | bool = False) -> Terms:
        """Over a mask of cells. Of the others, those in `inside` are covered for good."""
        count, none = int(cells.sum()), np.zeros((0, *self.grid.shape))
        neighbours = neighbours_of(cells & bool(self.length_weight or self.strip_width))
        parzen = self.parzen or Parzen(none, np.zeros(0))
        strip_costs = none if self.strip_costs is None else self.strip_costs
        return Terms(
            (1 / np.broadcast_to(edge, cells.shape)[cells]).astype(np.float32),
            self.costs[cells].astype(np.float32),
            *make_lengths(
                self.grid, neighbours[: count * bool(self.length_weight)], self.length_weight, self.slice_axis
            ),
            Strip(_table(strip_costs[:, cells]), neighbours, 0.5 / self.grid.step, float(self.strip_width)),
            Parzen(_table(parzen.costs[:, cells]), parzen.offsets + parzen.costs[:, inside & ~cells].sum(1)),
            self.gravity.term(cells, np.broadcast_to(inside, cells.shape)) if self.gravity else NO_MISFIT,
        )

    def of_level_set(self, level: np.ndarray, edge: float) -> float:
        terms = self.terms(np.ones(level.shape, bool), edge)
        return level_energy(terms, np.ravel(level).astype(np.float32), np.empty(level.size, np.float32))

    def on_slice(self, axis: int, index: int, cover: np.ndarray) -> Self:
        """The 2D energy of one slice, while the others keep their cover."""
        grid, others = self.grid, np.arange(self.grid.shape[axis]) != index
        plane = Grid(
            np.delete(grid.start, axis), np.delete(grid.step, axis), grid.shape[:axis] + grid.shape[axis + 1 :]
        )
        costs, parzen = self.costs.take(index, axis), self.parzen
        for neighbour in {index - 1, index + 1} & set(range(grid.shape[axis])):
            costs = costs + self.length_weight * plane.cell_size * (1 - 2 * cover.take(neighbour, axis))
        if parzen:
            elsewhere = (parzen.costs * cover).compress(others, axis + 1).sum((1, 2, 3))
            parzen = Parzen(parzen.costs.take(index, axis + 1), parzen.offsets + elsewhere)
        return replace(
            self,
            grid=plane,
            costs=costs,
            length_weight=self.length_weight * grid.step[axis],
            slice_axis=None,
            strip_costs=None if self.strip_costs is None else self.strip_costs.take(index, axis + 1),
            parzen=parzen,
        )


def _table(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values, np.float32)


@kernel
def level_energy(terms: Terms, level: np.ndarray, gradient: np.ndarray) -> float:
    """Returns the energy of a level set at the cells, and writes its gradient there."""
    return level_energy_with(terms, level, gradient, np.zeros_like(terms.gravity.usual))


@kernel
def level_energy_with(terms: Terms, level: np.ndarray, gradient: np.ndarray, readings: np.ndarray) -> float:
    """With a further part of the gravity readings, which is replaced by the energy's gradient in them."""
    count, one = len(level), np.float32(1)
    cover, pull = np.empty(count, np.float32), np.zeros(count, np.float32)
    for cell in range(count):
        depth = min(max(level[cell] * terms.sharpness[cell], -one), one)
        cover[cell] = cover_at(depth)
        gradient[cell] = cover_slope(depth) * terms.sharpness[cell]

    total = cost_energy(terms.costs, cover, pull)
    total += length_energy(terms.length, cover, pull) + length_energy(terms.coupling, cover, pull)
    total += parzen_energy(terms.parzen, cover, pull) + gravity_energy(terms.gravity, cover, pull, readings)
    direct = np.zeros(count * (terms.strip.width > 0), np.float32)
    total += strip_energy(terms.strip, terms.sharpness, level, cover, pull, direct)

    for cell in range(count):
        gradient[cell] *= pull[cell]
    for cell in range(len(direct)):
        gradient[cell] += direct[cell]
    return total
