"""Which free voxels each sample holds, for a batch of samples at once.

The samples lie side by side in the processor's vectors, and each voxel is visited once for all of them. So the cost
follows the free voxels, and not the box round them.
"""

from typing import NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.prior.band import Band
from curvecast.prior.voxels import Skin, Voxels

BATCH = 64
SECTORS = 8


class Batch(NamedTuple):
    """The samples are on the last axis."""

    amplitudes: np.ndarray
    """(waves across the slabs, waves along the rows × waves along the columns × samples)"""
    tops: np.ndarray
    """(columns, samples): how far each moves an uncertain top."""


def batch_of(voxels: Voxels, states: np.ndarray) -> Batch:
    band, modes = voxels.band, voxels.skin.modes
    amplitudes = np.zeros((band.slabs.shape[1] * band.rows.shape[1] * band.columns.shape[1], len(states)), np.float32)
    amplitudes[band.waves] = band.modes.T @ states.T[: len(band.modes)]
    return Batch(amplitudes.reshape(band.slabs.shape[1], -1), modes.T @ states.T[states.shape[1] - len(modes) :])


@kernel
def sector_of(slab: float, row: float, column: float, is_flat: bool) -> int:
    """Which eighth round the middle an offset from it is in, so that mixing is judged on every side of the body."""
    return 4 * ((abs(row) - abs(column) if is_flat else slab) > 0) + 2 * (row > 0) + (column > 0)


@kernel
def count_batch(
    band: Band,
    skin: Skin,
    thresholds: np.ndarray,
    batch: Batch,
    middle: np.ndarray,
    slabs: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """Adds to the counts of the free voxels of some slabs. Returns how many of them (sectors, samples) are held."""
    (width, waves), samples = band.columns.shape, batch.tops.shape[1]
    sizes, values = np.zeros((SECTORS, samples), np.int32), np.empty((width, samples), np.float32)
    by_row = np.empty((len(band.rows), waves * samples), np.float32)
    lines, skinned = by_row.reshape((-1, waves, samples)), 0
    for slab in slabs:
        first, stop = band.starts[slab], band.starts[slab + 1]
        if first < stop:
            np.dot(band.rows, np.dot(band.slabs[slab], batch.amplitudes).reshape((band.rows.shape[1], -1)), by_row)
        while first < stop:
            # A run of free voxels along a row.
            (row, start), length = divmod(np.int64(band.cells[first]), width), 1
            while (
                first + length < stop
                and start + length < width
                and band.cells[first + length] == band.cells[first] + length
            ):
                length += 1
            np.dot(band.columns[start : start + length], lines[row], values[:length])
            while skinned < len(skin.voxels) and skin.voxels[skinned] < first + length:
                n = skin.voxels[skinned] - first
                for sample in range(samples):
                    if skin.depths[skinned] <= batch.tops[start + n, sample]:
                        values[n, sample] = np.inf
                skinned += 1
            for n in range(length):
                sector = sector_of(slab - middle[0], row - middle[1], start + n - middle[2], len(band.slabs) == 1)
                threshold, total = thresholds[first + n], np.int32(0)
                for sample in range(samples):
                    is_held = np.int32(values[n, sample] < threshold)
                    sizes[sector, sample] += is_held
                    total = np.int32(total + is_held)
                counts[first + n] += total
            first += length
    return sizes
