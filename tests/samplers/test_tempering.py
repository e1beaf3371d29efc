from dataclasses import replace

import numpy as np
import pytest

from curvecast import InputError, MarkError, clusters_of, sample
from curvecast.experiments.scenes import two_circles
from curvecast.masks import count_pieces
from curvecast.summaries import diagnostics
from shapes import all_masks, arc, ellipse, mark, picture

BLANK, STROKE = picture(np.zeros((48, 48))), [mark("stroke", arc((24, 24), 11, 0, 200))]


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("left", [0.5, 0.7])
def test_two_target_circles_get_their_weights_from_either_start(left, start):
    scene = two_circles((left, 1 - left), start)
    shares = sample(scene.image, scene.marks, threads=1, **scene.choices(samples=3200)).probability()[24, [22, 58]]
    assert shares == pytest.approx([left, 1 - left], abs=0.05)


def test_exemplars_of_unequal_size_keep_their_weights():
    scene = two_circles(radii=(10, 7))
    result = sample(scene.image, scene.marks, threads=1, **scene.choices(samples=1200))
    assert [cluster.weight for cluster in clusters_of(result)] == pytest.approx([0.5, 0.5], abs=0.12)


def test_tempered_chains_take_over_when_plain_ones_disagree(monkeypatch):
    monkeypatch.setattr(diagnostics, "MOST_SAMPLES", 1500)
    inner, outer = (ellipse((48, 48), (24, 24), (radius, radius)) for radius in (8, 13))
    shapes = {"exemplars": [replace(BLANK, values=each) for each in (inner, outer)], "shape_weight": 150}
    seen, between = [], replace(BLANK, values=ellipse((48, 48), (24, 24), (10, 10)))
    for seed in range(6):
        last = sample(BLANK, [], guide=between, evidence="none", on_result=seen.append, seed=seed, threads=1, **shapes)
        if last.is_exploring:
            break
    handed_over = next(n for n, result in enumerate(seen) if result.is_exploring)
    assert seen[handed_over - 1].status == "chains disagree"
    assert seen[handed_over].samples < seen[handed_over - 1].samples


def test_an_energy_with_no_gradient_reweights_the_prior_exactly():
    prior = all_masks(sample(BLANK, STROKE, evidence="none", samples=6000, keep_samples=True)).sum((1, 2))
    slope = 1.2 / prior.std()
    expected = np.average(prior, weights=np.exp(-slope * (prior - prior.mean())))
    result = sample(BLANK, STROKE, evidence="none", samples=2400, keep_samples=True, energy=lambda m: slope * m.sum())
    assert all_masks(result).sum((1, 2)).mean() == pytest.approx(expected, abs=0.15 * prior.std())


def test_an_infinite_energy_rules_samples_out():
    result = sample(BLANK, STROKE, evidence="none", samples=200, energy=lambda mask: np.inf if mask[:11].any() else 0)
    assert not result.probability()[:11].any()
    assert sample(BLANK, STROKE, evidence="none", samples=200).probability()[:11].any()


def test_an_energy_that_is_not_a_number_is_refused():
    with pytest.raises(InputError, match="your energy gave nan"):
        sample(BLANK, STROKE, energy=lambda mask: np.nan)


def test_the_topology_is_free_unless_a_number_of_pieces_is_stated():
    marks = [mark("sketch", arc((x, 24), 8)) for x in (14, 33)]
    free, stated = (sample(BLANK, marks, evidence="none", samples=200, keep_samples=True, pieces=n) for n in (None, 2))
    assert {1, 2} <= set(map(count_pieces, free.masks()))
    assert set(map(count_pieces, stated.masks())) == {2}
    with pytest.raises(MarkError, match="the marks make 2 pieces, not 3"):
        sample(BLANK, marks, evidence="none", pieces=3)


def test_tempering_gives_the_same_samples_on_any_number_of_threads():
    scene = two_circles()
    runs = [sample(scene.image, scene.marks, threads=n, **scene.choices(samples=16)).states for n in (1, 3)]
    assert np.array_equal(*runs)
