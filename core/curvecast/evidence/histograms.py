"""Non-parametric likelihoods: a histogram of the intensity for each side, learned from marks or from finished cases."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage
from skimage.measure import block_reduce

from curvecast.grid import Grid
from curvecast.prior.conditioned import Prior

BINS = 96
SPAN = (-1.0, 2.0)
"""Of `standardised` intensities."""
INSIDE, OUTSIDE, JUST_INSIDE, JUST_OUTSIDE, BACKGROUND = range(5)


def usual_strip_width(size: float, voxels: Grid) -> float:
    """For a body of that radius."""
    return max(0.25 * size, 2 * voxels.step.min())


def intensity_range(values: np.ndarray) -> tuple[float, float]:
    """The intensities that stand for 0 and 1, so that histograms carry over between scans of different scales."""
    some = values.ravel()[:: max(1, values.size // 200_000) | 1].astype(float)
    some = np.r_[some[np.isfinite(some)], [] if np.isfinite(some).any() else 0]
    low, high = np.percentile(some, (2, 98))
    return float(low), float(high if high > low else low + (np.ptp(some) or 1))


def standardised(values: np.ndarray, intensities: tuple[float, float]) -> np.ndarray:
    """Each value's bin."""
    shares = ((values - intensities[0]) / (intensities[1] - intensities[0]) - SPAN[0]) / (SPAN[1] - SPAN[0])
    return np.clip(np.nan_to_num(shares) * BINS, 0, BINS - 1).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Histograms:
    """`counts` is (5, BINS): the two sides, the two halves of the strip, and the whole of the surroundings."""

    counts: np.ndarray

    @classmethod
    def of(
        cls, bins: np.ndarray, distance: np.ndarray, sureness: np.ndarray | float, size: float, width: float
    ) -> Self:
        """From voxels whose signed distance to a boundary is known, each with a weight."""
        inside, near, close = distance < 0, distance < size, np.abs(distance) < width
        parts = (inside, ~inside & near, inside & close, ~inside & close)
        return cls(
            np.array([np.bincount(bins.ravel(), w.ravel(), BINS) for w in (*(p * sureness for p in parts), 1.0 * near)])
        )

    @property
    def costs(self) -> np.ndarray:
        """Minus the log of each density, smoothed, and mixed with a little of the background so that none is 0."""
        densities = ndimage.gaussian_filter1d(self.counts, 1.0, axis=1) + 1e-9
        densities /= densities.sum(1, keepdims=True)
        return -np.log(0.97 * densities + 0.03 * densities[BACKGROUND] + 0.01 / BINS)


def histogram_costs(prior: Prior, values: np.ndarray, learned: Histograms | None, width: float) -> np.ndarray:
    """(3, *shape) on the prior's grid: the inside less the outside, and each half of the strip less the background."""
    box, size = prior.box, max(prior.guide.size, 2 * prior.box.step.min())
    bins, distance = standardised(prior.crop(values), intensity_range(values)), prior.grid.resample(prior.level, box)
    if learned is None:
        # Far from the marks the guide may be on the wrong side, so the voxels close to it count for less there.
        doubt = prior.grid.resample(prior.reach, box) + box.step.min() / 2
        learned = Histograms.of(bins, distance, np.tanh(np.abs(distance) / doubt) ** 2, size, width)
    table = learned.costs
    ratios = np.array([table[INSIDE] - table[OUTSIDE], *(table[[JUST_INSIDE, JUST_OUTSIDE]] - table[BACKGROUND])])
    weight = 1 / _voxels_that_count_once(ratios[0][bins], distance, size, prior)
    return np.array([box.pool(weight * ratio[bins], prior.grid) for ratio in ratios])


def _voxels_that_count_once(costs: np.ndarray, distance: np.ndarray, size: float, prior: Prior) -> float:
    """How much more the costs vary from patch to patch than independent voxels would: real texture is not white."""
    residuals, near = np.zeros(costs.shape), distance < size / 2
    for side in (distance < 0, near & (distance >= 0)):
        residuals[side] = costs[side] - costs[side].sum() / max(1, side.sum())
    sums, squares = block_reduce(residuals, prior.patch), block_reduce(residuals**2, prior.patch)
    # The median, since where the guide is wrong a whole patch is off.
    ratios = sums[squares > 0] ** 2 / squares[squares > 0]
    return max(1.0, float(np.median(ratios)) / 0.455) if len(ratios) else 1.0
