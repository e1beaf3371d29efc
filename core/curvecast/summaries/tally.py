"""What is remembered of the samples. It takes the same memory however many there are."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from curvecast.prior.rendering import Rendering
from curvecast.prior.voxels import Voxels
from curvecast.summaries.counting import BATCH, SECTORS, batch_of, count_batch, sector_of
from curvecast.workers import CHAINS, Workers

MOST_TRACED = 2048
"""Draws of a chain whose sizes and states are kept. Beyond that they are thinned evenly."""


class History(NamedTuple):
    """Each is (chains, draws, ...)."""

    sector_sizes: np.ndarray
    energies: np.ndarray
    states: np.ndarray


class Tally:
    """Counts of how often each free voxel was inside, and a trace."""

    def __init__(self, voxels: Voxels | Rendering) -> None:
        self.voxels = voxels
        self.draws = 0
        self.counts = np.zeros(np.count_nonzero(voxels.free), np.uint32)
        self.trace = History(*[np.zeros(0)] * 3)
        self._stride = 1

    def add(self, states: np.ndarray, energies: np.ndarray, workers: Workers) -> None:
        count, flat = energies.shape[1], np.concatenate(states)
        sizes = (self._count_batches if isinstance(self.voxels, Voxels) else self._count_masks)(flat, workers)
        kept = (self.draws + np.arange(count)) % self._stride == 0
        trace = [new[:, kept] for new in (sizes.reshape(CHAINS, count, SECTORS), energies, states)]
        if self.draws:
            trace = [np.concatenate(pair, axis=1) for pair in zip(self.trace, trace, strict=True)]
        self.draws += count
        while trace[0].shape[1] > MOST_TRACED:
            trace, self._stride = [part[:, ::2].copy() for part in trace], 2 * self._stride
        self.trace = History(*trace)

    def histogram(self) -> np.ndarray:
        """The share of the samples that hold each voxel of the box."""
        image = self.voxels.fixed_inside.astype(np.float32)
        image[self.voxels.free] = np.divide(self.counts, CHAINS * self.draws, dtype=np.float32)
        return image

    def _count_batches(self, states: np.ndarray, workers: Workers) -> np.ndarray:
        """The threads share out a volume's slabs, or a 2D image's samples."""
        voxels, middle = self.voxels, self._middle
        assert isinstance(voxels, Voxels)
        batches = [batch_of(voxels, states[first : first + BATCH]) for first in range(0, len(states), BATCH)]
        slabs, is_flat = np.arange(len(voxels.band.slabs)), voxels.grid.ndim == 2
        sizes = np.zeros((CHAINS, len(states), SECTORS), np.int64)

        def count(part: int) -> np.ndarray | None:
            counts, own = (np.zeros_like(self.counts), slabs) if is_flat else (self.counts, slabs[part::CHAINS].copy())
            for number in range(part, len(batches), CHAINS) if is_flat else range(len(batches)):
                workers.check()
                found = count_batch(voxels.band, voxels.skin, voxels.thresholds, batches[number], middle, own, counts)
                sizes[part, number * BATCH : (number + 1) * BATCH] = found.T
            return counts if is_flat else None

        for counts in list(workers.run(count, range(CHAINS))):
            if counts is not None:
                self.counts += counts
        return sizes.sum(0)

    def _count_masks(self, states: np.ndarray, workers: Workers) -> np.ndarray:
        sectors, sizes = self._sectors, np.zeros((len(states), SECTORS), np.int64)

        def count(part: int) -> np.ndarray:
            counts = np.zeros_like(self.counts)
            for number in range(part, len(states), CHAINS):
                workers.check()
                inside = self.voxels.mask(states[number])[self.voxels.free]
                counts += inside
                sizes[number] = np.bincount(sectors[inside], minlength=SECTORS)
            return counts

        self.counts += sum(workers.run(count, range(CHAINS)))
        return sizes

    @cached_property
    def _middle(self) -> np.ndarray:
        """The mean (slab, row, column) of the free voxels, from a few of a large box."""
        free = self.voxels.free.reshape(-1, *self.voxels.free.shape[-2:])
        stride = 1 + int((free.size / 200_000) ** (1 / 3))
        found = np.argwhere(free[::stride, ::stride, ::stride])
        return stride * found.sum(0) / max(1, len(found))

    @cached_property
    def _sectors(self) -> np.ndarray:
        free = self.voxels.free
        offsets = np.argwhere(free.reshape(-1, *free.shape[-2:])) - self._middle
        return sector_of.py_func(*offsets.T, free.ndim == 2)  # type: ignore[attr-defined]
