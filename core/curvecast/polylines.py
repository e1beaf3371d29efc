"""Curves on a plane of a grid: walking along them, where they cross its lines, and what they enclose."""

import numpy as np

from curvecast.grid import Grid, unit


def fill_polygons(polygons: list[np.ndarray], across: list[int], grid: Grid) -> np.ndarray:
    """Which of the grid's cells in a plane are inside, by the even-odd rule: crossings are counted along each row."""
    if not polygons:
        return np.zeros([grid.shape[axis] for axis in across], bool)
    height, width = (grid.shape[axis] for axis in across)
    crossings = np.zeros((height, width + 1), np.uint8)
    for polygon in polygons:
        corners = grid.indices(polygon)[:, across]
        rows, columns = line_crossings(np.vstack([corners, corners[:1]]), 0)[:2]
        seen = (rows >= 0) & (rows < height)
        np.add.at(crossings, (rows[seen], np.clip(np.ceil(columns[seen]), 0, width).astype(int)), 1)
    return crossings.cumsum(1, np.uint8)[:, :-1] % 2 == 1


def walk(corners: np.ndarray, across: list[int], voxels: Grid) -> tuple[np.ndarray, np.ndarray]:
    """Points half a voxel apart along a polyline, and its unit normals within the plane, all to the same hand."""
    along = lengths_along(corners)
    stops = np.linspace(0, along[-1], min(int(2 * along[-1] / voxels.step.min()), 20_000) + 2)

    def at(distances: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(distances, along, coordinate) for coordinate in corners.T])

    # The tangent spans a few voxels, so that it follows the curve and not the staircase.
    span = min(1.5 * voxels.step[across].mean(), along[-1] / 8)
    tangents = at(stops + span) - at(stops - span)
    normals = np.zeros_like(tangents)
    normals[:, across] = tangents[:, across[::-1]] * [1, -1]
    return at(stops), unit(normals)


def on_border(positions: np.ndarray, axes: list[int], voxels: Grid, within: float = 0.01) -> np.ndarray:
    """Which positions lie at or beyond the outermost voxel centres along these axes, give or take `within` voxels."""
    indices = voxels.indices(positions)
    return np.any(((indices < within) | (indices > np.subtract(voxels.shape, 1 + within)))[:, axes], axis=1)


def line_crossings(corners: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where a 2D polyline in continuous indices crosses whole values along `axis`.

    Returns those values, the other coordinate there, and whether the line was rising.
    """
    start, stop = corners[:-1], corners[1:]
    first = np.ceil(np.minimum(start[:, axis], stop[:, axis])).astype(int)
    counts = np.ceil(np.maximum(start[:, axis], stop[:, axis])).astype(int) - first
    edge = np.repeat(np.arange(len(start)), counts)
    lines = first[edge] + np.arange(len(edge)) - (counts.cumsum() - counts)[edge]
    start, move = start[edge], (stop - start)[edge]
    return lines, start[:, 1 - axis] + (lines - start[:, axis]) / move[:, axis] * move[:, 1 - axis], move[:, axis] > 0


def lengths_along(path: np.ndarray) -> np.ndarray:
    """The distance from a polyline's start to each of its corners."""
    return np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()]


def spread_evenly(path: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Vectors given at the corners of a path, at `count` evenly spaced places along it."""
    along = lengths_along(path)
    return np.column_stack([np.interp(np.linspace(0, along[-1], count), along, part) for part in values.T])
