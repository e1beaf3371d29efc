"""Regular grids in the sampler's frame.

A *position* is an array index times the spacing: array order, physical units, and 0 at the first voxel's centre.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from curvecast.image import are_within

Box = tuple[slice, ...]


@dataclass(frozen=True, eq=False)
class Grid:
    """Cell centres at `start + index * step`."""

    start: np.ndarray
    step: np.ndarray
    shape: tuple[int, ...]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def end(self) -> np.ndarray:
        return self.start + self.step * np.subtract(self.shape, 1)

    @property
    def cell_size(self) -> float:
        """The volume of a cell, or its area in 2D."""
        return float(self.step.prod())

    @property
    def thick_axis(self) -> int | None:
        """The axis across a volume's slices, if they are thick."""
        return int(self.step.argmax()) if self.ndim == 3 and self.step.max() > 1.5 * np.median(self.step) else None

    @property
    def axes(self) -> list[np.ndarray]:
        return [start + step * np.arange(n) for start, step, n in zip(self.start, self.step, self.shape, strict=True)]

    def positions(self, chosen: np.ndarray | None = None) -> np.ndarray:
        """The centres (n, ndim) of the cells in a mask, or of all cells, in C order."""
        indices = np.indices(self.shape).reshape(self.ndim, -1).T if chosen is None else np.argwhere(chosen)
        return self.start + indices * self.step

    def indices(self, positions: np.ndarray) -> np.ndarray:
        return (positions - self.start) / self.step

    def holds(self, positions: np.ndarray) -> np.ndarray:
        """Which positions lie in one of the cells."""
        return are_within(self.indices(positions), self.shape)

    def nearest(self, positions: np.ndarray) -> tuple[np.ndarray, ...]:
        """The index of the cell nearest to each position, ready for indexing an array."""
        return tuple(np.clip(np.rint(self.indices(positions)), 0, np.subtract(self.shape, 1)).astype(int).T)

    def look_up(self, values: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Values on this grid, interpolated linearly at positions (..., ndim)."""
        from curvecast.interpolating import values_at  # The window has grids before it has numba.

        if np.iscomplexobj(values):
            return self.look_up(values.real, positions) + 1j * self.look_up(values.imag, positions)
        slabs = np.require(values, np.float32, ["C", "W"]).reshape(-1, *values.shape[-2:])
        start, step, flat = (
            np.require(each, float, ["C", "W"]) for each in (self.start, self.step, positions.reshape(-1, self.ndim))
        )
        return (
            values_at(slabs, start, step, flat).reshape(positions.shape[:-1]).astype(np.result_type(values, np.float32))
        )

    def around(self, positions: np.ndarray, margin: float | np.ndarray) -> Self:
        """The part of this grid that covers the positions and a margin, with two cells an axis at least."""
        last = np.subtract(self.shape, 1)
        low = np.clip(np.floor(self.indices(positions.min(0) - margin)), 0, last - 1)
        high = np.clip(np.ceil(self.indices(positions.max(0) + margin)), low + 1, last)
        return type(self)(self.start + low * self.step, self.step, tuple((high - low + 1).astype(int).tolist()))

    def box_of(self, part: "Grid") -> Box:
        """Where a part of this grid lies in its arrays."""
        first = np.rint(self.indices(part.start)).astype(int).tolist()
        return tuple(slice(low, low + count) for low, count in zip(first, part.shape, strict=True))

    def coarsened(self, step: float | np.ndarray, most: float = np.inf) -> Self:
        """The same extent in at most `most` cells of about `step`. Axes that are already as coarse stay as they are."""
        extent = self.end - self.start
        gaps = np.clip(np.rint(extent / step), 1, np.subtract(self.shape, 1))
        if (gaps + 1).prod() > most:
            return self.coarsened(1.1 * step, most)
        return type(self)(self.start, extent / gaps, tuple((gaps + 1).astype(int).tolist()))

    def resample(self, values: np.ndarray, target: "Grid") -> np.ndarray:
        """Values on this grid, interpolated linearly onto another."""
        return _along_axes(values, self._hats(target))

    def pool(self, values: np.ndarray, coarse: "Grid") -> np.ndarray:
        """Each value shared among the nearest cells of a coarser grid, so that the total is kept."""
        return _along_axes(values, [hat.T for hat in coarse._hats(self)])

    def average(self, values: np.ndarray, coarse: "Grid") -> np.ndarray:
        """The mean of the values that `pool` gives each cell of a coarser grid."""
        return _along_axes(values, [(hat / hat.sum(0)).T for hat in coarse._hats(self)])

    def blur(self, values: np.ndarray, width: float) -> np.ndarray:
        """A Gaussian blur whose standard deviation is in physical units."""
        return ndimage.gaussian_filter(values, width / self.step, mode="nearest", truncate=3)

    def gradient(self, values: np.ndarray) -> np.ndarray:
        """(*shape, ndim), per physical unit."""
        return np.stack(np.gradient(values, *self.step), -1)

    def _hats(self, target: "Grid") -> list[np.ndarray]:
        return [
            np.maximum(0, 1 - np.abs(np.clip(to, own[0], own[-1])[:, None] - own) / step).astype(np.float32)
            for own, to, step in zip(self.axes, target.axes, self.step, strict=True)
        ]


def _along_axes(values: np.ndarray, matrices: list[np.ndarray]) -> np.ndarray:
    values = np.asarray(values, np.float32)
    for matrix in matrices:
        values = np.tensordot(values, matrix, (0, 1))
    return values


def thin(positions: np.ndarray, gap: float) -> np.ndarray:
    """The indices of one position from each cube of side `gap`: the first in it."""
    cubes = np.floor((positions - positions.min(0, initial=np.inf)) / gap).astype(np.int64)
    keys = np.ravel_multi_index(tuple(cubes.T), cubes.max(0, initial=0) + 1)
    return np.sort(np.unique(keys, return_index=True)[1])


def thin_to(positions: np.ndarray, gap: float, most: int) -> np.ndarray:
    """`thin`, with the gap widened until at most `most` positions are left."""
    while len(kept := thin(positions, gap)) > most:
        gap *= max(1.1, (len(kept) / most) ** 0.5)
    return kept


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors (..., ndim) scaled to length 1. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
