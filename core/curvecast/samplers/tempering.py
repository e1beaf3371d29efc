"""Chains that cross between separate answers, and that can take an energy with no gradient.

Each chain is a ladder of replicas, with the energy scaled down from rung to rung, that swap their states. A replica
moves by Hamiltonian transitions and, if the body may be anywhere, by changes of its pose. A gradient-free energy has
its own Metropolis test after that of the rest, which keeps detailed balance since each move does for the rest.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from curvecast.energies.total import Target, energy
from curvecast.samplers.chains import WANTED_CHANCE, Chains, Samples
from curvecast.samplers.hamiltonian import advance, throw
from curvecast.samplers.pose import Poses
from curvecast.samplers.screening import Screen, chance_of

MOST_RUNGS = 12
RUNG_RATIO = 1.5
WARM_UP_ROUNDS, SWEEPS_A_ROUND = 24, 8
STEP, SCREEN, POSE = range(3)
WANTED = np.array([WANTED_CHANCE, 0.35, 0.3])
"""The chances of passing each test that warm-up aims at."""


@dataclass(frozen=True, eq=False)
class Replica:
    coefficients: np.ndarray
    pose: np.ndarray
    target: Target
    smooth: float
    """The energy that has a gradient."""
    screened: float
    """And the one that has none."""

    @property
    def state(self) -> np.ndarray:
        return np.r_[self.coefficients, self.pose].astype(np.float32)

    @property
    def energy(self) -> float:
        return self.smooth + self.screened


class Ladders:
    """`plain` lends its streams, workers, target and first tuning. Without `is_tempered` a ladder has one rung."""

    def __init__(self, plain: Chains, is_tempered: bool, poses: Poses | None, screen: Screen | None) -> None:
        self.plain, self.is_tempered, self.poses, self.screen = plain, is_tempered, poses, screen
        self.heats, self.sweeps = np.ones(1), 1
        self.ladders: list[list[Replica]] = []
        self.sizes = np.ones((1, 3))
        """For each rung: the leap, the trajectory's duration, and the change of pose in radii."""
        self.jumps = np.zeros((0, 0))
        """Changes of pose, each with its opposite, between the far-apart places where warm-up saw the body."""

    def warm_up(self) -> None:
        plain = self.plain
        plain.warm_up()
        self.heats = self._heats() if self.is_tempered else np.ones(1)
        self.sizes = np.tile([plain.tuning.step, plain.tuning.duration, 0.1], (len(self.heats), 1))
        self.ladders = [[self._start(chain) for _ in self.heats] for chain in range(len(plain.streams))]
        rounds, seen = WARM_UP_ROUNDS * (3 if self.screen else 1), []
        for round_ in range(rounds):
            # Cooling lets the dispersed starts find their way down into the modes.
            cooling = self.heats[-1] ** max(0, 1 - 3 * round_ / rounds)
            run = partial(self._run, sweeps=SWEEPS_A_ROUND, cooling=cooling)
            chances = np.mean(list(plain.workers.run(run, range(len(self.ladders)))), axis=0)
            self.sizes *= np.exp(2 * (chances - WANTED) / (1 + 4 * round_ / rounds))
            self.sizes = self.sizes.clip(1e-4, [plain.tuning.duration, plain.tuning.duration, 1])
            if self.poses and 3 * round_ > rounds and round_ % 2:
                seen += [self.poses.sighting(ladder[0].state) for ladder in self.ladders]
                self.jumps = self.poses.jumps_between(np.array(seen))
        # Short trajectories make a random walk, of which every step need not be kept.
        self.sweeps = int(np.clip(1 / self.sizes[0, SCREEN] ** 2, 1, 12))

    def draw(self, count: int) -> Samples:
        def run(chain: int) -> list[Replica]:
            kept = []
            for _ in range(count):
                self._run(chain, self.sweeps)
                kept.append(self.ladders[chain][0])
            return kept

        replicas = list(self.plain.workers.run(run, range(len(self.ladders))))
        states, energies = (
            np.array([[getattr(r, name) for r in row] for row in replicas]) for name in ("state", "energy")
        )
        return Samples(self.plain.in_prior(states), energies)

    def _heats(self) -> np.ndarray:
        """Down to where the prior's own draws are only a few units of energy above the posterior's."""
        plain, rng = self.plain, self.plain.streams[0]
        found = np.mean([energy(plain.target, state)[0] for state in plain.states])
        drawn = [
            energy(
                self.poses.target(self.poses.anywhere(rng)) if self.poses else plain.target,
                state,
            )[0]
            for state in rng.standard_normal((24, len(plain.variances)), np.float32)
        ]
        least = np.clip(3 / max(np.median(drawn) - found, 1e-9), 1e-4, 0.2)
        return np.geomspace(1, least, min(MOST_RUNGS, 1 + int(np.ceil(-np.log(least) / np.log(RUNG_RATIO)))))

    def _start(self, chain: int) -> Replica:
        """Anywhere, if the body may be. A start that the screen rules out gives way to the guide itself."""
        state, rng = self.plain.states[chain], self.plain.streams[chain]
        pose = self.poses.anywhere(rng) * (rng.random() < 0.7) if self.poses else np.zeros(0)
        replica = self._screened(self._placed(state, pose))
        return replica if np.isfinite(replica.energy) else self._screened(self._placed(0 * state, 0 * pose))

    def _placed(self, coefficients: np.ndarray, pose: np.ndarray) -> Replica:
        target = self.poses.target(pose) if self.poses else self.plain.target
        return Replica(coefficients, pose, target, energy(target, coefficients)[0], 0.0)

    def _screened(self, replica: Replica) -> Replica:
        return replace(replica, screened=self.screen(self.plain.in_prior(replica.state))) if self.screen else replica

    def _run(self, chain: int, sweeps: int, cooling: float = 1.0) -> np.ndarray:
        """Returns each rung's mean chance of passing each test."""
        ladder, rng, heats = self.ladders[chain], self.plain.streams[chain], np.minimum(self.heats, cooling)
        chances = np.zeros((len(ladder), 3))
        for _ in range(sweeps):
            self.plain.workers.check()
            for rung, heat in enumerate(heats):
                ladder[rung], chances_now = self._move(ladder[rung], heat, self.sizes[rung], rng)
                chances[rung] += chances_now
            for rung in [*range(0, len(ladder) - 1, 2), *range(1, len(ladder) - 1, 2)]:
                if rng.random() < chance_of(
                    ladder[rung + 1].energy, ladder[rung].energy, heats[rung] - heats[rung + 1]
                ):
                    ladder[rung], ladder[rung + 1] = ladder[rung + 1], ladder[rung]
        return chances / sweeps

    def _move(
        self, now: Replica, heat: float, sizes: np.ndarray, rng: np.random.Generator
    ) -> tuple[Replica, np.ndarray]:
        chances = WANTED.copy()
        step, duration = float(min(sizes[STEP], sizes[SCREEN])), float(sizes[SCREEN])
        masses = 1 + heat * (self.plain.tuning.masses - 1)
        tuning = self.plain.tuning._replace(masses=masses, step=step, duration=duration, heat=float(heat))
        draw = advance(now.target, tuning, now.coefficients, throw(rng, 1, len(now.coefficients)))
        chances[STEP] = draw.chances[0]
        if (draw.coefficients[0] != now.coefficients).any():
            now, chances[SCREEN] = self._test(
                now, replace(now, coefficients=draw.coefficients[0], smooth=draw.energies[0]), heat, rng
            )
        if self.poses:
            changes = [rng.normal(0, sizes[POSE], len(now.pose)) * self.poses.strides]
            if len(self.jumps):
                changes.append(self.jumps[rng.integers(len(self.jumps))])
            for number, pose in enumerate(changes):
                pose, chance = now.pose + pose, 0.0
                if self.poses.allows(pose):
                    new = self._placed(now.coefficients, pose)
                    if rng.random() < (chance := chance_of(new.smooth, now.smooth, heat)):
                        now, also = self._test(now, new, heat, rng)
                        chance *= also
                chances[POSE] = chances[POSE] if number else chance
        return now, chances

    def _test(self, now: Replica, new: Replica, heat: float, rng: np.random.Generator) -> tuple[Replica, float]:
        new = self._screened(new)
        chance = chance_of(new.screened, now.screened, heat)
        return new if rng.random() < chance else now, chance
