"""A cube too large to hold, which reads the traces that it is asked for."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike

from curvecast.errors import InputError

MOST_VOXELS = 1_000_000_000
"""Of an image that is held whole."""
AT_ONCE = 2_000_000
"""The samples in the traces of one read."""


def check_holdable(size: tuple[int, ...], channels: int = 1) -> None:
    if math.prod(size) * channels > MOST_VOXELS:
        raise InputError(f"its size is {' × '.join(map(str, size))}, and the limit is {MOST_VOXELS:,} voxels")


def batches(items: np.ndarray, size: int) -> Iterator[np.ndarray]:
    return (items[first : first + size] for first in range(0, len(items), size))


@dataclass(frozen=True, eq=False, repr=False)
class LazyTraces(NDArrayOperatorsMixin):
    """Stands in for a read-only array (samples, *traces). Indexing reads a part, and arithmetic reads the whole.

    It takes whole numbers and slices, or one array of indices for each axis.
    """

    traces: np.ndarray
    """The trace at each place, or -1 where there is none and the samples are NaN."""
    samples: int
    dtype: np.dtype
    read: Callable[[np.ndarray, int, int], np.ndarray]
    """(traces, stop - start) from some traces, and the start and stop of their samples."""

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.samples, *self.traces.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __getitem__(self, key: Any) -> np.ndarray:
        down, *across = key if isinstance(key, tuple) else (key,)
        samples, traces = np.arange(self.samples)[down], self.traces[tuple(across)]
        if all(isinstance(part, slice | int | np.integer) for part in (down, *across)):
            block = self._gather(traces.ravel(), samples.reshape(-1, 1))
            return block.reshape(samples.shape + traces.shape)[()]
        if len(across) < self.traces.ndim or not all(isinstance(part, np.ndarray) for part in key):
            raise IndexError("expected whole numbers and slices, or one array for each axis")
        samples, traces = np.broadcast_arrays(samples, traces)
        return self._gather(traces.ravel(), samples.reshape(1, -1)).reshape(traces.shape)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        check_holdable(self.shape[::-1])
        return np.asarray(self[:], dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any) -> Any:
        return getattr(ufunc, method)(*(np.asarray(each) if each is self else each for each in inputs), **options)

    def astype(self, dtype: DTypeLike) -> np.ndarray:
        return np.asarray(self, dtype)

    def max(self) -> float:
        return np.asarray(self).max()

    def reshape(self, *shape: Any) -> Self | np.ndarray:
        return self if tuple(np.ravel(shape)) == self.shape else np.asarray(self).reshape(*shape)

    def ravel(self) -> "_Flat":
        return _Flat(self)

    def _gather(self, traces: np.ndarray, samples: np.ndarray) -> np.ndarray:
        """(n, traces), from samples that all the traces share, (n, 1), or from one sample of each, (1, traces)."""
        values = np.full((len(samples), len(traces)), np.nan, self.dtype)
        if not values.size:
            return values
        held = np.flatnonzero(traces >= 0)
        start, stop = int(samples.min()), int(samples.max()) + 1
        for part in batches(held[traces[held].argsort()], max(1, AT_ONCE // self.samples)):
            block = self.read(traces[part], start, stop).T
            if samples.shape[1] == 1:
                values[:, part] = block[samples[:, 0] - start]
            else:
                values[:, part] = np.take_along_axis(block, samples[:, part] - start, 0)
        return values


@dataclass(frozen=True)
class _Flat:
    whole: LazyTraces

    def __getitem__(self, key: slice) -> np.ndarray:
        return self.whole[np.unravel_index(np.arange(*key.indices(self.whole.size)), self.whole.shape)]
