"""The fit to the readings, and where a well would help."""

import numpy as np
import pytest

from curvecast import Gravity, Stations, sample
from curvecast.experiments.bodies import salt
from curvecast.summaries.wording import fit_words
from salt_scenes import KEEL, KEELED, MIDDLE, SEED, TOP, bounds_at, invert, plain_result, readings_of, well
from shapes import dice

READ = readings_of(KEELED).stations


def result_for(stations, contrast=-250, **physics):
    return invert([TOP, SEED], gravity=Gravity(stations, contrast, **physics))


def test_the_residual_is_the_noise():
    profile = plain_result().profile
    assert 0.7 < profile.misfit < 1.15
    assert profile.calculated + profile.residual == pytest.approx(READ.gz)
    assert ((profile.low < profile.calculated) & (profile.calculated < profile.high)).all()


def test_an_added_offset_and_trend_change_nothing():
    added, plain = 40 - 1e-3 * READ.x, plain_result()
    tilted = result_for(Stations(READ.x, READ.gz + added, READ.error))
    assert tilted.prior.scales.reach == pytest.approx(plain.prior.scales.reach)
    assert tilted.profile.regional - added == pytest.approx(plain.profile.regional, abs=0.05)
    assert dice(tilted.median(), plain.median()) > 0.97


def test_the_noise_is_estimated_when_no_error_is_stated():
    noisy = READ.gz + np.random.default_rng(1).normal(0, 0.4, len(READ.x))
    profile = result_for(Stations(READ.x, noisy)).profile
    assert profile.noise == pytest.approx(0.4, rel=0.25)
    assert "taken as its noise" in fit_words(profile)


def test_an_uncertain_contrast_widens_the_area_and_is_learned_from_a_well():
    loose = Gravity(READ, -290, contrast_error=50)
    assert np.ptp(invert([TOP, SEED], gravity=loose).size) > 1.5 * np.ptp(plain_result().size)
    low, middle, high = invert([TOP, *well(MIDDLE, base=KEEL)], gravity=loose).profile.contrast
    assert middle == pytest.approx(-250, abs=25)
    assert 0 < high - low < 60


@pytest.mark.parametrize(("contrast", "error"), [(250, 0.1), (-25, 0.1), (250, None), (-25, None)])
def test_a_wrong_contrast_cannot_be_fitted(contrast, error):
    assert "cannot be fitted" in fit_words(result_for(Stations(READ.x, READ.gz, error), contrast).profile)


def test_an_uncertain_contrast_does_not_excuse_the_wrong_sign():
    assert not result_for(Stations(READ.x, READ.gz), 250, contrast_error=60).profile.is_fitted


def test_the_bounds_are_wider_and_a_well_helps_most_where_there_are_no_stations():
    result = result_for(Stations(READ.x[:28], READ.gz[:28], 0.1))
    x, depth = result.next[0].point
    assert np.ptp(bounds_at(result, 10_550)) > 1.5 * np.ptp(bounds_at(result, 5_450))
    assert 8_000 < x < 12_000
    assert depth == pytest.approx(bounds_at(result, x)[1], abs=200)


def test_no_well_is_suggested_where_there_is_one():
    assert all(abs(place.point[0] - MIDDLE) > 300 for place in invert([TOP, *well(MIDDLE, base=KEEL)]).next)


def test_descent_under_an_uncertain_top_has_a_fit():
    phantom = salt()
    result = sample(phantom.image, phantom.marks, **phantom.choices(sampler="descent"))
    assert result.progress == 1
    assert result.profile.noise < 0.2 * np.ptp(phantom.aids.gravity.stations.gz)


def test_a_regional_trend_does_not_raise_the_least_error():
    phantom = salt()
    stations, errors = phantom.aids.gravity.stations, []
    for slope in (0, 0.01):
        gravity = Gravity(Stations(stations.x, stations.gz + slope * stations.x), -250)
        errors.append(sample(phantom.image, phantom.marks, gravity=gravity, samples=4).response.errors)
    assert errors[0] == pytest.approx(errors[1])
