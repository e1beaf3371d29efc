import numpy as np
import pytest

from curvecast.prior.band import analyse, make_band, synthesise
from shapes import lumpy_volume, prior_of


@pytest.fixture(scope="module")
def prior():
    image, _, marks = lumpy_volume()
    return prior_of(image, marks[:1])


def test_the_band_holds_the_sum_of_every_wave(prior):
    state = np.random.default_rng(0).standard_normal(len(prior.field.modes), np.float32)
    values = np.empty(prior.band.sum(), np.float32)
    synthesise(make_band(prior.field, prior.grid, prior.band), state, values)
    assert values == pytest.approx(prior.field.at(prior.grid.positions(prior.band)) @ state, abs=1e-3)


def test_analysis_is_the_transpose_of_synthesis(prior):
    values = np.random.default_rng(0).standard_normal(prior.band.sum(), np.float32)
    expected = values @ prior.field.at(prior.grid.positions(prior.band))
    found = analyse(make_band(prior.field, prior.grid, prior.band), values)
    assert found == pytest.approx(expected, abs=1e-4 * float(np.abs(expected).max()))
