import numpy as np
import pytest

from curvecast import Image, compare


def band(start, stop, value=1.0):
    values = np.zeros((4, 20))
    values[:, start:stop] = value
    return Image.from_array(values, (0.5, 3))


def test_two_bands_have_exact_figures():
    found = compare(band(4, 12, 0.75), band(6, 12))
    assert found.dice == pytest.approx(2 * 6 / 14)
    assert found.symmetric_difference == 8 * 0.5 * 3
    assert found.l2 == pytest.approx((8 * 0.75**2 + 24 * 0.25**2) / 24)
    assert (found.mean_distance, found.hausdorff_distance) == (0.5, 1.0)
    assert found.surprise == 8 / (32 * 0.25)


def test_an_empty_result_has_no_distances():
    assert compare(band(0, 0), band(6, 12))[:4] == (0, 36, 1, None)


def test_what_the_reference_has_beyond_the_results_grid_is_missed():
    found = compare(Image.from_array(band(6, 12).values[:2], (0.5, 3)), band(6, 12))
    assert (found.dice, found.symmetric_difference, found.l2) == pytest.approx((2 / 3, 18, 0.5))
