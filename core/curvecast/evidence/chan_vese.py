"""The Chan-Vese likelihood: one mean inside, another outside, and white Gaussian noise."""

import numpy as np
from skimage.measure import block_reduce

from curvecast.prior.conditioned import Prior
from curvecast.settings import Settings

MOST_VOXELS = 200_000
"""Those that the means are learned from."""


def chan_vese_costs(prior: Prior, values: np.ndarray, settings: Settings) -> np.ndarray:
    """The sum of ((value - inside)² - (value - outside)²) / (2 noise²) over each cell. What is not given is learned."""
    outside, inside = settings.mean_outside, settings.mean_inside
    if outside is None or inside is None:
        learned = _means(prior, values)
        outside, inside = learned[0] if outside is None else outside, learned[1] if inside is None else inside
    in_box = prior.crop(values)
    noise = settings.noise or _noise(prior, in_box, outside, inside)
    return prior.box.pool((in_box - (outside + inside) / 2) * ((outside - inside) / noise**2), prior.grid)


def _means(prior: Prior, values: np.ndarray) -> tuple[float, float]:
    """Of a shell round the guide, and of its inside. The shell widens until the two differ: the guide may be small."""
    guide, voxels = prior.guide, prior.said.voxels
    size = max(guide.size, 2 * voxels.step.min())
    means = 0.0, 0.0
    for width in size * np.array([0.5, 1, 2, 4, 8]):
        region = voxels.around(guide.surface, width).coarsened(voxels.step.min(), MOST_VOXELS)
        seen, level = values[voxels.nearest(region.positions())].astype(float), guide.at(region.positions())
        level = np.maximum(level, prior.roof.level_set(region).ravel()) if prior.roof else level
        shell, core = (seen[chosen & np.isfinite(seen)] for chosen in ((level > 0) & (level < width), level <= 0))
        if shell.size and core.size:
            means = float(shell.mean()), float(core.mean())
            standard_error = np.sqrt(shell.var() / shell.size + core.var() / core.size)
            if abs(means[0] - means[1]) > 4 * standard_error + 0.02 * shell.std():
                break
    return means


def is_two_toned(prior: Prior, values: np.ndarray) -> bool:
    """Whether two means describe the image round the guide: they differ by far more than its texture varies."""
    outside, inside = _means(prior, values)
    sums, counts, white = _patch_residuals(prior, prior.crop(values), outside, inside)
    # A quartile, since marks may hold the guide against the image in places. 1.32 is that of a squared normal.
    patchy = np.quantile(sums**2 / counts, 0.75, weights=counts, method="inverted_cdf") / 1.32
    return bool((inside - outside) ** 2 > 9 * max(0, patchy - 1.5 * white) / counts.max())


def _noise(prior: Prior, in_box: np.ndarray, outside: float, inside: float) -> float:
    """The white noise that would vary as much from patch to patch: real texture is not independent between voxels."""
    sums, counts, _ = _patch_residuals(prior, in_box, outside, inside)
    # A perfectly clean image would pin the boundary more finely than the cells can place it.
    return float(max(np.sqrt(sums @ sums / counts.sum()), abs(inside - outside))) or 1.0


def _patch_residuals(
    prior: Prior, in_box: np.ndarray, outside: float, inside: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """What the means leave unexplained near the guide: its sum and voxel count by patch, and its variance by voxel."""
    level = prior.grid.resample(prior.level, prior.box)
    near = np.abs(level) <= max(prior.guide.size / 2, prior.box.step.max(), np.abs(level).min())
    residuals = (in_box - np.where(level > 0, outside, inside)) * near
    sums, counts = block_reduce(residuals, prior.patch), block_reduce(near, prior.patch)
    return sums[counts > 0], counts[counts > 0], float(np.mean(residuals[near] ** 2))
