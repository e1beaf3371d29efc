from itertools import combinations

import numpy as np

from curvecast import sample
from curvecast.experiments.phantoms import noisy
from shapes import arc, at_height, dice, ellipse, lumpy_volume, mark, picture


def test_the_answer_does_not_depend_on_the_sketch():
    phantom = noisy()
    sketches = [arc((128, 128), 25), arc((128, 128), 110), arc((100, 150), 45)]
    medians = [sample(phantom.image, [mark("sketch", s)], **phantom.choices()).median() for s in sketches]
    assert min(dice(*pair) for pair in combinations(medians, 2)) > 0.96
    assert dice(medians[0], phantom.truth) > 0.9


def test_a_sketch_alone_finds_a_plain_body_with_default_settings():
    truth = ellipse((120, 140), (60, 75), (28, 42))
    assert dice(sample(picture(truth, noise=0.5), [mark("sketch", arc((65, 55), 15))]).median(), truth) > 0.97


def test_a_sketch_on_one_slice_finds_a_volume():
    image, truth, _ = lumpy_volume()
    assert dice(sample(image, [mark("sketch", at_height(arc((24, 22), 8), 20))], samples=200).median(), truth) > 0.9


def test_a_sketch_changes_nothing_once_outlines_give_the_body():
    image, _, marks = lumpy_volume()
    sketch = mark("sketch", at_height(arc((10, 10), 5), 5))
    assert np.array_equal(*(sample(image, each, samples=40).probability() for each in (marks, [sketch, *marks])))


def test_a_few_close_clicks_do_not_shrink_a_sketched_body():
    truth = ellipse((100, 100), (50, 50), (30, 30))
    marks = [mark("sketch", arc((50, 50), 24)), mark("boundary", arc((50, 50), 30, 250, 290, 4))]
    assert dice(sample(picture(truth), marks, samples=100).median(), truth) > 0.93
