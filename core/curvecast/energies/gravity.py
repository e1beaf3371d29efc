"""The misfit to a gravity profile, with the regional field and the contrast's error integrated out.

Gravity has low rank, so a few combinations of the readings stand for all of them. Only the cells whose cover differs
from the guide's need work.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from curvecast.attraction import Attraction
from curvecast.compiling import kernel
from curvecast.prior.conditioned import Prior

MOST_RANK = 96
FAINTEST = 0.02
"""In errors. A combination is left out if changing one cell in a hundred, at random, moves it by less."""
LEAST_ERROR = 0.004
"""Of readings with no stated error, as a share of their range less the regional field. No 2D model is better."""


class Misfit(NamedTuple):
    """Arrays over combinations of the readings, in units of their errors.

    The body gives `usual + (cover - reference) @ response + coefficients @ by_roof`. `weight` scales the squared
    residual, and `spread` is the contrast's standard deviation as a share of itself.
    """

    response: np.ndarray
    reference: np.ndarray
    by_roof: np.ndarray
    usual: np.ndarray
    observed: np.ndarray
    basis: np.ndarray
    weight: float
    spread: float


_NONE, _NO_TABLE = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)
NO_MISFIT = Misfit(_NO_TABLE, _NONE, _NO_TABLE, _NONE, _NONE, _NO_TABLE, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Response:
    """How the readings follow from a sample of one prior. Arrays are in mGal, with the readings on their first axis."""

    attraction: Attraction
    fixed: np.ndarray
    """Of the voxels that the marks put inside."""
    by_cell: np.ndarray
    """Of the free voxels, by the cell of the prior's grid."""
    by_roof: np.ndarray
    """Of each coefficient, through its move of top salt."""
    observed: np.ndarray
    errors: np.ndarray
    regional: np.ndarray
    """An orthonormal basis of the regional fields, in units of the errors."""

    @classmethod
    def of(cls, attraction: Attraction, prior: Prior) -> Self:
        gravity, box, roof, parts = attraction.gravity, prior.box, prior.roof, attraction.components
        observed, x = np.concatenate(parts), gravity.stations.x
        by_roof = np.zeros((len(observed), len(prior.field.modes)), np.float32)
        if roof and len(roof.modes):
            line, moves = roof.line_in(box), roof.modes_in(box) / box.step[0]
            by_column = attraction.by_cell(line, box, box.coarsened(box.step * [np.inf, 1])).sum(1)
            by_roof[:, -len(moves) :] = -by_column @ moves.T
        stated = gravity.stations.error
        fields = np.kron(np.eye(len(parts)), gravity.regional_fields)
        span = np.ptp(observed - fields @ np.linalg.lstsq(fields, observed)[0])
        errors = np.full(len(x), LEAST_ERROR * span if span > 1e-9 else 1e-3) if stated is None else stated
        errors = np.tile(errors, len(parts))
        regional = np.linalg.qr(fields / errors[:, None])[0]
        by_cell = attraction.by_cell(prior.known == 0, box, prior.grid)
        return cls(attraction, attraction.of(prior.known < 0, box), by_cell, by_roof, observed, errors, regional)

    @property
    def spread(self) -> float:
        return self.attraction.gravity.contrast_error / self.attraction.gravity.largest_contrast

    def readings(self, covers: np.ndarray, coefficients: np.ndarray | None) -> np.ndarray:
        """(samples, readings), from covers (samples, *grid.shape). Without coefficients, the top does not move."""
        flat = self.by_cell.reshape(len(self.fixed), -1)
        by_roof = coefficients @ self.by_roof.T if coefficients is not None and self.by_roof.any() else 0
        return self.fixed + covers.reshape(len(covers), -1).astype(np.float32) @ flat.T + by_roof

    def whitened(self, readings: np.ndarray) -> np.ndarray:
        """Readings (..., readings) in units of their errors, less the regional field that fits them best."""
        scaled = readings / self.errors
        return scaled - scaled @ self.regional @ self.regional.T

    def fitted(self, readings: np.ndarray, weight: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
        """For a body's readings (..., readings): the likeliest factor on the contrast, and the residual in mGal."""
        body, observed = self.whitened(readings), self.whitened(self.observed)
        trust = weight * self.spread**2
        factors = (1 + trust * body @ observed) / (1 + trust * (body**2).sum(-1))
        return factors, (observed - factors[..., None] * body) * self.errors

    def combinations(self, cells: np.ndarray, usual: np.ndarray) -> np.ndarray:
        """(readings, rank), orthonormal: those that the cells can move, and the body as a whole."""
        moves = np.vstack([self.by_cell[:, cells].T / 10, self.by_roof.T, usual])
        whitened = self.whitened(moves).astype(np.float64)
        # Random sums of the moves span all that matters, at a cost that is linear in the number of stations.
        span = np.linalg.qr(whitened.T @ np.random.default_rng(0).normal(size=(len(moves), 2 * MOST_RANK)))[0]
        powers, vectors = np.linalg.eigh((within := whitened @ span).T @ within)
        rank = 8 * max(1, -(-int((powers > FAINTEST**2).sum()) // 8))
        return span @ vectors[:, ::-1][:, : min(rank, MOST_RANK)]

    def term(self, cells: np.ndarray, inside: np.ndarray) -> Misfit:
        """Over a mask of cells, reckoned from the body `inside`, which the other cells never leave."""
        usual = self.readings(inside[None], None)[0]
        basis = self.combinations(cells, usual)
        readings = self.by_cell[:, cells].T, self.by_roof.T, usual, self.observed
        response, by_roof, usual, observed = ((self.whitened(each) @ basis).astype(np.float32) for each in readings)
        reference, basis = inside[cells].astype(np.float32), np.ascontiguousarray(basis, np.float32)
        return Misfit(response, reference, by_roof, usual, observed, basis, 1.0, self.spread)


@kernel
def gravity_energy(misfit: Misfit, cover: np.ndarray, pull: np.ndarray, body: np.ndarray) -> float:
    """Returns the energy, and adds its gradient to `pull` where the cover can change.

    `body` comes in as a further part of the readings, and goes out as the energy's gradient in them.
    """
    rank = len(body)
    for k in range(rank):
        body[k] += misfit.usual[k]
    for cell in range(len(misfit.reference)):
        change = cover[cell] - misfit.reference[cell]
        if change != 0:
            row = misfit.response[cell]
            for k in range(rank):
                body[k] += change * row[k]

    weight, trust = misfit.weight, misfit.weight * misfit.spread**2
    square, shared = 0.0, 0.0
    for k in range(rank):
        square += np.float64(body[k]) ** 2
        shared += np.float64(body[k]) * misfit.observed[k]
    sureness = 1 + trust * square
    factor = (1 + trust * shared) / sureness
    energy = 0.5 * np.log(sureness) + (0.5 * ((factor - 1) / misfit.spread) ** 2 if trust else 0.0)
    for k in range(rank):
        residual = misfit.observed[k] - factor * body[k]
        energy += 0.5 * weight * residual**2
        body[k] = trust * body[k] / sureness - weight * factor * residual

    for cell in range(len(misfit.reference)):
        if 0 < cover[cell] < 1:
            row, total = misfit.response[cell], np.float32(0)
            for k in range(rank):
                total += row[k] * body[k]
            pull[cell] += total
    return energy
