"""The principal modes of variation of the samples' signed distance functions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from curvecast.grid import Grid
from curvecast.prior.shape import Shape
from curvecast.summaries.result import Result

SAMPLES = {2: 160, 3: 64}
"""By the number of axes."""
MOST_MODES = 5


@dataclass(frozen=True, eq=False)
class Modes:
    """`deviations` is (modes, *grid.shape): each mode at one standard deviation. `shares` are of the whole variance."""

    result: Result
    grid: Grid
    mean: np.ndarray
    deviations: np.ndarray
    shares: np.ndarray

    def level_set(self, mode: int, amount: float) -> np.ndarray:
        """The mean plus `amount` standard deviations of a mode, counted from 0, within the result's `box`."""
        return self.result.in_box(
            self.grid.resample(self.mean + amount * self.deviations[mode], self.result.voxels.grid)
        )

    def mask(self, mode: int, amount: float) -> np.ndarray:
        """That level set's region, on the image's grid."""
        return self.result.on_image(self.level_set(mode, amount) < 0)


def modes_of(result: Result, check: Callable[[], None] = lambda: None) -> Modes:
    """Only the cells that the boundary comes near have a say. `check` may raise to cancel."""
    cells, states, rows = result.prior.grid, np.concatenate(result.states), []
    grid = cells.coarsened(cells.step.min(), 20_000)
    for number in result.spread_over(SAMPLES[grid.ndim] if result.varies else 1):
        check()
        rows.append(
            Shape.from_level_set(grid, cells.resample(result.voxels.level_set(states[number]), grid)).distance.ravel()
        )
    mean = np.mean(rows, axis=0)
    centred = np.array(rows) - mean
    near = centred[:, np.abs(rows).min(0) < grid.step.max()]
    squares, vectors = (each[..., ::-1][..., :MOST_MODES] for each in np.linalg.eigh(near @ near.T))
    moving = squares > 1e-9 * grid.step.min() ** 2
    deviations = vectors[:, moving].T @ centred / np.sqrt(len(rows))
    return Modes(
        result,
        grid,
        mean.reshape(grid.shape),
        deviations.reshape(-1, *grid.shape),
        squares[moving] / ((near**2).sum() or 1),
    )
