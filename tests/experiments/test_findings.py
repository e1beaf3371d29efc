"""What the paper and the thesis found, over several draws of the noise."""

import numpy as np
import pytest

from curvecast import sample
from curvecast.experiments import curves, phantoms, surfaces
from curvecast.summaries.metrics import share_bracketed

SEEDS = range(3)


def mean_of(runs, title, figure):
    return np.mean([numbers[title][figure] for numbers in runs])


def test_the_bounds_mostly_bracket_the_truth():
    shares = []
    for phantom in map(phantoms.noisy, range(5)):
        result = sample(phantom.image, phantom.marks, **phantom.choices(samples=400))
        shares.append(share_bracketed(phantom.truth, result.bound(0.9), result.bound(0.1)))
    assert 0.7 < np.mean(shares) < 0.95


def test_fixed_points_lower_the_variance_and_the_error():
    runs = [curves.thalami(seed, 200).numbers for seed in SEEDS]
    for figure in ("variance", "l2"):
        none, top, both = (mean_of(runs, title, figure) for title in runs[0])
        assert none > top > both


def test_the_error_grows_with_the_gap(monkeypatch):
    monkeypatch.setattr(surfaces, "GAPS", (2, 4, 6))
    runs = [surfaces.gaps(seed, 40).numbers for seed in SEEDS]
    for figure, sign in (("symmetric_area_difference", 1), ("l2", 1), ("dice", -1)):
        assert (sign * np.diff([mean_of(runs, title, figure) for title in runs[0]]) > 0).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_sagittal_traces_lower_the_error(seed):
    axial, both = surfaces.orthogonal(seed, 40).numbers.values()
    assert both["l2"] < 0.85 * axial["l2"]
    assert both["variance"] < axial["variance"]


def test_prostate_rectum_and_both_come_out_as_three_clusters():
    _, *clusters = curves.prostate_and_rectum(0, 800).numbers.values()
    assert sorted(each["centre"][1] for each in clusters) == pytest.approx([34, 55, 78], abs=4)
    assert max(each["dice"] for each in clusters) > 0.9
