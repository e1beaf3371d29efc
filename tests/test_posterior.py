"""Starting from another tool's work, and the width of the bounds."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from curvecast import compare, read_case, sample
from curvecast.summaries.metrics import errors_made_and_expected
from curvecast.tracing import central_outlines, extreme_clicks
from shapes import all_masks, comma, dice, lumpy_volume, picture


def doubt(result):
    return np.minimum(result.probability(), 1 - result.probability()).sum()


def test_a_mask_alone_is_kept_but_not_trusted():
    image, truth = comma(0)
    result = sample(image, [], guide=replace(image, values=truth))
    assert dice(result.median(), truth) > 0.95
    assert result.bound(0.9).sum() < 0.8 * truth.sum() < 0.7 * result.bound(0.1).sum()


def test_marks_correct_a_mask_and_widen_the_bounds_of_a_poor_one():
    image, truth = comma(0)
    marks, poor = central_outlines(image, truth), np.roll(truth, 4, 2)
    good_result, poor_result = (
        sample(image, marks, guide=replace(image, values=m), evidence="none") for m in (truth, poor)
    )
    assert 1 - dice(poor_result.median(), truth) < (1 - dice(poor, truth)) / 2
    assert doubt(poor_result) > 1.15 * doubt(good_result)


def test_a_probability_map_is_sure_where_it_is_sharp():
    image, truth, _ = lumpy_volume()
    sharp, vague = (ndimage.gaussian_filter(1.0 * truth, (0, width, width)) for width in (0.5, 4))
    chances = np.where(np.arange(60) < 30, sharp, vague)
    found = sample(picture(0 * truth, image.spacing), [], probability=replace(image, values=chances)).probability()
    widths = np.minimum(found, 1 - found)[8, 24:32]
    assert dice(found > 0.5, truth) > 0.93
    assert widths[:, :30].sum() < 0.9 * widths[:, 30:].sum()


def test_a_probability_map_pulls_a_wrong_mask_toward_itself():
    image, truth, _ = lumpy_volume()
    wrong = replace(image, values=np.roll(truth, 4, 2))
    found = sample(image, [], guide=wrong, probability=replace(image, values=1.0 * truth)).median()
    assert 1 - dice(found, truth) < (1 - dice(wrong.values, truth)) / 2


def test_even_a_perfect_image_leaves_the_experts_hand_in_the_samples():
    image, truth, marks = lumpy_volume()
    masks = all_masks(sample(picture(truth, image.spacing, noise=0), marks, samples=100, keep_samples=True))
    assert 0.005 < masks.sum((1, 2, 3)).std() / truth.sum() < 0.05


@pytest.mark.parametrize("organ", ["prostate", "thalamus"])
@pytest.mark.parametrize("draw", [central_outlines, extreme_clicks])
def test_bounds_on_real_organs_are_as_wide_as_the_errors(real_data, organ, draw):
    cases = [read_case(folder) for folder in sorted((real_data / "cases" / organ).glob("*/"))[:4]]
    found = [sample(case.image, draw(case.image, case.mask), samples=120).probability() for case in cases]
    made, expected = np.sum([errors_made_and_expected(p, case.mask) for p, case in zip(found, cases, strict=True)], 0)
    assert 0.7 < made / expected < 1.4
    first = cases[0].image
    assert compare(replace(first, values=found[0]), replace(first, values=cases[0].mask)).dice > 0.8
