from dataclasses import replace

import numpy as np
import pytest

from curvecast import Case, Image, InputError, learn, sample
from curvecast.summaries.metrics import errors_made_and_expected
from curvecast.tracing import extreme_clicks
from shapes import comma, dice, ellipse, picture, turned


def case_of(image, truth, order=(0, 1, 2), flips=()):
    return Case.of(turned(image, order, flips), replace(image, values=truth))


@pytest.fixture(scope="module")
def model():
    """From cases of both sides, with different intensity scales and axis orders."""
    ways = [((0, 1, 2), ()), ((2, 0, 1), (1,)), ((1, 0, 2), (0, 2)), ((0, 1, 2), (2,))]
    return learn([case_of(*comma(seed, is_mirrored=seed % 2), *way) for seed, way in enumerate(ways)])


@pytest.mark.parametrize(("is_mirrored", "order"), [(False, (0, 1, 2)), (True, (0, 1, 2)), (True, (2, 1, 0))])
def test_a_model_halves_the_error_of_six_clicks_on_either_side(model, is_mirrored, order):
    case = case_of(*comma(20, is_mirrored), order)
    clicks = extreme_clicks(case.image, case.mask)
    plain, helped = (
        1 - dice(sample(case.image, clicks, model=m, samples=100).median(), case.mask) for m in (None, model)
    )
    assert helped < min(plain / 2, 0.08)


def test_a_model_narrows_the_bounds_where_its_cases_were_easy(model):
    image, truth = comma(21)
    results = [
        sample(image, extreme_clicks(image, truth), model=each) for each in (model, replace(model, looseness=(1, 1)))
    ]
    (made, expected), (_, uncalibrated) = (errors_made_and_expected(each.probability(), truth) for each in results)
    assert made < expected < uncalibrated


def test_the_two_sides_are_brought_onto_one(model):
    assert len(model.exemplars) == 4
    assert len({np.sign(each.surface[each.surface[:, 1].argmax(), 0]) for each in model.exemplars}) == 1


def test_a_model_can_be_learned_from_one_picture():
    truth = ellipse((80, 80), (40, 40), (12, 25)) | ellipse((80, 80), (30, 52), (18, 9))
    model = learn([Case.of(picture(truth), Image.from_array(truth))])
    moved = np.roll(truth, (5, -4), (0, 1))
    image = picture(moved, seed=1)
    assert dice(sample(image, extreme_clicks(image, moved), model=model).median(), moved) > 0.94


def test_a_model_of_volumes_is_refused_for_a_picture(model):
    truth = ellipse((40, 40), (20, 20), (9, 9))
    with pytest.raises(InputError, match="learned from 3D images"):
        sample(picture(truth), extreme_clicks(picture(truth), truth), model=model)


def test_a_label_on_one_slice_is_refused():
    image, truth = comma(0)
    with pytest.raises(InputError, match="3 voxels across"):
        case_of(image, truth & (np.arange(48) == 24))
