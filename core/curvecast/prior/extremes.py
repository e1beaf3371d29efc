"""The body that a click at each of its extremes implies.

At an extreme the boundary is square to the axis. An ellipsoid's extremes give its tilt and its elongation, and an
organ's are its most pointed places, so between them it is leaner than the ellipsoid.
"""

from collections.abc import Callable

import numpy as np

from curvecast.prior.kriging import Kriging
from curvecast.prior.statements import Statements

LEANNESS = 0.5
"""How much of the ellipsoid's radius the body lacks between the clicks, when they all lie on one diagonal."""
POINTEDNESS = 2.5
"""The curvature at a click, over the ellipsoid's."""


def extremes_of(said: Statements) -> np.ndarray | None:
    """The lowest and highest click along each axis, as (axis, 2, ndim), if they seem to be meant as the extremes."""
    clicks, ndim = np.vstack([said.body[:0], *(mark.points for mark in said.of_kind("boundary"))]), said.voxels.ndim
    if not 2 * ndim <= len(clicks) <= 4 * ndim or len(said.outlined) > ndim - 2:
        return None
    chosen = np.c_[clicks.argmin(0), clicks.argmax(0)]
    extent = np.ptp(clicks, axis=0)
    is_boxed = (np.ptp(said.body, axis=0) <= 1.1 * extent).all() and (extent > 1.5 * said.voxels.step).all()
    return clicks[chosen] if is_boxed and len(np.unique(chosen)) > ndim else None


def body_between(extremes: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A level set, in units of the half-extents."""
    ndim = len(extremes)
    low, high = np.diagonal(extremes, axis1=0, axis2=2)
    middle, half = (low + high) / 2, (high - low) / 2
    ends = (extremes - middle) / half
    reaches = (ends[:, 1] - ends[:, 0]) / 2
    squares, axes = np.linalg.eigh((reaches + reaches.T) / 2)
    shrink = axes / np.sqrt(np.maximum(squares, 0.08))

    def ellipsoid(points: np.ndarray) -> np.ndarray:
        return np.linalg.norm(points @ shrink, axis=1) - 1 + LEANNESS * (1 - squares[0])

    aside = 0.2
    moves = [aside * side * np.delete(np.eye(ndim), axis, 0) for axis in range(ndim) for side in (-1, 1)]
    flanks = [ends[n // 2][:, None] + move for n, move in enumerate(moves)]
    points = np.vstack([ends.reshape(-1, ndim), np.reshape(flanks, (-1, ndim))])
    is_flank = np.arange(len(points)) >= 2 * ndim
    kriging = Kriging(points, np.where(is_flank, 0.07, 0.015), 0.55)
    weights = kriging.weights(is_flank * POINTEDNESS * aside**2 / 2 - ellipsoid(points))
    return lambda at: ellipsoid((at - middle) / half) + kriging.predict(weights, (at - middle) / half)
