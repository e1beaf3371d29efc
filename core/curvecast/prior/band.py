"""The narrow band: the cells of a grid that the boundary can reach, and the field's values there."""

from typing import Any, NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.grid import Grid
from curvecast.prior.field import Field


class Band(NamedTuple):
    """The band's cells in C order, slab by slab. A 2D grid is one slab.

    Slab n owns `cells[starts[n]:starts[n + 1]]`, which are flat indices within it. The matrices hold the cosines
    along each axis as (cells, waves); `columns_by_wave` is the transpose of `columns`.
    """

    modes: np.ndarray
    waves: np.ndarray
    slabs: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    columns_by_wave: np.ndarray
    starts: np.ndarray
    cells: np.ndarray


def make_band(field: Field, grid: Grid, chosen: np.ndarray) -> Band:
    matrices = [np.ones((1, 1))] * (3 - grid.ndim) + [field.cosines.along(*pair) for pair in enumerate(grid.axes)]
    slabs, rows, columns = (matrix.astype(np.float32) for matrix in matrices)
    by_slab = [np.flatnonzero(slab).astype(np.uint32) for slab in chosen.reshape(len(slabs), -1)]
    starts, cells = np.cumsum([0, *map(len, by_slab)]), np.concatenate(by_slab)
    return Band(field.modes, field.cosines.waves, slabs, rows, columns, columns.T.copy(), starts, cells)


@kernel
def synthesise(band: Band, coefficients: np.ndarray, values: np.ndarray) -> None:
    """Write the field at the band's cells into `values`."""
    amplitudes = np.zeros(band.slabs.shape[1] * band.rows.shape[1] * band.columns.shape[1], np.float32)
    for n, amplitude in enumerate(np.dot(coefficients[: len(band.modes)], band.modes)):
        amplitudes[band.waves[n]] = amplitude
    by_slab = np.dot(band.slabs, amplitudes.reshape((band.slabs.shape[1], -1)))
    by_slab = by_slab.reshape((-1, band.rows.shape[1], band.columns.shape[1]))
    half = np.empty((len(band.rows), band.columns.shape[1]), np.float32)
    plane = np.empty((len(band.rows), len(band.columns)), np.float32)
    flat = plane.reshape(-1)
    for slab in range(len(by_slab)):
        first, stop = band.starts[slab], band.starts[slab + 1]
        if first < stop:
            np.dot(band.rows, by_slab[slab], half)
            np.dot(half, band.columns_by_wave, plane)
            cells, out = band.cells[first:stop], values[first:stop]
            for n in range(len(cells)):
                out[n] = flat[cells[n]]


@kernel
def analyse(band: Band, values: np.ndarray) -> np.ndarray:
    """The transpose of `synthesise`: a gradient at the band's cells, as a gradient in the coefficients."""
    by_slab = np.zeros((len(band.slabs), band.rows.shape[1], band.columns.shape[1]), np.float32)
    half = np.empty((len(band.rows), band.columns.shape[1]), np.float32)
    plane = np.empty((len(band.rows), len(band.columns)), np.float32)
    flat = plane.reshape(-1)
    for slab in range(len(by_slab)):
        first, stop = band.starts[slab], band.starts[slab + 1]
        if first < stop:
            flat[:] = 0
            cells, given = band.cells[first:stop], values[first:stop]
            for n in range(len(cells)):
                flat[cells[n]] = given[n]
            np.dot(plane, band.columns, half)
            np.dot(band.rows.T, half, by_slab[slab])
    by_product = np.dot(band.slabs.T, by_slab.reshape((len(by_slab), -1))).reshape(-1)
    by_wave = np.empty(len(band.waves), np.float32)
    for n in range(len(by_wave)):
        by_wave[n] = by_product[band.waves[n]]
    return np.dot(band.modes, by_wave)


@kernel
def cover_at(depth: Any) -> Any:
    """From 1 at -1 to 0 at 1: a cubic step, so that a cell's cover has a continuous gradient."""
    return np.float32(0.5) - depth * (np.float32(0.75) - np.float32(0.25) * depth * depth)


@kernel
def cover_slope(depth: Any) -> Any:
    """The derivative of `cover_at`."""
    return np.float32(0.75) * (depth * depth - np.float32(1))
