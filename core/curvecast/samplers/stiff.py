"""Chains for gravity, which holds a few broad combinations of the coefficients a hundred times tighter than the rest.

They run on the principal axes of the energy's curvature. The prior is the standard normal on any axes, so there a mass
for each coefficient is a full mass matrix.
"""

from dataclasses import dataclass

import numpy as np

from curvecast.energies.gravity import Response
from curvecast.energies.terms import Energies
from curvecast.energies.total import Target, make_target
from curvecast.prior.band import analyse, cover_slope, synthesise
from curvecast.prior.conditioned import Prior, cover_of
from curvecast.prior.voxels import Voxels
from curvecast.samplers.chains import Chains
from curvecast.samplers.hamiltonian import Draws
from curvecast.workers import Workers

WARM_DURATION, DURATION, HEAVINESS, MOST_LEAPS = 7.0, 11.0, 2.0, 64
"""The data bend the posterior, so trajectories are longer, and stiff axes heavier, than a Gaussian would need."""
SPLITS = (1, 1, 2, 4)
WANTED_CHANCE = 0.77
PATIENCE, MOST_SWEEPS = 120, 8
"""Each time that a chain has given this many draws, it takes one more transition between two of them."""
MOST_ALIKE = 10
"""The most neighbouring residuals that count as one."""


def chains_for(prior: Prior, energies: Energies, streams: list[np.random.Generator], workers: Workers) -> Chains:
    parts = make_target(prior, energies), prior.field.variances, streams, workers
    return StiffChains(*parts, prior=prior, response=energies.gravity) if energies.gravity else Chains(*parts)


@dataclass(eq=False, kw_only=True)
class StiffChains(Chains):
    prior: Prior
    response: Response

    def __post_init__(self) -> None:
        super().__post_init__()
        self.states = list(np.array(self.states, np.float32) * np.float32(0.5))
        self._plain, self._axes = self.target, np.eye(len(self.variances), dtype=np.float32)
        self._bias, self._drawn = np.zeros(len(self.response.errors)), 0

    def in_prior(self, states: np.ndarray) -> np.ndarray:
        return states @ self._axes.T

    def draw(self, count: int) -> Draws:
        sweeps = min(1 + self._drawn // PATIENCE, MOST_SWEEPS)
        self._drawn += count
        return Draws(*(part[:, sweeps - 1 :: sweeps].copy() for part in self._advance(count * sweeps)))

    def warm_up(self, annealing: int = 14, stages: int = 9) -> None:
        """The readings' errors are taken to be as large as the misfit, and so shrink as the chains close in."""
        seen, voxels = [self.in_prior(np.array(self.states))], Voxels.of(self.prior)
        self.tuning = self.tuning._replace(step=0.4, most_leaps=MOST_LEAPS, splits=SPLITS)
        for stage in range(-annealing, stages):
            late = max(0, stage)
            recent = np.concatenate(seen[-1 - min(late, 3) :])
            readings = self.response.readings(self.prior.covers(recent), recent)
            if late % 4 == 1:
                self._correct(np.mean([voxels.mask(state) for state in recent], 0), readings.mean(0))
            self._change(weight=self._weight(readings + self._bias, late > 0))
            self._turn(recent[:: 1 + len(recent) // 33])
            self.tuning = self.tuning._replace(duration=WARM_DURATION if late else WARM_DURATION / 2)
            draws = self._advance(3 if late else 2)
            if stage % 3 == 0 and -annealing / 2 <= stage <= stages / 2:
                self._rescue(draws)
            seen.append(np.concatenate(draws.coefficients))
            if 0 < late < stages - 2:
                self._plain = self._plain._replace(walls=self._plain.walls.braced(seen[-1]))
            step = self.tuning.step * np.exp(1.5 / (1 + late / 3) * (draws.chances.mean() - WANTED_CHANCE))
            self.tuning = self.tuning._replace(step=float(min(step, 1.5)))
        self.tuning = self.tuning._replace(duration=DURATION)

    def _advance(self, count: int) -> Draws:
        draws = super().draw(count)
        return draws._replace(coefficients=self.in_prior(draws.coefficients))

    def _change(self, **parts: object) -> None:
        terms = self._plain.terms
        self._plain = self._plain._replace(terms=terms._replace(gravity=terms.gravity._replace(**parts)))  # type: ignore[arg-type]

    def _weight(self, readings: np.ndarray, is_late: bool) -> float:
        """1 for stated errors that the samples fit. Otherwise a misfit that neighbours share counts once."""
        response, stations = self.response, self.response.attraction.gravity.stations
        residuals = response.fitted(readings, self._plain.terms.gravity.weight)[1] / response.errors
        square = float((residuals**2).mean())
        if is_late and (square > 1.5 or stations.error is None):
            mean = residuals.mean(0)[np.argsort(stations.x)]
            alike = mean[1:] @ mean[:-1] / (mean @ mean + 1e-30)
            square = max(square, np.mean(mean**2) * min((1 + alike) / (1 - alike), MOST_ALIKE))
        return float(1 / max(1, square))

    def _correct(self, histogram: np.ndarray, readings: np.ndarray) -> None:
        """Make up for the mean difference between the cells' soft cover and the voxels of the same samples."""
        bias, misfit = self.response.attraction.of(histogram, self.prior.box) - readings, self._plain.terms.gravity
        self._change(usual=misfit.usual + np.float32(self.response.whitened(bias - self._bias) @ misfit.basis))
        self._bias = bias

    def _rescue(self, draws: Draws) -> None:
        """A chain that is caught where the data cannot be fitted starts again from the best one."""
        heights = draws.energies[:, -1] + (draws.coefficients[:, -1] ** 2).sum(1) / 2
        is_caught = heights > heights.min() + 4 * np.sqrt(len(self.variances)) + 10
        self.states = [self.states[heights.argmin() if caught else n] for n, caught in enumerate(is_caught)]

    def _turn(self, states: np.ndarray) -> None:
        plain, misfit = self._plain, self._plain.terms.gravity
        slopes = np.vstack([_slopes(plain, state) for state in states]).astype(float)
        stiffness, axes = np.linalg.eigh(slopes.T @ slopes / len(states))
        axes = axes.astype(np.float32)
        self.states = list(self.in_prior(np.array(self.states)) @ axes)
        self._axes, self.tuning = axes, self.tuning._replace(masses=1 + HEAVINESS * np.maximum(stiffness, 0))
        self.target = plain._replace(
            band=plain.band._replace(modes=axes[: len(plain.band.modes)].T @ plain.band.modes),
            walls=plain.walls._replace(rows=plain.walls.rows @ axes),
            terms=plain.terms._replace(gravity=misfit._replace(by_roof=axes.T @ misfit.by_roof)),
        )


def _slopes(target: Target, state: np.ndarray) -> np.ndarray:
    """(n, coefficients), whose square is the Gauss-Newton curvature of the misfit and the walls at a state."""
    misfit, walls, level = target.terms.gravity, target.walls, np.empty_like(target.guide)
    synthesise(target.band, state, level)
    depth = np.clip((level + target.guide) * target.terms.sharpness, -1, 1)
    change = cover_slope.py_func(depth) * target.terms.sharpness  # type: ignore[attr-defined]
    slopes = misfit.by_roof.T.copy()
    slopes[:, : len(target.band.modes)] += [analyse(target.band, change * column) for column in misfit.response.T]
    # An uncertain contrast takes up a change of the whole anomaly's strength.
    body = (misfit.usual + (cover_of(depth, 1) - misfit.reference) @ misfit.response).astype(float)
    taken = 1 - (1 + misfit.weight * misfit.spread**2 * body @ body) ** -0.5
    slopes -= np.outer(body, body @ slopes) * taken / (body @ body + 1e-30)
    return np.vstack([np.sqrt(misfit.weight) * slopes, walls.rows[walls.offsets + walls.rows @ state > -1]])
