"""Whether the chains have run long enough, and whether they agree."""

from typing import Literal, NamedTuple

import numpy as np

Status = Literal["settling", "settled", "chains disagree"]

ENOUGH_EFFECTIVE = 400
AGREEING_R_HAT = 1.03
HOPELESS_R_HAT = 1.3
PATIENCE = 1000
MOST_SAMPLES = 6000


class Mixing(NamedTuple):
    """The worst figures over the sizes of the whole body and of its sectors. They are None for too few draws."""

    effective_samples: float | None
    r_hat: float | None


def mixing(sector_sizes: np.ndarray) -> Mixing:
    """`sector_sizes` is (chains, draws, sectors)."""
    from arviz_stats.base import array_stats  # It takes half a second to import.

    chains, draws, _ = sector_sizes.shape
    if draws < 4:
        return Mixing(None, None)
    sizes = np.concatenate([sector_sizes.sum(-1)[None], np.moveaxis(sector_sizes, -1, 0)]).astype(float)
    spreads = sizes.std((1, 2))
    # A sector that the marks all but fix flickers by a voxel now and then, which says nothing about mixing.
    sizes = sizes[spreads > max(0.05 * spreads.max(), 0.5)]
    if not len(sizes):
        return Mixing(float(chains * draws), 1.0)
    with np.errstate(all="ignore"):
        effective = np.nan_to_num(array_stats.ess(sizes, method="mean"), nan=1.0).min()
        r_hat = np.nan_to_num(array_stats.rhat(sizes, method="split"), nan=np.inf).max()
    # Draws that alternate sides estimate a mean better than independent ones would, but not a bound.
    return Mixing(float(min(effective, chains * draws)), float(min(r_hat, 99.0)))


def status_of(mixed: Mixing, samples: int) -> Status:
    if mixed.effective_samples is None or mixed.r_hat is None:
        return "settling"
    out_of_time = samples >= MOST_SAMPLES
    if mixed.r_hat <= AGREEING_R_HAT:
        return "settled" if mixed.effective_samples >= ENOUGH_EFFECTIVE or out_of_time else "settling"
    return "chains disagree" if out_of_time or (samples >= PATIENCE and mixed.r_hat > HOPELESS_R_HAT) else "settling"
