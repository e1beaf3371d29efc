from dataclasses import replace

import numpy as np
import pytest

from curvecast import Case, Image, sample
from shapes import arc, dice, ellipse, mark

TRUTH = ellipse((100, 100), (50, 50), (22, 28))


def same_mean(seed, scale=1):
    """The two sides differ only in their spread."""
    return Image.from_array(scale * np.random.default_rng(seed).normal(100, np.where(TRUTH, 4, 20)))


@pytest.mark.parametrize("evidence", ["histograms", "band"])
def test_histograms_from_the_marks_see_what_two_means_cannot(evidence):
    marks = [mark("sketch", arc((50, 50), 15))]
    assert dice(sample(same_mean(0), marks, evidence=evidence, samples=200).median(), TRUTH) > 0.95


def test_histograms_from_a_finished_case_carry_over_to_another_scale():
    learned = Case.of(same_mean(1, scale=30), replace(same_mean(1), values=TRUTH)).histograms
    result = sample(same_mean(0), [mark("sketch", arc((55, 45), 12))], evidence="histograms", histograms=learned)
    assert dice(result.median(), TRUTH) > 0.95
