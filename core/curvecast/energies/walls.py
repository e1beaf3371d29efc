"""Marks of known side, as walls that push the boundary: zero on the right side, and quadratic past it."""

from typing import NamedTuple, Self

import numpy as np

from curvecast.compiling import kernel
from curvecast.grid import thin_to
from curvecast.prior.conditioned import BAND_REACHES, Prior

MOST_ON_PLANES = 150
SOFTEST = 0.25
"""A wall's width, in reaches, where the image does not push against it."""


class Walls(NamedTuple):
    """Wall n is passed by `offsets[n] + rows[n] @ coefficients` of its widths; its seed is `leeways[n]` behind."""

    rows: np.ndarray
    offsets: np.ndarray
    leeways: np.ndarray

    def braced(self, coefficients: np.ndarray) -> Self:
        """Each wall moved forward by as much as it has let these samples (n, coefficients) overrun its seed."""
        passed = self.offsets + coefficients @ self.rows.T
        overrun = np.maximum(0, passed.mean(0) + 1.5 * passed.std(0) - self.leeways)
        return self._replace(offsets=self.offsets + overrun, leeways=self.leeways + overrun)


def make_walls(prior: Prior, costs: np.ndarray, is_firm: bool = False) -> Walls:
    """`costs` is the cost image on the prior's grid. The harder it can push, the stiffer the walls.

    Gravity pushes hard anywhere, so with `is_firm` no wall is wider than half a cell.
    """
    grid, seeds, planes = prior.grid, prior.said.seeds, prior.said.plane_sides(prior.grid)
    points, signs, tolerances = map(np.concatenate, zip(seeds, planes, strict=True))
    clearance = signs * prior.guide.at(points)
    reached = clearance < 0.8 * grid.look_up(prior.half_width, points) + 1e-6
    is_seed = np.arange(len(points)) < len(seeds.points)
    on_planes = np.flatnonzero(reached & ~is_seed)
    on_planes = on_planes[np.argsort(clearance[on_planes], kind="stable")]
    on_planes = on_planes[thin_to(points[on_planes], prior.field.cosines.finest, MOST_ON_PLANES)]
    clicked = np.flatnonzero(reached & is_seed)
    chosen = np.r_[clicked[thin_to(points[clicked], grid.step.min() / 2, 4 * MOST_ON_PLANES)], on_planes]

    rows = -signs[chosen, None] * prior.field.at(points[chosen])
    reach = np.maximum(np.linalg.norm(rows, axis=1), grid.step.min() / BAND_REACHES)
    patch = (2 * prior.field.cosines.finest) ** (grid.ndim - 1)
    density = grid.blur(costs, grid.step.min()) / grid.cell_size
    push = patch * np.maximum(0, -signs[chosen] * grid.look_up(density, points[chosen]))
    widths = ((SOFTEST * reach) ** -2 + 2 * push / grid.step.min()) ** -0.5
    widths = np.minimum(widths, grid.step.min() / 2 if is_firm else np.inf)
    # A seed's wall stands before it, so that what gives under pressure still leaves the seed on its side.
    is_exact = is_seed[chosen] & (tolerances[chosen] == 0)
    stand_off = is_exact * (2 * widths + push * widths**2)
    widths = np.hypot(widths, tolerances[chosen])
    offsets = (stand_off - clearance[chosen]) / widths
    leeways = np.where(is_exact, stand_off / widths, np.inf)
    return Walls(*(part.astype(np.float32) for part in (rows / widths[:, None], offsets, leeways)))


@kernel
def wall_energy(walls: Walls, coefficients: np.ndarray, gradient: np.ndarray) -> float:
    """Returns the energy, and adds its gradient in the coefficients to `gradient`."""
    energy = 0.0
    for wall in range(len(walls.offsets)):
        row, passed = walls.rows[wall], walls.offsets[wall]
        for n in range(len(row)):
            passed += row[n] * coefficients[n]
        if passed > 0:
            energy += 0.5 * passed**2
            for n in range(len(row)):
                gradient[n] += passed * row[n]
    return energy
