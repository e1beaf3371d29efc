"""How far and how smoothly the boundary may stray from the guide. Every length follows from the case."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from curvecast.grid import thin_to
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements

# Each by the number of axes.
LENGTH = {2: 1.3, 3: 0.8}
"""The correlation length, in radii of the body."""
REACH = {2: 0.28, 3: 0.32}
"""Far from any mark, in correlation lengths."""
HALF_WAVES = {2: 8, 3: 4}
"""Of the finest wave, in a correlation length."""
ROUGHNESS = {2: 0.03, 3: 0.09}
"""Of the expert's hand, in correlation lengths."""
VOXEL_ROUGHNESS = 0.45
"""And in voxels."""
ROUGH_LENGTH = 0.25
"""The hand's correlation length, as a share of the field's."""
WITHIN_SLICE = 3
"""Thick slices are drawn one by one, so the hand is steadier within each by this factor, and less so between them."""
MASK_ERROR = 0.11
"""In radii: how far another tool's boundary is taken to be off, until marks show it."""


@dataclass(frozen=True, eq=False)
class Scales:
    """In physical units: the reach far from any mark, its correlation length, the shortest half-wave, and the
    standard deviation of the expert's hand with its correlation length along each axis."""

    reach: float
    length: float
    finest: float
    roughness: float
    rough_lengths: np.ndarray

    @classmethod
    def of(cls, said: Statements, guide: Shape, looseness: float, has_hand: bool) -> Self:
        ndim, step = guide.grid.ndim, said.voxels.step
        length = LENGTH[ndim] * guide.size
        if ndim == 2:
            # A long, closely picked boundary has detail on the scale of the picks, not of the whole body.
            widest_gap = said.distance_to_pins(guide.surface).max()
            length = min(length, max(2 * widest_gap, length / 4))
        length = max(length, 3 * step.min())
        doubt = _irregularity(guide) if ndim == 3 else 1.0
        # The least tolerance, so that one more vague mark cannot widen the bounds everywhere.
        reach = max(doubt * looseness * REACH[ndim] * length, min(said.pins.tolerances, default=0))
        roughness = (
            doubt * np.sqrt(looseness) * np.hypot(ROUGHNESS[ndim] * length, VOXEL_ROUGHNESS * step.prod() ** (1 / ndim))
        )
        rough_lengths = np.full(ndim, ROUGH_LENGTH * length)
        if (across := said.voxels.thick_axis) is not None:
            rough_lengths *= np.where(np.arange(ndim) == across, 0.5, WITHIN_SLICE)
        return cls(reach, length, length / HALF_WAVES[ndim], has_hand * roughness, rough_lengths)


def looseness_of_mask(said: Statements, mask: Shape) -> float:
    """A mask is as far off where there are no marks as it is where there are."""
    pins, ndim = said.pins.points, mask.grid.ndim
    misses = mask.at(pins[thin_to(pins, mask.size / 2, 100)]) / mask.size
    error = np.sqrt((misses @ misses + 3 * MASK_ERROR**2) / (len(misses) + 3))
    return float(np.clip(1.3 * error / (REACH[ndim] * LENGTH[ndim]), 0.1, 1.5))


def _irregularity(guide: Shape) -> float:
    """About 1 for a plump body. The thinner and longer it is, the more of it the marks can have missed."""
    slenderness = guide.size / max(-guide.distance.min(), guide.grid.step.min())
    least, *_, most = np.linalg.eigvalsh(np.cov(guide.surface.T, bias=True)) + guide.grid.step.min() ** 2
    return float((np.clip(slenderness, 1, 3) / 1.3) ** 0.3 * (min(np.sqrt(most / least), 5) / 1.35) ** 0.35)
