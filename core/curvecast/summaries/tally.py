"""What is remembered of the samples. It takes the same memory however many there are."""

import numpy as np

from curvecast.compiling import kernel
from curvecast.prior.band import Band, synthesise
from curvecast.prior.voxels import Voxels
from curvecast.samplers.chains import CHAINS, Workers
from curvecast.samplers.hamiltonian import Draws

SECTORS = 8
MOST_TRACED = 2048
"""Draws of a chain whose sizes and coefficients are kept. Beyond that they are thinned evenly."""
STRETCH = 16


class Tally:
    """Counts of how often each free voxel was inside, and a trace of (chains, draws, ...) arrays."""

    def __init__(self, voxels: Voxels, dimensions: int) -> None:
        self.voxels = voxels
        self.draws = 0
        self.counts = np.zeros((CHAINS, len(voxels.thresholds)), np.uint32)
        self.sector_sizes: np.ndarray = np.zeros((CHAINS, 0, SECTORS), np.int64)
        self.energies: np.ndarray = np.zeros((CHAINS, 0))
        self.coefficients: np.ndarray = np.zeros((CHAINS, 0, dimensions), np.float32)
        self._stride = 1
        self._sectors = _sectors(voxels)

    def add(self, draws: Draws, workers: Workers) -> None:
        count = draws.energies.shape[1]
        sizes = np.zeros((CHAINS, count, SECTORS), np.int64)

        def count_chain(chain: int) -> None:
            for first in range(0, count, STRETCH):
                workers.check()
                part = chain, slice(first, first + STRETCH)
                band, thresholds = self.voxels.band, self.voxels.thresholds
                _count(band, thresholds, self._sectors, draws.coefficients[part], self.counts[chain], sizes[part])

        list(workers.run(count_chain, range(CHAINS)))
        kept = (self.draws + np.arange(count)) % self._stride == 0
        self.draws += count
        trace = [
            np.concatenate([old, new[:, kept]], axis=1)
            for old, new in (
                (self.sector_sizes, sizes),
                (self.energies, draws.energies),
                (self.coefficients, draws.coefficients),
            )
        ]
        while trace[0].shape[1] > MOST_TRACED:
            trace, self._stride = [part[:, ::2].copy() for part in trace], 2 * self._stride
        self.sector_sizes, self.energies, self.coefficients = trace

    def histogram(self) -> np.ndarray:
        """The share of the samples that hold each voxel of the box."""
        image = self.voxels.fixed_inside.astype(np.float32)
        image[self.voxels.free] = self.counts.sum(0) / (CHAINS * self.draws)
        return image


def _sectors(voxels: Voxels) -> np.ndarray:
    """Which eighth of the band each free voxel is in, so that mixing is judged on every side of the body."""
    offsets = np.argwhere(voxels.free).astype(np.float32)
    offsets -= offsets.sum(0) / max(1, len(offsets))
    if voxels.grid.ndim == 2:
        offsets = np.c_[offsets, np.abs(offsets[:, 0]) - np.abs(offsets[:, 1])]
    return ((offsets > 0) @ [1, 2, 4]).astype(np.uint8)


@kernel
def _count(
    band: Band, thresholds: np.ndarray, sectors: np.ndarray, samples: np.ndarray, counts: np.ndarray, sizes: np.ndarray
) -> None:
    values = np.empty(len(thresholds), np.float32)
    inside = np.empty(len(thresholds), np.uint8)
    for sample in range(len(samples)):
        synthesise(band, samples[sample], values)
        for voxel in range(len(values)):
            inside[voxel] = values[voxel] < thresholds[voxel]
            counts[voxel] += inside[voxel]
        run, sector = 0, 0
        for voxel in range(len(values)):
            if sectors[voxel] != sector:
                sizes[sample, sector] += run
                run, sector = 0, sectors[voxel]
            run += inside[voxel]
        sizes[sample, sector] += run
