"""A body as a signed distance on a grid."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from curvecast.grid import Grid, unit


@dataclass(frozen=True, eq=False)
class Shape:
    """`distance` is negative inside. `surface` holds positions (n, ndim) on the boundary, about a cell apart."""

    grid: Grid
    distance: np.ndarray
    surface: np.ndarray

    @classmethod
    def from_level_set(cls, grid: Grid, level: np.ndarray) -> Self:
        """The shape with the same zero level. Its surface is empty if the level set keeps one sign."""
        inside = level < 0
        rim = ndimage.binary_dilation(inside) & ndimage.binary_dilation(~inside)
        signs = np.where(inside, -1.0, 1.0)
        if not rim.any():
            return cls(grid, signs * np.linalg.norm(grid.end - grid.start), np.zeros((0, grid.ndim)))
        slope = grid.gradient(level)[rim]
        near = np.minimum(np.abs(level[rim]) / np.maximum(np.linalg.norm(slope, axis=1), 1e-9), grid.step.max())
        feet = np.zeros((*grid.shape, grid.ndim))
        feet[rim] = grid.positions(rim) - (signs[rim] * near)[:, None] * unit(slope)
        nearest = ndimage.distance_transform_edt(~rim, grid.step, return_distances=False, return_indices=True)
        distance = np.linalg.norm(grid.positions().reshape(feet.shape) - feet[tuple(nearest)], axis=-1)
        distance[rim] = near
        return cls(grid, signs * distance, feet[rim])

    @classmethod
    def from_mask(cls, voxels: Grid, mask: np.ndarray) -> Self:
        """Without the staircase of its voxels. The mask must hold something."""
        cells = voxels.positions(mask)
        size = _radius(len(cells) * voxels.cell_size, voxels.ndim)
        box = voxels.around(cells, size)
        grid, inside = box.coarsened(size / (14 if voxels.ndim == 3 else 60), 400_000), mask[voxels.box_of(box)]
        cover = box.average(ndimage.gaussian_filter(inside.astype(np.float32), 0.6), grid)
        return cls.from_level_set(grid, min(0.5, cover.max() / 2) - cover)

    @cached_property
    def size(self) -> float:
        """The radius of a ball, or a disc, as large."""
        return _radius(max(1, int((self.distance < 0).sum())) * self.grid.cell_size, self.grid.ndim)

    def at(self, positions: np.ndarray) -> np.ndarray:
        """The signed distance, which goes on growing beyond the grid where the body does not reach its edge."""
        values = self.grid.look_up(self.distance, positions)
        beyond = np.linalg.norm(positions - np.clip(positions, self.grid.start, self.grid.end), axis=-1)
        return values + beyond * (values > 0)

    def normals(self, positions: np.ndarray) -> np.ndarray:
        """Outward unit normals of the level surfaces at positions (n, ndim)."""
        return unit(np.stack([self.grid.look_up(part, positions) for part in self._slopes], -1))

    @cached_property
    def _slopes(self) -> np.ndarray:
        return np.moveaxis(self.grid.gradient(self.grid.blur(self.distance, self.grid.step.min())), -1, 0).copy()


def _radius(content: float, ndim: int) -> float:
    return float((content / (np.pi if ndim == 2 else 4 / 3 * np.pi)) ** (1 / ndim))
