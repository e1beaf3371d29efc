"""Gradient-descent curve evolution: the one local optimum that sampling is compared with."""

import numpy as np

from curvecast.energies.terms import Energies, level_energy
from curvecast.prior.conditioned import Prior
from curvecast.prior.shape import Shape
from curvecast.samplers.chains import Samples
from curvecast.samplers.screening import Screen
from curvecast.workers import CHAINS, Workers

MOST_STEPS = 2000
REDISTANCE = 10
"""Steps after which the level set is made a signed distance again."""


class Descent:
    """Its state is the level set itself, and every draw is the same."""

    def __init__(self, prior: Prior, energies: Energies, workers: Workers) -> None:
        self.prior, self.energies, self.workers, self.level = prior, energies, workers, prior.level
        self.first_state = prior.level
        self.screen: Screen | None = None

    def level_set(self, state: np.ndarray) -> np.ndarray:
        return state.reshape(self.prior.grid.shape)

    def warm_up(self) -> None:
        grid, said = self.prior.grid, self.prior.said
        terms, cell = self.energies.terms(np.ones(grid.shape, bool), grid.step.max()), grid.step.min()
        freedom = np.clip(said.distance_to_pins(grid.positions()) / (2 * cell) - 0.5, 0, 1).reshape(grid.shape)
        sides = [said.seeds, said.plane_sides(grid)]
        gradient, best, move = np.empty(self.level.size, np.float32), np.inf, 0.5 * cell
        level = self.level
        for _ in range(MOST_STEPS // REDISTANCE):
            self.workers.check()
            energy = level_energy(terms, level.ravel(), gradient) + (self.screen(level) if self.screen else 0)
            if energy < best:
                self.level, best = level, energy
            elif (move := move / 2) < 0.01 * cell:
                return
            level = self.level.copy()
            for _ in range(REDISTANCE):
                level_energy(terms, level.ravel(), gradient)
                # The blur carries the force off the curve, which extends the velocity to the cells beside it.
                force = freedom * grid.blur(gradient.reshape(grid.shape), cell)
                level -= np.float32(move / (np.abs(force).max() or 1)) * force.astype(np.float32)
                for points, signs, _ in sides:
                    level[grid.nearest(points)] = signs * np.maximum(signs * level[grid.nearest(points)], cell / 4)
            level = Shape.from_level_set(grid, level).distance.astype(np.float32)

    def draw(self, count: int) -> Samples:
        return Samples(np.tile(self.level.ravel(), (CHAINS, count, 1)), np.zeros((CHAINS, count)))
