from dataclasses import replace

import numpy as np
import pytest

from curvecast import Image, InputError, read_image, sample
from curvecast.aids import Aids
from curvecast.masks import count_pieces
from curvecast.sampling import stream
from curvecast.settings import Settings
from curvecast.workers import Workers
from shapes import arc, dice, ellipse, lumpy_volume, mark, picture, three_planes, turned


@pytest.fixture(scope="module")
def case():
    image, truth, marks = lumpy_volume()
    return image, truth, marks, sample(image, marks, samples=800)


def test_the_default_run_stops_once_it_has_settled(case):
    image, truth, marks, _ = case
    seen = []
    result = sample(image, marks, on_result=seen.append)
    assert [each.status for each in seen] == ["settling"] * (len(seen) - 1) + ["settled"]
    assert dice(result.median(), truth) > 0.95


def test_the_image_improves_on_the_marks_alone(case):
    image, truth, marks, result = case
    assert dice(result.median(), truth) > dice(sample(image, marks, evidence="none").median(), truth)


def test_a_seed_gives_the_same_samples_on_any_number_of_threads(case):
    image, _, marks, _ = case
    one, three, other = (sample(image, marks, samples=60, threads=n, seed=s) for n, s in ((1, 5), (3, 5), (1, 6)))
    assert np.array_equal(one.states, three.states)
    assert not np.array_equal(one.probability(), other.probability())


def assert_same_posterior(first, second):
    assert dice(first > 0.5, second > 0.5) > 0.985
    assert np.minimum(first, 1 - first).sum() == pytest.approx(np.minimum(second, 1 - second).sum(), rel=0.25)


@pytest.mark.parametrize(("order", "flips"), [((0, 1, 2), (0, 2)), ((2, 0, 1), ()), ((1, 2, 0), (1,))])
def test_flipping_and_permuting_the_axes_leaves_the_physical_answer(case, order, flips):
    image, _, marks, result = case
    found = sample(turned(image, order, flips), marks, samples=800).probability()
    assert_same_posterior(found, np.flip(result.probability(), flips).transpose(order))


@pytest.mark.parametrize("factor", [1e-3, 1e3])
def test_the_units_of_length_and_intensity_do_not_matter(case, factor):
    image, truth, _, result = case
    scaled = Image.from_array(factor * (image.values + 7), factor * np.array(image.spacing))
    found = sample(scaled, three_planes(scaled, truth, (8, 28, 30)), samples=800)
    assert_same_posterior(found.probability(), result.probability())
    assert found.size.p50 == pytest.approx(factor**3 * result.size.p50, rel=0.02)


def test_a_warm_start_reaches_the_same_posterior(case):
    image, _, marks, result = case
    before = sample(image, marks[:2], samples=40)
    *_, after = stream(image, marks, Settings(samples=800), Aids(), Workers(), before)
    assert_same_posterior(after.probability(), result.probability())


def test_a_run_can_be_cancelled_between_stretches(case):
    image, _, marks, _ = case
    seen = []

    def check():
        if seen:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        seen.extend(stream(image, marks, Settings(samples=10**6), Aids(), Workers(check=check)))
    assert len(seen) == 1


def test_the_length_prior_shortens_the_boundary():
    image, marks = picture(np.zeros((100, 100))), [mark("stroke", arc((50, 50), 20, 0, 200))]
    free, taut = (sample(image, marks, evidence="none", length_weight=weight).size.p50 for weight in (0, 1))
    assert taut < 0.85 * free


def test_chan_vese_learns_the_means_that_it_is_not_given():
    truth = ellipse((100, 100), (50, 50), (22, 30))
    image = picture(truth, noise=1)
    dark = replace(image, values=500 - 40 * image.values)
    assert dice(sample(dark, [mark("sketch", arc((50, 50), 18))], evidence="chan-vese").median(), truth) > 0.95


@pytest.mark.parametrize("wrong", [{"samples": 0}, {"seed": -1}, {"evidence": "x"}, {"noise": 1}, {"threads": 0}])
def test_a_bad_setting_is_named(case, wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        sample(case[0], case[2], **wrong)


@pytest.mark.parametrize("organ", ["prostate", "thalamus"])
def test_three_planes_give_a_real_organ(real_data, organ):
    folder = sorted((real_data / "cases" / organ).glob("*/"))[0]
    image, truth = read_image(next(folder.glob("image.*"))), read_image(next(folder.glob("label.*"))).values > 0
    result = sample(image, three_planes(image, truth, np.argwhere(truth).mean(0).round().astype(int)))
    assert result.status == "settled"
    assert dice(result.median(), truth) > 0.9


def test_one_more_vague_mark_does_not_widen_the_bounds():
    image, exact = Image.from_array(np.zeros((160, 160))), mark("boundary", arc((80, 80), 30, count=6))
    vague = mark("boundary", arc((80, 80), 30, 30, 31, 1), tolerance=40)
    before, after = (sample(image, marks, evidence="none").probability() for marks in ([exact], [exact, vague]))
    assert (after * (1 - after)).sum() < 1.2 * (before * (1 - before)).sum()


def test_an_approved_outline_overrules_an_older_one_on_a_picture():
    marks = [mark("outline", arc((30, 30), 8)), mark("outline", arc((30, 30), 20), approved=True)]
    assert sample(np.zeros((60, 60)), marks, samples=8).median()[30, 30]


def test_approving_one_plane_of_an_empty_mark_keeps_its_others():
    marks = [mark("outline", np.c_[arc((20, 20), 12), np.full(48, 15)])]
    marks += [mark("empty", [(20, 20, 11), (20, 20, 19)], axis=2), mark("empty", (20, 20, 11), axis=2, approved=True)]
    shares = sample(np.zeros((30, 40, 40)), marks, samples=40).probability()
    assert shares[14].any() and not shares[[11, 19]].any()


def test_pilots_keep_a_stated_single_piece():
    blobs = ellipse((80, 120), (40, 42), (15, 15)) | ellipse((80, 120), (40, 78), (15, 15))
    result = sample(picture(blobs), [mark("sketch", arc((60, 40), 34))], pieces=1, samples=16, keep_samples=True)
    assert set(map(count_pieces, result.masks())) == {1}


def test_samples_of_equal_energy_are_each_among_the_most_likely():
    marks = [mark("stroke", arc((30, 30), 15, 0, 180))]
    result = sample(np.zeros((60, 60)), marks, energy=lambda mask: 0.0, samples=40)
    assert len({mask.tobytes() for mask in result.most_likely(3)}) == 3
