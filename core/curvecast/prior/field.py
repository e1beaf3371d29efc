"""The field: a smooth Gaussian displacement of the guide, conditioned to vanish at the boundary marks.

It lives on a separable cosine basis with a Matérn 3/2 spectrum. Conditioning, and the principal modes of what is
left on the guide's surface, reduce it to a few hundred coefficients whose prior is the standard normal.

An expert's line is not the one that the image suggests: it is rough at a small scale, and drawn wide or tight as a
whole. No amount of evidence removes that, so it has modes of its own, which the marks constrain and the image does not.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import imul
from typing import Self

import numpy as np
from scipy import linalg

from curvecast.grid import Grid, thin_to
from curvecast.prior.scales import Scales
from curvecast.prior.statements import Pins

GENEROSITY = 0.17
"""The standard deviation, in reaches, by which an expert draws the whole line wide or tight."""
MOST_WAVES = 3_000
MOST_PINS = 700
MOST_NODES = 450
MOST_MODES = 256
KEPT_VARIANCE = {2: 0.9998, 3: 0.995}
"""By the number of axes. A surface has many more modes than a curve, and each costs time."""


@dataclass(frozen=True, eq=False)
class Cosines:
    """Along each axis, `counts` half-waves over `span` from `start`. The products finer than `finest` are left out.

    Along each axis, every length is `stretch` times longer.
    """

    start: np.ndarray
    span: np.ndarray
    counts: tuple[int, ...]
    finest: float
    stretch: np.ndarray | float = 1.0

    @classmethod
    def over(cls, grid: Grid, scales: Scales, stretch: np.ndarray | float = 1.0) -> Self:
        # The margin keeps the cosines' mirror planes, where the variance doubles, away from the body.
        span = grid.end - grid.start + scales.length * stretch
        finest = scales.finest
        while (counts := np.ceil(span / np.maximum(finest * stretch, grid.step)).astype(int) + 1).prod() > MOST_WAVES:
            finest *= 1.05
        start = grid.start - scales.length * stretch / 2
        return cls(start, span, tuple(counts.tolist()), max(finest, grid.step.min()), stretch)

    @cached_property
    def waves(self) -> np.ndarray:
        """The products that are used, as flat indices into an array of shape `counts`."""
        return np.flatnonzero(np.linalg.norm(self._numbers, axis=1) <= 1.1 * np.pi / self.finest)

    def along(self, axis: int, coordinates: np.ndarray) -> np.ndarray:
        """(len(coordinates), counts[axis])"""
        return np.cos(np.outer(coordinates - self.start[axis], self._wavenumbers(axis)))

    def at(self, positions: np.ndarray) -> np.ndarray:
        """Every wave at positions (n, ndim), as (n, waves)."""
        orders = np.unravel_index(self.waves, self.counts)
        factors = (
            self.along(axis, positions[:, axis]).astype(np.float32).T[order] for axis, order in enumerate(orders)
        )
        return reduce(imul, factors).T

    def spectrum(self, reach: float, lengths: np.ndarray) -> np.ndarray:
        """The prior standard deviation of each wave, given the correlation length along each axis."""
        numbers = self._numbers[self.waves]
        power = (3 + ((numbers * lengths) ** 2).sum(1)) ** -(1.5 + len(self.counts) / 2)
        power *= 2.0 ** np.count_nonzero(numbers, axis=1)
        return reach * np.sqrt(power / (power * 0.5 ** np.count_nonzero(numbers, axis=1)).sum())

    @cached_property
    def _numbers(self) -> np.ndarray:
        return np.indices(self.counts).reshape(len(self.counts), -1).T * np.pi * self.stretch / self.span

    def _wavenumbers(self, axis: int) -> np.ndarray:
        return np.pi * np.arange(self.counts[axis]) / self.span[axis]


@dataclass(frozen=True, eq=False)
class Field:
    """`coefficients @ modes` gives the waves' amplitudes. `modes` is (coefficients, waves)."""

    cosines: Cosines
    modes: np.ndarray
    nodes: np.ndarray
    """Positions on the guide's surface, over which the modes are orthogonal."""
    seen: int
    """The image judges this many of the modes. The rest are the expert's hand."""

    @classmethod
    def conditioned(
        cls, cosines: Cosines, scales: Scales, pins: Pins, surface: np.ndarray, kept: float | None = None
    ) -> Self:
        """`kept` is the share of the variance on the surface that the modes hold."""
        nodes = surface[thin_to(surface, cosines.finest / 2, MOST_NODES)]
        thinned = thin_to(pins.points, cosines.finest / 2, MOST_PINS)
        pins = Pins(pins.points[thinned], pins.tolerances[thinned])
        at_nodes, at_pins = cosines.at(nodes), cosines.at(pins.points)

        def modes_of(reach: float, lengths: np.ndarray, kept: float) -> np.ndarray:
            # An exact pin is left the little that the waves cannot resolve; the image's own grid takes that out.
            noise = np.hypot(pins.tolerances, 0.2 * reach * (cosines.finest / lengths.max()) ** 1.5)
            spectrum = cosines.spectrum(reach, lengths).astype(np.float32)
            return _principal_modes(at_nodes * spectrum, at_pins * spectrum, noise, kept) * spectrum

        modes = seen = modes_of(scales.reach, np.array([scales.length]), kept or KEPT_VARIANCE[len(cosines.counts)])
        if scales.roughness:
            moves = at_nodes @ seen.T
            generous = GENEROSITY * np.linalg.norm(moves, axis=1) @ moves / (moves**2).sum(0)
            modes = np.vstack([seen, generous @ seen, modes_of(scales.roughness, scales.rough_lengths, 0.97)])
        return cls(cosines, modes.astype(np.float32), nodes, len(seen))

    def at(self, positions: np.ndarray) -> np.ndarray:
        """Each mode's displacement at positions (n, ndim), as (n, coefficients)."""
        return self.cosines.at(positions) @ self.modes.T

    @cached_property
    def at_nodes(self) -> np.ndarray:
        return self.at(self.nodes)

    @property
    def variances(self) -> np.ndarray:
        """Each mode's mean squared displacement of the surface that the image judges."""
        return (self.at_nodes**2).mean(0) * (np.arange(len(self.modes)) < self.seen)

    def on(self, grid: Grid, amplitudes: np.ndarray) -> np.ndarray:
        """Sums of waves with amplitudes (n, waves), as (n, *grid.shape)."""
        values = np.zeros((len(amplitudes), *self.cosines.counts), np.float32)
        values.reshape(len(values), -1)[:, self.cosines.waves] = amplitudes
        for axis, coordinates in enumerate(grid.axes):
            values = np.tensordot(values, self.cosines.along(axis, coordinates).astype(np.float32), (1, 1))
        return values

    def reach(self, grid: Grid) -> np.ndarray:
        """The field's standard deviation in each cell."""
        blocks = (self.on(grid, modes) for modes in np.array_split(self.modes, len(self.modes) // 32 + 1))
        return np.sqrt(sum(np.einsum("i...,i...->...", block, block) for block in blocks))


def _principal_modes(at_nodes: np.ndarray, at_pins: np.ndarray, noise: np.ndarray, kept: float) -> np.ndarray:
    """Of standard normal amplitudes, given zeros at the pins: the modes (n, waves) with a share of the variance."""
    factor = linalg.cholesky(at_pins @ at_pins.T + np.diag(noise**2), lower=True, check_finite=False)
    shared = linalg.solve_triangular(factor, at_pins @ at_nodes.T, lower=True, check_finite=False)
    left = (at_nodes @ at_nodes.T - shared.T @ shared).astype(np.float32)
    variances, vectors = linalg.eigh(left, driver="evd", check_finite=False)
    variances, vectors = variances[::-1], vectors[:, ::-1]
    count = min(MOST_MODES, np.searchsorted(variances.cumsum(), kept * variances.sum()) + 1)
    whiten = (vectors[:, :count] / np.sqrt(variances[:count])).T
    gain = linalg.solve_triangular(factor, shared @ whiten.T, trans="T", lower=True, check_finite=False)
    return whiten @ at_nodes - gain.T.astype(np.float32) @ at_pins
