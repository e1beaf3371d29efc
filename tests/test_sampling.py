from dataclasses import replace

import numpy as np
import pytest

from curvecast import Image, InputError, read_image, sample
from curvecast.aids import Aids
from curvecast.samplers.chains import Workers
from curvecast.sampling import stream
from curvecast.settings import Settings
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
