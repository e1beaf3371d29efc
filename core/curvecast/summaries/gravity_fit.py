"""How the samples' gravity compares with the readings."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from curvecast.summaries.result import Result

SAMPLES = 100
WORST_MISFIT = 1.5
"""In stated errors, beyond what chance allows."""
WORST_SHARE = 0.12
"""With no stated errors: of the anomaly's own spread."""
WORST_CONTRAST = 4
"""How far the fitted contrast may be from the stated one, in its stated errors."""


class Profile(NamedTuple):
    """Arrays are in mGal, over the stations in their given order. They hold the vertical component."""

    calculated: np.ndarray
    """The samples' mean, with the regional field and the contrast that fit best."""
    low: np.ndarray
    high: np.ndarray
    """Its 10th and 90th percentiles."""
    regional: np.ndarray
    residual: np.ndarray
    noise: float
    """The root mean square of the residual."""
    misfit: float | None
    """The same in units of the stated errors, if there are any."""
    contrast: tuple[float, float, float]
    """Its 10th, 50th and 90th percentiles at depth 0."""
    is_fitted: bool


def profile_of(result: Result) -> Profile:
    response = result.response
    assert response is not None
    gravity, numbers = response.attraction.gravity, result.spread_over(SAMPLES)
    states, count = np.concatenate(result.states)[numbers], len(gravity.stations.x)
    readings = response.readings(result.voxels.covers(states), result.voxels.coefficients(states))
    # The cells give the spread, and the voxels the mean.
    readings += response.attraction.of(result.histogram, result.voxels.grid) - readings.mean(0)
    weight = 1 / max(1.0, ((response.fitted(readings)[1] / response.errors) ** 2).mean())
    factors, residuals = response.fitted(readings, weight)
    residual, totals = residuals.mean(0), (response.observed - residuals)[:, :count]

    noise, misfit = _rms(residual), None if gravity.stations.error is None else _rms(residual / response.errors)
    if misfit is None:
        scatter = _rms(np.diff(residual[np.argsort(gravity.stations.x)])) / np.sqrt(2)
        is_fitted = noise < max(2 * scatter, WORST_SHARE * _rms(response.whitened(response.observed) * response.errors))
    else:
        is_fitted = misfit < WORST_MISFIT + 2 / np.sqrt(count)
    is_fitted &= abs(np.median(factors) - 1) <= WORST_CONTRAST * response.spread + 1e-6
    regional = totals.mean(0) - (factors[:, None] * readings[:, :count]).mean(0)
    low, middle, high = np.percentile(gravity.contrast * factors, (10, 50, 90)).tolist()
    under, over = np.percentile(totals, (10, 90), axis=0)
    return Profile(
        totals.mean(0), under, over, regional, residual[:count], noise, misfit, (low, middle, high), bool(is_fitted)
    )


def _rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(values**2)))
