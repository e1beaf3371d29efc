from dataclasses import replace

import numpy as np
import pytest

from curvecast import Image
from curvecast.energies.parzen import Parzen
from curvecast.energies.terms import Energies
from curvecast.energies.total import energy, make_target
from shapes import arc, ellipse, lumpy_volume, mark, picture, prior_of, sketched_prior


def flat_prior():
    marks = [mark("stroke", arc((32, 30), 15, 0, 150)), mark("inside", (30, 20)), mark("outside", (14, 24))]
    return prior_of(picture(ellipse((60, 64), (30, 32), (15, 15))), marks)


def solid_prior():
    image, _, marks = lumpy_volume()
    return prior_of(image, [marks[0], mark("inside", (24, 22, 34)), mark("outside", (24, 22, 10))])


@pytest.fixture(scope="module", params=[flat_prior, solid_prior])
def prior(request):
    return request.param()


def coefficients(prior, seed):
    return np.random.default_rng(seed).standard_normal(len(prior.field.modes), np.float32)


def without_walls(target):
    return target._replace(walls=type(target.walls)(*(part[:0] for part in target.walls)))


def energies_with(prior, term):
    rng, grid = np.random.default_rng(1), prior.grid
    blank, images = Energies(grid, np.zeros(grid.shape)), rng.normal(size=(2, *grid.shape))
    return {
        "walls": blank,
        "cost": replace(blank, costs=images[0]),
        "length": replace(blank, length_weight=0.5),
        "slices": replace(blank, length_weight=0.5, slice_axis=0),
        "band": replace(blank, strip_costs=images, strip_width=2 * grid.step.min()),
        "parzen": replace(blank, parzen=Parzen(0.02 * images, np.zeros(2))),
    }[term]


@pytest.mark.parametrize("term", ["cost", "length", "slices", "band", "parzen", "walls"])
def test_gradient_agrees_with_finite_differences(prior, term):
    target = make_target(prior, energies_with(prior, term))
    target = target if term == "walls" else without_walls(target)
    state = max((2 * coefficients(prior, seed) for seed in range(8)), key=lambda each: abs(energy(target, each)[0]))
    gradient, step = energy(target, state)[1], np.float32(2e-3)
    assert np.abs(gradient).max() > 0
    for k in range(8):
        move = step * np.eye(len(state), dtype=np.float32)[k]
        slope = (energy(target, state + move)[0] - energy(target, state - move)[0]) / (2 * step)
        assert slope == pytest.approx(gradient[k], abs=0.01 * float(np.abs(gradient).max()))


def test_energy_in_the_band_agrees_with_a_sum_over_every_cell(prior):
    costs = np.random.default_rng(2).normal(size=prior.grid.shape)
    target = without_walls(make_target(prior, Energies(prior.grid, costs)))

    def dense(state):
        depth = np.clip(prior.level_set(state) / prior.edge, -1, 1)
        return (costs * (2 - 3 * depth + depth**3) / 4).sum()

    first, second = coefficients(prior, 0), coefficients(prior, 1)
    assert energy(target, first)[0] - energy(target, second)[0] == pytest.approx(dense(first) - dense(second), abs=0.01)


def test_length_energy_of_a_circle_is_its_circumference():
    prior = sketched_prior(Image.from_array(np.zeros((200, 200)), 0.5), [mark("outline", arc((50, 50), 20))])
    target = make_target(prior, Energies(prior.grid, np.zeros(prior.grid.shape), length_weight=3.0))
    assert energy(target, 0 * coefficients(prior, 0))[0] == pytest.approx(3 * 2 * np.pi * 20, rel=0.08)
