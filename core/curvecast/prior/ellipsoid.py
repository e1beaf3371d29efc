"""The plainest body that suits the marks: what the guide falls back on far from them."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize

from curvecast.grid import thin
from curvecast.prior.statements import Statements

ROUNDNESS = 0.35
"""The prior standard deviation of the log of each half-axis about their mean."""


@dataclass(frozen=True, eq=False)
class Ellipsoid:
    """The points where `|(position - centre) @ shrink|` is 1."""

    centre: np.ndarray
    shrink: np.ndarray

    @property
    def size(self) -> float:
        """The radius of a ball as large."""
        return float(np.linalg.det(self.shrink) ** (-1 / len(self.centre)))

    @property
    def corners(self) -> np.ndarray:
        """The lowest and highest corner of its bounding box."""
        return self.centre + np.outer([-1, 1], np.linalg.norm(np.linalg.inv(self.shrink), axis=0))

    def bowl(self, positions: np.ndarray) -> np.ndarray:
        """A quadratic that is 0 on the surface, with a slope of about 1 there."""
        return self.size / 2 * ((((positions - self.centre) @ self.shrink) ** 2).sum(1) - 1)

    def distance(self, positions: np.ndarray, within: np.ndarray | float = 1.0) -> np.ndarray:
        """Nearly the signed distance. `within` weighs the axes along which it is measured, for each position."""
        scaled = (positions - self.centre) @ self.shrink
        radius = np.linalg.norm(scaled, axis=1) + 1e-9
        return (
            (radius - 1) * radius / (np.linalg.norm(scaled @ self.shrink * within, axis=1) + 1e-9 * self.shrink.max())
        )


def fit_ellipsoid(said: Statements) -> Ellipsoid:
    """Through the boundary marks, on the right side of the others, and otherwise round and no larger than needed."""
    ndim, seeds, body = said.voxels.ndim, said.seeds, said.body
    size = max(np.ptp(body, axis=0).max() / 2, 2 * said.voxels.step.min())
    inner = seeds.points[seeds.signs < 0]
    centre = inner.mean(0) if len(inner) else (body.min(0) + body.max(0)) / 2
    points = np.vstack([said.clicks.points, *(trace.points for trace in said.traces)])
    # A trace is missed within its plane. Otherwise a huge ellipsoid that only grazes the plane would suit any outline.
    planes = [np.where(trace.normals.any(0), 1, 0.3) * np.ones_like(trace.points) for trace in said.traces]
    kept = thin(points, size / 6)
    points, within = points[kept], np.vstack([np.ones_like(said.clicks.points), *planes])[kept]
    if len(points):
        size = max(size, np.linalg.norm(points - centre, axis=1).mean())
    sides = said.plane_sides(said.room.around(body, size).coarsened(size / 3))
    known, signs = np.vstack([seeds.points, sides.points]), np.r_[seeds.signs, sides.signs]
    margins = np.r_[np.full(len(seeds.signs), 0.15 * size), np.zeros(len(sides.signs))]
    upper = np.triu_indices(ndim)
    # Many points along a few curves say little more than a dozen would.
    error = 0.05 * size * np.sqrt(max(1, len(points) / 12))

    def unpack(parameters: np.ndarray) -> tuple[Ellipsoid, np.ndarray]:
        stretch = np.zeros((ndim, ndim))
        stretch[upper] = stretch.T[upper] = parameters[ndim:]
        logs, axes = np.linalg.eigh(stretch)
        return Ellipsoid(centre + size * parameters[:ndim], axes * np.exp(-logs) @ axes.T / size), stretch

    def misfit(parameters: np.ndarray) -> np.ndarray:
        ellipsoid, stretch = unpack(parameters)
        growth = np.trace(stretch) / ndim
        wrong_side = np.maximum(0, margins - signs * ellipsoid.distance(known))
        unround = (stretch - growth * np.eye(ndim)).ravel() / ROUNDNESS
        lengths = np.r_[ellipsoid.distance(points, within), wrong_side]
        return np.r_[lengths / error, unround, 2 * growth, 2 * parameters[:ndim]]

    fit = optimize.least_squares(misfit, np.zeros(ndim + len(upper[0])), method="lm", ftol=1e-4, xtol=1e-4)
    return unpack(fit.x)[0]
