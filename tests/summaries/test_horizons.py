import numpy as np
import pytest

from curvecast import Image, horizons_of, sample
from shapes import arc, mark


@pytest.mark.parametrize(("origin", "down", "ends"), [(0, 1, (20, 60)), (98, -1, (60, 20))])
def test_horizons_are_in_physical_space_whichever_way_the_rows_run(origin, down, ends):
    image = Image(np.zeros((50, 60)), (2, 2), (0, origin), (1, 0, 0, down))
    found = horizons_of(sample(image, [mark("outline", arc((60, 40), 20.2))], samples=8))
    middle = found.traces[:, 0] == 30
    assert (found.top[middle, 1][0], found.base[middle, 1][0]) == pytest.approx(ends, abs=1)
