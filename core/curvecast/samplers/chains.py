"""A set of chains on one target: their warm-up, and their draws."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from curvecast.energies.total import Target
from curvecast.samplers.hamiltonian import Draws, Tuning, advance, throw
from curvecast.workers import Workers

WANTED_CHANCE = 0.72
DURATION = 2.0
"""A little over a quarter turn, after which a Gaussian has forgotten its start."""


class Samples(NamedTuple):
    """What every sampler draws: states (chains, count, ...) and their energies (chains, count)."""

    states: np.ndarray
    energies: np.ndarray


@dataclass(eq=False)
class Chains:
    """Each chain owns its random stream, so the draws do not depend on how the workers spread them over threads."""

    target: Target
    variances: np.ndarray
    """Each coefficient's mean squared effect on the boundary."""
    streams: list[np.random.Generator]
    workers: Workers = field(default_factory=Workers)

    def __post_init__(self) -> None:
        # Masses of another type would have the kernels compiled a second time.
        count, self.variances = len(self.variances), self.variances.astype(float)
        self.states = [stream.standard_normal(count, np.float32) for stream in self.streams]
        self.tuning = Tuning(np.ones(count), 0.3, DURATION)

    def in_prior(self, states: np.ndarray) -> np.ndarray:
        """States (..., coefficients) of `target`, as coefficients of the prior's field."""
        return states

    def draw(self, count: int) -> Draws:
        """Advance every chain. Each array of the result is (chains, count, ...)."""
        by_chain = self.workers.run(lambda chain: self._draw(chain, count), range(len(self.streams)))
        return Draws(*map(np.stack, zip(*by_chain, strict=True)))

    def warm_up(self, annealing: int = 6, stages: int = 8) -> None:
        """Cool from the present states to the posterior, tuning masses and step on all the chains together.

        A coefficient's mass is 1 plus the evidence's stiffness times its effect on the boundary, so that all of them
        swing at about the same rate.
        """
        start = self._probe()
        first_heat = np.clip(3 / (np.linalg.norm(start.gradients, axis=-1).mean() + 1e-9), 1e-6, 1)
        self.tuning = self.tuning._replace(heat=float(first_heat))
        curvature, seen = self._curvature(start), [start.coefficients]
        for stage, heat in enumerate([*np.geomspace(first_heat, 1, annealing, endpoint=False), *[1.0] * stages]):
            stiffness = min(heat * curvature, self._stiffness_from_spread(np.hstack(seen[-4:])) / 2)
            self.tuning = self.tuning._replace(masses=1 + stiffness * self.variances, heat=float(heat))
            draws = self.draw(3)
            seen.append(draws.coefficients)
            if stage >= annealing:
                self.target = self.target._replace(walls=self.target.walls.braced(np.concatenate(draws.coefficients)))
            gain = 1 / (1 + max(0, stage - annealing) / 3)
            curvature += gain * (self._curvature(draws) - curvature)
            step = self.tuning.step * np.exp(2 * gain * (draws.chances.mean() - WANTED_CHANCE))
            self.tuning = self.tuning._replace(step=float(min(step, self.tuning.duration)))

    def _draw(self, chain: int, count: int) -> Draws:
        leaps = min(self.tuning.duration / self.tuning.step, self.tuning.most_leaps)
        stretch, parts = max(1, int(128 / leaps)), []
        for done in range(0, count, stretch):
            self.workers.check()
            dice = throw(self.streams[chain], min(stretch, count - done), len(self.variances))
            parts.append(advance(self.target, self.tuning, self.states[chain], dice))
            self.states[chain] = parts[-1].coefficients[-1]
        return Draws(*map(np.concatenate, zip(*parts, strict=True)))

    def _probe(self) -> Draws:
        """The chains' present states, with their energies and gradients."""
        tuning, self.tuning = self.tuning, self.tuning._replace(step=1e-9, duration=1e-9)
        draws, self.tuning = self.draw(1), tuning
        return draws

    def _stiffness_from_spread(self, coefficients: np.ndarray) -> float:
        """The stiffness that would leave the boundary as much play as the chains show.

        A noisy image is bumpy, so its curvature overstates how tightly it holds the boundary; this does not.
        """
        play = coefficients.var((0, 1)) @ self.variances
        candidates = np.geomspace(1e-3, 1e9, 200) / self.variances[0]
        predicted = (self.variances / (1 + np.outer(candidates, self.variances))).sum(1)
        return float(candidates[np.abs(predicted - play).argmin()])

    def _curvature(self, draws: Draws) -> float:
        """The energy's mean curvature per squared displacement, by Stein's identity: E[U''] = E[U' (heat U' + z)]."""
        gradients = draws.gradients.astype(float)
        curvature = (gradients * (self.tuning.heat * gradients + draws.coefficients)).sum(-1).mean()
        return max(0.0, float(curvature / self.variances.sum()))
