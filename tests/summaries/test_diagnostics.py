import numpy as np
import pytest
from scipy.signal import lfilter

from curvecast.summaries.diagnostics import mixing, status_of


def sizes(draws):
    return np.random.default_rng(0).normal(1000, 50, (4, draws, 8))


def test_independent_draws_settle():
    assert status_of(mixing(sizes(200)), 800) == "settled"


def test_few_draws_are_still_settling():
    assert {status_of(mixing(sizes(draws)), 4 * draws) for draws in (1, 20)} == {"settling"}


def test_one_chain_apart_in_one_sector_is_a_disagreement():
    apart = sizes(300)
    apart[0, :, 5] += 300
    assert status_of(mixing(apart), 1200) == "chains disagree"


def test_effective_samples_are_those_of_the_slowest_sector():
    slow = sizes(4000)
    slow[..., 2] = lfilter([0.45], [1, -0.9], slow[..., 2] - 1000, axis=1)
    assert mixing(slow).effective_samples == pytest.approx(16000 * 0.1 / 1.9, rel=0.25)
