"""Hamiltonian Monte Carlo with the Gaussian prior integrated exactly, and a Metropolis test.

Between the energy's kicks each coefficient turns with its momentum, as the prior alone would turn it. So only the
energy limits the step, and with no energy one step gives an independent draw.
"""

from typing import NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.energies.total import Target, energy


class Tuning(NamedTuple):
    """A trajectory lasts about `duration`, in leaps of at most `step`. In warm-up, `heat` scales the energy."""

    masses: np.ndarray
    step: float
    duration: float
    heat: float = 1.0
    most_leaps: int = 48
    splits: tuple[int, ...] = (1, 1, 1, 1)
    """A transition splits its leaps by one of these, at random. That gets it out of unusually stiff places."""


class Draws(NamedTuple):
    """For each transition: the state after it, that state's energy and gradient, and its chance of acceptance."""

    coefficients: np.ndarray
    energies: np.ndarray
    gradients: np.ndarray
    chances: np.ndarray


class Dice(NamedTuple):
    """The randomness of some transitions: standard normal momenta, a share of the duration, and a uniform."""

    momenta: np.ndarray
    shares: np.ndarray
    uniforms: np.ndarray


def throw(rng: np.random.Generator, count: int, dimensions: int) -> Dice:
    return Dice(rng.standard_normal((count, dimensions), np.float32), rng.uniform(0.75, 1.25, count), rng.random(count))


def advance(target: Target, tuning: Tuning, start: np.ndarray, dice: Dice) -> Draws:
    """One transition for each throw of the dice, from `start`."""
    count = len(dice.uniforms)
    draws = Draws(np.empty_like(dice.momenta), np.empty(count), np.empty_like(dice.momenta), np.empty(count))
    _advance(target, tuning, start, dice, draws)
    return draws


@kernel
def _advance(target: Target, tuning: Tuning, state: np.ndarray, dice: Dice, draws: Draws) -> None:
    value, gradient = energy(target, state)
    for n in range(len(dice.uniforms)):
        position, momentum = state.copy(), dice.momenta[n].copy()
        before = _hamiltonian(tuning.heat * value, position, momentum)
        split = tuning.splits[int(1000 * dice.shares[n]) % len(tuning.splits)]
        new_value, new_gradient = _trajectory(target, tuning, dice.shares[n], split, position, momentum, gradient)
        gain = before - _hamiltonian(tuning.heat * new_value, position, momentum)
        draws.chances[n] = np.exp(min(gain, 0.0)) if np.isfinite(gain) else 0.0
        if dice.uniforms[n] < draws.chances[n]:
            state, value, gradient = position, new_value, new_gradient
        draws.energies[n] = value
        for k in range(len(state)):
            draws.coefficients[n, k], draws.gradients[n, k] = state[k], gradient[k]


@kernel
def _trajectory(
    target: Target,
    tuning: Tuning,
    share: float,
    split: int,
    position: np.ndarray,
    momentum: np.ndarray,
    gradient: np.ndarray,
) -> tuple[float, np.ndarray]:
    """Move in place. The momentum is scaled by the root of its mass, so that it is standard normal."""
    leaps = min(int(np.ceil(tuning.duration / tuning.step)), tuning.most_leaps)
    step, value = share * min(tuning.duration / leaps, tuning.step) / split, 0.0
    turns = np.empty((len(position), 3))
    for k in range(len(position)):
        angle = step / np.sqrt(tuning.masses[k])
        turns[k, 0], turns[k, 1], turns[k, 2] = np.cos(angle), np.sin(angle), tuning.heat * angle / 2
    for _ in range(leaps * split):
        for k in range(len(position)):
            kicked = momentum[k] - turns[k, 2] * gradient[k]
            momentum[k] = turns[k, 0] * kicked - turns[k, 1] * position[k]
            position[k] = turns[k, 0] * position[k] + turns[k, 1] * kicked
        value, gradient = energy(target, position)
        for k in range(len(position)):
            momentum[k] -= turns[k, 2] * gradient[k]
    return value, gradient


@kernel
def _hamiltonian(value: float, position: np.ndarray, momentum: np.ndarray) -> float:
    for k in range(len(position)):
        value += 0.5 * (np.float64(position[k]) ** 2 + np.float64(momentum[k]) ** 2)
    return value
