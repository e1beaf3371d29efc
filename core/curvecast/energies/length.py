"""The curve-length prior: a weight times the boundary's length, or its area in 3D, as the cover's total variation."""

from typing import NamedTuple

import numpy as np

from curvecast.compiling import kernel
from curvecast.grid import Grid

SOFTNESS = 0.02
"""Rounds off the gradient's norm at zero, in cover per cell."""


class Length(NamedTuple):
    """`neighbours` is (cells, axes, 2), as places in the band. A cell stands in for a neighbour that the band lacks."""

    neighbours: np.ndarray
    per_step: np.ndarray
    weight: float


def neighbours_of(chosen: np.ndarray) -> np.ndarray:
    """The table of `Length`, for the cells of a mask in C order."""
    cells = np.argwhere(chosen)
    places = np.full(np.add(chosen.shape, 2), -1, np.int32)
    places[tuple((cells + 1).T)] = np.arange(len(cells))
    moves = np.eye(chosen.ndim, dtype=int)[:, None] * np.array([-1, 1])[:, None]
    neighbours = places[tuple(np.moveaxis(cells[:, None, None] + 1 + moves, -1, 0))]
    return np.ascontiguousarray(
        np.where(neighbours < 0, np.arange(len(cells), dtype=np.int32)[:, None, None], neighbours)
    )


def make_lengths(grid: Grid, neighbours: np.ndarray, weight: float, slice_axis: int | None) -> tuple[Length, Length]:
    """The length within slices, and the symmetric area difference between them. With no slices, the first is all."""
    within = [axis for axis in range(grid.ndim) if axis != slice_axis]
    across = [] if slice_axis is None else [slice_axis]
    onward = neighbours[: len(neighbours) * len(across), across].copy()
    onward[..., 0] = np.arange(len(onward))[:, None]
    return (
        Length(np.ascontiguousarray(neighbours[:, within]), 0.5 / grid.step[within], float(weight * grid.cell_size)),
        Length(onward, 1 / grid.step[across], float(weight * grid.cell_size)),
    )


@kernel
def length_energy(term: Length, cover: np.ndarray, pull: np.ndarray) -> float:
    """Returns the energy, and adds its gradient in `cover` to `pull`."""
    energy, soft = 0.0, 0.0
    for per_step in term.per_step:
        soft = max(soft, SOFTNESS * per_step)
    for cell in range(len(term.neighbours)):
        squares = 0.0
        for axis, per_step in enumerate(term.per_step):
            squares += ((cover[term.neighbours[cell, axis, 1]] - cover[term.neighbours[cell, axis, 0]]) * per_step) ** 2
        if squares > 0:
            norm = np.sqrt(squares + soft**2)
            energy += norm - soft
            for axis, per_step in enumerate(term.per_step):
                before, after = term.neighbours[cell, axis, 0], term.neighbours[cell, axis, 1]
                force = term.weight * (cover[after] - cover[before]) * per_step**2 / norm
                pull[after] += force
                pull[before] -= force
    return term.weight * energy
