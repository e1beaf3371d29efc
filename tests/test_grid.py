import numpy as np
import pytest
from scipy import ndimage

from curvecast.grid import Grid


@pytest.mark.parametrize("shape", [(5, 7), (4, 5, 6), (2, 2, 2)])
@pytest.mark.parametrize("unit", [1, 1 + 2j])
def test_looking_up_agrees_with_scipy_within_the_grid_and_beyond(shape, unit):
    rng = np.random.default_rng(0)
    grid, values = Grid(rng.normal(size=len(shape)), rng.uniform(0.5, 2, len(shape)), shape), unit * rng.random(shape)
    positions = rng.uniform(grid.start - 2, grid.end + 2, (3, 50, len(shape)))
    wanted = ndimage.map_coordinates(values, np.moveaxis(grid.indices(positions), -1, 0), order=1, mode="nearest")
    assert grid.look_up(values, positions) == pytest.approx(wanted, abs=1e-6)
