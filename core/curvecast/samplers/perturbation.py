"""The proposal of Fan et al. (2008), and the loop of their Table 1, on one plane. Equation numbers are theirs."""

from typing import NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.energies.terms import Terms, level_energy
from curvecast.interpolating import value_at
from curvecast.samplers.curves import by_arc_length, crosses_itself, level_set_of, normals_of

SHARPEST_TURN = 0.75
"""In radians at a point. The reverse perturbation exists only while the curvature is bounded."""


class Proposal(NamedTuple):
    """`smoothing` is H, the circulant matrix of the kernel. The mean of eq. 12 is scaled by `drift`, an area."""

    smoothing: np.ndarray
    covariance: np.ndarray
    size: float
    drift: float


class Arena(NamedTuple):
    """A plane of cells whose first is at position 0, and what the marks say on it.

    `pins` (n, 2) are on the boundary, and `sides` (n, 3) are positions with their signs.
    """

    terms: Terms
    shape: tuple[int, int]
    step: np.ndarray
    width: float
    pins: np.ndarray
    sides: np.ndarray


@kernel
def mean_perturbation(curve: np.ndarray, drift: float) -> tuple[np.ndarray, np.ndarray, float]:
    """Eq. 12, with γ the mean curvature so that the curve does not shrink. Also the normals and the sharpest turn."""
    normals, turns, gap = normals_of(curve)
    return drift * (turns.mean() - turns) / gap, normals, np.abs(turns).max()


@kernel
def perturb(curve: np.ndarray, noise: np.ndarray, freedom: np.ndarray, proposal: Proposal) -> tuple[np.ndarray, float]:
    """The candidate of eqs. 10 and 23 for white noise, and the log of q(curve | candidate) / q(candidate | curve)."""
    mean, normals, turn = mean_perturbation(curve, proposal.drift)
    random = proposal.size * np.dot(proposal.smoothing, noise)
    candidate = curve.copy()
    for n in range(len(curve)):
        for axis in range(2):
            candidate[n, axis] += freedom[n] * (mean[n] + random[n]) * normals[n, axis]
    mean_back, normals_back, turn_back = mean_perturbation(candidate, proposal.drift)
    if turn_back > max(SHARPEST_TURN, turn) or crosses_itself(candidate):
        return candidate, -np.inf
    free = np.flatnonzero(freedom)
    both, covariance = np.empty((len(free), 2)), np.empty((len(free), len(free)))
    for k in range(len(free)):
        n = int(free[k])
        # Eq. 16, less the mask and the mean.
        reverse = -(mean[n] + random[n]) / (normals[n, 0] * normals_back[n, 0] + normals[n, 1] * normals_back[n, 1])
        both[k, 0], both[k, 1] = random[n] / proposal.size, (reverse - mean_back[n]) / proposal.size
        for j, m in enumerate(free):
            covariance[k, j] = proposal.covariance[n, m]
    # Eq. 18 over the unknown part alone. With no known part these are the squared norms of n and ν.
    squares = (both * np.linalg.solve(covariance, both)).sum(axis=0) if len(free) else np.zeros(2)
    return candidate, (squares[0] - squares[1]) / 2


@kernel
def freedom_of(curve: np.ndarray, pins: np.ndarray) -> np.ndarray:
    """The mask d of eq. 23: 0 along every known interval, and 1 from two points away."""
    gap, freedom = normals_of(curve)[2], np.ones(len(curve))
    for n in range(len(curve)):
        nearest = np.inf
        for pin in pins:
            nearest = min(nearest, (pin[0] - curve[n, 0]) ** 2 + (pin[1] - curve[n, 1]) ** 2)
        away = min(max((np.sqrt(nearest) / gap - 0.25) / 1.75, 0.0), 1.0)
        freedom[n] = away * away * (3 - 2 * away)
    return freedom


@kernel
def plane_energy(plane: Arena, curves: np.ndarray) -> float:
    """The terms, and a stiff spring at each mark: the points slide along the curve, and would creep off a short one."""
    level = np.empty(plane.shape, np.float32)
    level_set_of(curves, plane.step, plane.width, level)
    total = level_energy(plane.terms, level.reshape(-1), np.empty(level.size, np.float32))
    for pin in plane.pins:
        total += 0.5 * (max(abs(_at(level, pin, plane.step)) / plane.step.min() - 0.25, 0) / 0.1) ** 2
    for side in plane.sides:
        total += (
            0.5
            * (min(side[2] * _at(level, side, plane.step) - 0.3 * plane.step.min(), 0) / (0.1 * plane.step.min())) ** 2
        )
    return total


@kernel
def _at(level: np.ndarray, position: np.ndarray, step: np.ndarray) -> float:
    return value_at(level.reshape((1, *level.shape)), 0.0, position[0] / step[0], position[1] / step[1])


@kernel
def walk(plane: Arena, proposal: Proposal, curves: np.ndarray, noises: np.ndarray, uniforms: np.ndarray) -> float:
    """One step for each row of noises, on a curve chosen at random, in place. Returns the mean chance."""
    energy, chances, trial = plane_energy(plane, curves), 0.0, curves.copy()
    for n in range(len(noises)):
        k = int(uniforms[n, 0] * len(curves))
        candidate, log_ratio = perturb(curves[k], noises[n], freedom_of(curves[k], plane.pins), proposal)
        if not np.isfinite(log_ratio):
            continue
        trial[k] = by_arc_length(candidate, len(candidate))
        new_energy = plane_energy(plane, trial)
        chance = np.exp(min(energy - new_energy + log_ratio, 0.0))
        chances += chance
        if uniforms[n, 1] < chance:
            curves[k], energy = trial[k], new_energy
        else:
            trial[k] = curves[k]
    return chances / len(noises)
