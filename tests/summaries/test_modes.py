import numpy as np
import pytest

from curvecast import modes_of, sample
from shapes import all_masks, arc, mark, picture

BLANK = picture(np.zeros((90, 90)))


def test_the_first_mode_moves_the_unmarked_part_by_one_standard_deviation():
    result = sample(BLANK, [mark("stroke", arc((45, 45), 22, 50, 310))], evidence="none", keep_samples=True)
    modes = modes_of(result)
    less, more = modes.mask(0, -1), modes.mask(0, 1)
    assert not (less ^ more)[:, :40].any()
    assert abs(int(more.sum()) - int(less.sum())) / 2 == pytest.approx(all_masks(result).sum((1, 2)).std(), rel=0.25)
    assert modes.shares[0] > 0.5 and (np.diff(modes.shares) <= 0).all()


def test_samples_that_are_all_the_same_have_no_modes():
    assert len(modes_of(sample(BLANK, [mark("outline", arc((45, 45), 22))])).shares) == 0
