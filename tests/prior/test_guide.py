"""Any sensible handful of marks gives a body."""

import numpy as np
import pytest
from scipy import ndimage

from curvecast import InputError, sample
from curvecast.tracing import outlines
from shapes import arc, dice, ellipse, lumpy_volume, mark, picture, three_planes


def median(image, marks, **settings):
    return sample(image, marks, samples=100, **settings).median()


def test_one_stroke_and_an_inside_point_find_the_rest():
    truth = ellipse((120, 120), (60, 60), (30, 30))
    marks = [mark("stroke", arc((60, 60), 30, 200, 290)), mark("inside", (58, 50))]
    assert dice(median(picture(truth), marks), truth) > 0.95


def test_six_clicks_give_the_body():
    truth = ellipse((24, 60, 60), (12, 30, 30), (7.5, 14.5, 19.5))
    clicks = [(10.5, 30, 24), (49.5, 30, 24), (30, 15.5, 24), (30, 44.5, 24), (30, 30, 9), (30, 30, 39)]
    assert dice(median(picture(truth, (1, 1, 2)), [mark("boundary", point) for point in clicks]), truth) > 0.93


def test_two_pieces_stay_apart():
    shape = (30, 40, 70)
    truth = ellipse(shape, (15, 20, 18), (9, 11, 10)) | ellipse(shape, (15, 20, 50), (7, 9, 12))
    image = picture(truth)
    found = median(image, outlines(image, truth, 0, 15) + outlines(image, truth, 1, 20))
    assert ndimage.label(found)[1] == 2
    assert dice(found, truth) > 0.9


def test_a_ring_keeps_its_hole():
    z, y, x = np.ogrid[-12:13, -32:33, -32:33]
    truth = np.hypot(np.hypot(x, y) - 18, z) < 7.5
    image = picture(truth)
    found = median(image, three_planes(image, truth, (12, 32, 32)))
    assert not found[:, 29:36, 29:36].any()
    assert dice(found, truth) > 0.9


def test_a_body_may_run_off_the_image():
    truth = ellipse((30, 50, 50), (4, 25, 25), (18, 15, 17))
    image = picture(truth)
    found = median(image, three_planes(image, truth, (8, 25, 25)))
    assert dice(found[0], truth[0]) > 0.93
    assert dice(found, truth) > 0.95


def test_picks_from_side_to_side_divide_a_section():
    x = np.arange(200)
    top = 50 + 12 * np.sin(x / 30)
    truth = np.arange(120)[:, None] > top
    picks = np.c_[x, top][np.linspace(0, 199, 7).astype(int)]
    assert dice(median(picture(truth), [mark("picks", picks), mark("inside", (100, 100))]), truth) > 0.985


def test_a_volume_of_one_slice_is_sampled_as_a_picture():
    truth = ellipse((1, 80, 80), (0, 40, 40), (1, 20, 20))
    result = sample(picture(truth), [mark("picks", np.c_[arc((40, 40), 20, count=6), np.zeros(6)])], samples=100)
    assert dice(result.median(), truth) > 0.95


def test_a_constant_image_leaves_the_marks_to_decide():
    image, truth, marks = lumpy_volume()
    assert dice(median(picture(0 * truth, image.spacing, noise=0), marks), truth) > 0.92


def test_voxels_that_are_not_numbers_are_passed_over():
    image, truth, marks = lumpy_volume()
    image.values[5:7, 10:20] = np.nan
    assert dice(median(image, marks), truth) > 0.92


@pytest.mark.parametrize("marks", [[], [mark("inside", (5, 5))], [mark("outside", (5, 5))]])
def test_marks_that_place_no_body_are_refused_with_advice(marks):
    with pytest.raises(InputError, match="mark the body with"):
        sample(picture(np.zeros((20, 20))), marks)
