import numpy as np
import pytest

from curvecast import InputError, sample
from curvecast.summaries import tally
from shapes import all_masks, arc, lumpy_volume, mark, picture


@pytest.fixture(scope="module")
def result():
    image, _, marks = lumpy_volume()
    return sample(image, marks[:2], samples=200, keep_samples=True)


def test_the_histogram_image_is_the_mean_of_the_samples(result):
    assert result.probability() == pytest.approx(all_masks(result).mean(0), abs=1e-6)


def test_the_size_is_that_of_the_samples(result):
    volumes = all_masks(result).sum((1, 2, 3)) * 0.8 * 0.8 * 2.5
    assert result.size == pytest.approx(np.percentile(volumes, (10, 50, 90)))


def test_bounds_are_nested(result):
    inner, median, outer = result.bound(0.9), result.median(), result.bound(0.1)
    assert (inner <= median).all() and (median <= outer).all()
    assert inner.sum() < median.sum() < outer.sum()


def test_a_level_in_percent_is_refused(result):
    with pytest.raises(InputError, match="share from 0 up to 1"):
        result.bound(90)


def test_the_most_likely_samples_are_distinct_and_have_the_least_energy(result):
    best = result.most_likely(3)
    assert np.array_equal(best[0], all_masks(result)[result.energies.argmin()])
    assert len({mask.tobytes() for mask in best}) == 3


def test_with_no_evidence_the_most_likely_sample_is_near_the_median():
    image, _, marks = lumpy_volume()
    result = sample(image, marks[:1], samples=200, keep_samples=True, evidence="none")
    distances = (all_masks(result) ^ result.median()).sum((1, 2, 3))
    assert (result.most_likely(1)[0] ^ result.median()).sum() < np.percentile(distances, 10)


def test_a_long_run_keeps_a_bounded_trace_and_counts_every_sample(monkeypatch):
    monkeypatch.setattr(tally, "MOST_TRACED", 32)
    marks = [mark("stroke", arc((20, 20), 10, 0, 200))]
    result = sample(picture(np.zeros((40, 40))), marks, samples=4000, evidence="none", keep_samples=True)
    assert 16 <= result.states.shape[1] == result.sector_sizes.shape[1] <= 32
    assert result.probability() == pytest.approx(all_masks(result).mean(0), abs=1e-6)
