"""A body that may be anywhere: the guide and its field, moved and scaled as a whole.

A pose is a translation and then the log of a stretch along each axis, with a flat prior. The band stays put, and the
energies' images are looked up where the pose puts its cells.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from curvecast.compiling import kernel
from curvecast.energies.terms import Energies
from curvecast.energies.total import Target, make_target
from curvecast.prior.conditioned import Prior

MOST_SCALE = 3.0


@dataclass(frozen=True, eq=False)
class Poses:
    """`prior` is round the guide where it was drawn. The energies cover all of the image that the body may occupy."""

    prior: Prior
    energies: Energies

    @cached_property
    def centre(self) -> np.ndarray:
        return self.prior.guide.surface.mean(0)

    @cached_property
    def limits(self) -> np.ndarray:
        grid = self.energies.grid
        return np.c_[
            [grid.start - self.centre, grid.end - self.centre],
            np.outer([-1, 1], np.full(grid.ndim, np.log(MOST_SCALE))),
        ]

    @cached_property
    def strides(self) -> np.ndarray:
        """The change in each part of a pose that moves the boundary by about a radius."""
        return np.repeat([self.prior.guide.size, 0.7], len(self.centre))

    def anywhere(self, rng: np.random.Generator) -> np.ndarray:
        """At random, with a size like the guide's."""
        return rng.uniform(*self.limits) * np.repeat([1, 0.5], len(self.centre))

    def allows(self, pose: np.ndarray) -> bool:
        return all(low <= value <= high for low, value, high in zip(self.limits[0], pose, self.limits[1], strict=True))

    def sighting(self, state: np.ndarray) -> np.ndarray:
        """The body's centre and the log of its spread. The field moves it too, so the pose alone does not say."""
        level = self.level_set(state)
        cells = self.energies.grid.positions(level <= max(0, level.min()))
        return np.r_[cells.mean(0), np.log(cells.std(0) + self.energies.grid.step)]

    def jumps_between(self, sightings: np.ndarray) -> np.ndarray:
        jumps = (sightings[:, None] - sightings).reshape(-1, sightings.shape[1])
        return jumps[np.linalg.norm(jumps / self.strides, axis=1) > 0.5]

    def target(self, pose: np.ndarray) -> Target:
        world, terms = self.energies.grid, self._unposed.terms
        shift, scales = pose[: world.ndim], np.exp(pose[world.ndim :])
        growth = float(scales.prod())
        starts = (self.centre + shift + scales * (self.prior.grid.start - self.centre) - world.start) / world.step
        steps = scales * self.prior.grid.step / world.step
        lines = [
            start + step * np.arange(n) for start, step, n in zip(starts, steps, self.prior.grid.shape, strict=True)
        ]
        slabs, rows, columns = [np.zeros(1), *lines][-3:]
        tables, strips = np.empty((len(self._images), len(terms.costs)), np.float32), 1 + len(terms.strip.costs)
        _look_up(self._images, slabs, rows, columns, float(steps.prod()), tables)
        within = np.arange(world.ndim) != self.energies.slice_axis
        length, coupling = (
            term._replace(per_step=term.per_step / scales[axes], weight=term.weight * growth)
            for term, axes in ((terms.length, within), (terms.coupling, ~within))
        )
        strip = terms.strip._replace(costs=tables[1:strips], per_step=terms.strip.per_step / scales)
        parzen = terms.parzen._replace(costs=tables[strips:])
        terms = terms._replace(costs=tables[0], length=length, coupling=coupling, strip=strip, parzen=parzen)
        return self._unposed._replace(terms=terms)

    def level_set(self, state: np.ndarray) -> np.ndarray:
        """On the energies' grid. A state is the coefficients and then the pose."""
        grid, world = self.prior.grid, self.energies.grid
        coefficients, shift, scale = np.split(state, [-2 * grid.ndim, -grid.ndim])
        positions = self.centre + (world.positions() - self.centre - shift) / np.exp(scale)
        level = grid.look_up(self.prior.level_set(coefficients), positions)
        return np.where(grid.holds(positions), level, grid.step.max()).reshape(world.shape)

    @cached_property
    def _images(self) -> np.ndarray:
        """(images, slabs, rows, columns). A 2D grid is one slab."""
        energies = self.energies
        strips = [] if energies.strip_costs is None else list(energies.strip_costs)
        images = [energies.costs, *strips, *(energies.parzen.costs if energies.parzen else [])]
        return np.array(images, np.float32).reshape(len(images), -1, *energies.grid.shape[-2:])

    @cached_property
    def _unposed(self) -> Target:
        """With the right shapes, weights and offsets, and blank images."""
        grid, given = self.prior.grid, self.energies
        strips = None if given.strip_costs is None else np.zeros((2, *grid.shape))
        parzen = given.parzen and given.parzen._replace(costs=np.zeros((len(given.parzen.costs), *grid.shape)))
        blank = Energies(
            grid, np.zeros(grid.shape), given.length_weight, given.slice_axis, strips, given.strip_width, parzen
        )
        return make_target(self.prior, blank, np.ones(grid.shape, bool))


@kernel
def _look_up(
    images: np.ndarray, slabs: np.ndarray, rows: np.ndarray, columns: np.ndarray, gain: float, out: np.ndarray
) -> None:
    """Each image at a grid of continuous indices, interpolated linearly and 0 beyond its edges."""
    _, depth, height, breadth = images.shape
    line = np.zeros(breadth + 2, np.float32)
    for n in range(len(images)):
        cell = 0
        for z in slabs:
            for y in rows:
                line[:] = 0
                for slab in range(max(0, int(np.floor(z))), min(depth, int(np.floor(z)) + 2)):
                    for row in range(max(0, int(np.floor(y))), min(height, int(np.floor(y)) + 2)):
                        weight = np.float32(gain * (1 - abs(z - slab)) * (1 - abs(y - row)))
                        for column in range(breadth):
                            line[column + 1] += weight * images[n, slab, row, column]
                for x in columns:
                    at = min(max(x + 1, 0.0), breadth + 0.999)
                    out[n, cell] = line[int(at)] + (at - int(at)) * (line[int(at) + 1] - line[int(at)])
                    cell += 1
