import numpy as np

from curvecast import Image
from curvecast.image import extremes


def test_extremes_leave_out_what_is_not_finite():
    assert extremes(Image.from_array([[np.nan, 1], [np.inf, 4]])) == (1, 4, 2.5)
    assert extremes(Image.from_array(np.full((2, 2), np.nan))) is None
    assert extremes(Image.from_array(np.eye(2, dtype=bool))) == (0, 1, 0.5)
