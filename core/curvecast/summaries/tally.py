"""What is remembered of the samples. It takes the same memory however many there are."""

from typing import NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.prior.band import Band
from curvecast.prior.rendering import Rendering
from curvecast.prior.voxels import Skin, Voxels, free_values
from curvecast.samplers.chains import CHAINS, Workers

SECTORS = 8
MOST_TRACED = 2048
"""Draws of a chain whose sizes and states are kept. Beyond that they are thinned evenly."""
STRETCH = 16


class Trace(NamedTuple):
    """Each is (chains, draws, ...)."""

    sector_sizes: np.ndarray
    energies: np.ndarray
    states: np.ndarray


class Tally:
    """Counts of how often each free voxel was inside, and a trace."""

    def __init__(self, voxels: Voxels | Rendering) -> None:
        self.voxels = voxels
        self.draws = 0
        self._sectors = _sectors(voxels)
        self.counts = np.zeros((CHAINS, len(self._sectors)), np.uint32)
        self.trace = Trace(*[np.zeros(0)] * 3)
        self._stride = 1

    def add(self, states: np.ndarray, energies: np.ndarray, workers: Workers) -> None:
        count, voxels = energies.shape[1], self.voxels
        sizes = np.zeros((CHAINS, count, SECTORS), np.int64)

        def count_chain(chain: int) -> None:
            for first in range(0, count, STRETCH):
                workers.check()
                part = chain, slice(first, first + STRETCH)
                if isinstance(voxels, Voxels):
                    free = voxels.band, voxels.skin, voxels.thresholds, self._sectors
                    _count(*free, states[part], self.counts[chain], sizes[part])
                    continue
                for state, size in zip(states[part], sizes[part], strict=True):
                    inside = voxels.mask(state)[voxels.free]
                    self.counts[chain] += inside
                    size[:] = np.bincount(self._sectors[inside], minlength=SECTORS)

        list(workers.run(count_chain, range(CHAINS)))
        kept = (self.draws + np.arange(count)) % self._stride == 0
        trace = [new[:, kept] for new in (sizes, energies, states)]
        if self.draws:
            trace = [np.concatenate(pair, axis=1) for pair in zip(self.trace, trace, strict=True)]
        self.draws += count
        while trace[0].shape[1] > MOST_TRACED:
            trace, self._stride = [part[:, ::2].copy() for part in trace], 2 * self._stride
        self.trace = Trace(*trace)

    def histogram(self) -> np.ndarray:
        """The share of the samples that hold each voxel of the box."""
        image = self.voxels.fixed_inside.astype(np.float32)
        image[self.voxels.free] = self.counts.sum(0) / (CHAINS * self.draws)
        return image


def _sectors(voxels: Voxels | Rendering) -> np.ndarray:
    """Which eighth of the band each free voxel is in, so that mixing is judged on every side of the body."""
    offsets = np.argwhere(voxels.free).astype(np.float32)
    offsets -= offsets.sum(0) / max(1, len(offsets))
    if voxels.grid.ndim == 2:
        offsets = np.c_[offsets, np.abs(offsets[:, 0]) - np.abs(offsets[:, 1])]
    return ((offsets > 0) @ [1, 2, 4]).astype(np.uint8)


@kernel
def _count(
    band: Band,
    skin: Skin,
    thresholds: np.ndarray,
    sectors: np.ndarray,
    samples: np.ndarray,
    counts: np.ndarray,
    sizes: np.ndarray,
) -> None:
    values = np.empty(len(thresholds), np.float32)
    inside = np.empty(len(thresholds), np.uint8)
    for sample in range(len(samples)):
        free_values(band, skin, samples[sample], values)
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
