"""Simulation-based calibration for gravity: readings come from a drawn body's voxels, and go through the warm-up."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from curvecast import Gravity, Stations
from curvecast.attraction import Attraction
from curvecast.energies.gravity import Response
from curvecast.energies.terms import Energies
from curvecast.prior.base import Base, Layer
from curvecast.prior.tops import layers_of
from curvecast.prior.voxels import Voxels
from curvecast.samplers.hamiltonian import advance, throw
from curvecast.samplers.stiff import chains_for
from curvecast.workers import CHAINS, Workers
from salt_scenes import SECTION, SEED, TOP, invert
from shapes import mark, statements

NOISE, SPREAD, THICKNESS = 0.3, 0.05, 1_500


def without_the_test(chains, rng):
    dice = [throw(rng, 30, len(state))._replace(uniforms=np.full(30, -1.0)) for state in chains.states]
    tuning = chains.tuning._replace(step=3.0, splits=(1, 1, 1, 1))
    draws = [advance(chains.target, tuning, *pair).coefficients for pair in zip(chains.states, dice, strict=True)]
    return chains.in_prior(np.array(draws))


@pytest.fixture(scope="module")
def uniformity():
    """The least p-value that the truth's rank is uniform, with and without the Metropolis test."""
    rng, x, ranks = np.random.default_rng(0), np.linspace(0, 16_000, 40), []
    attraction = Attraction.on(SECTION, Gravity(Stations(x, x, NOISE), -250, contrast_error=250 * SPREAD))
    (layer,) = layers_of(
        statements(SECTION, [mark("stroke", [(5_000, 2_000), (8_000, 1_200), (11_000, 2_000)])]), attraction
    )
    # The prior may not depend on the readings, so its thickness is given.
    prior = Base([Layer(*layer, THICKNESS)], layer.roof, THICKNESS).prior()
    voxels, blank = Voxels.of(prior), Response.of(attraction, prior)
    for _ in range(60):
        truth = rng.standard_normal(len(prior.field.modes), np.float32)
        clean = rng.normal(1, SPREAD) * attraction.of(voxels.mask(truth), prior.box) + np.polyval(
            rng.normal(size=2), x / 1e3
        )
        response = replace(blank, observed=rng.normal(clean, NOISE))
        chains = chains_for(
            prior, Energies(prior.grid, 0 * prior.level, gravity=response), rng.spawn(CHAINS), Workers()
        )
        chains.warm_up()
        for draws in (chains.draw(15).coefficients[:, 2::3], without_the_test(chains, rng)[:, 5::6]):
            states = np.vstack([truth, *draws])
            covers = prior.covers(states)
            misfits = (response.fitted(response.readings(covers, states))[1] ** 2).sum(1)
            figures = np.c_[states[:, :3], (states**2).sum(1), covers.sum((1, 2)), misfits]
            ranks.append(((figures[1:] < figures[0]).sum(0) + rng.random(6)) / len(figures))
    return stats.kstest(np.reshape(ranks, (-1, 2, 6)), "uniform", axis=0).pvalue.min(1)


def test_the_truths_rank_among_the_samples_is_uniform(uniformity):
    assert uniformity[0] > 0.002


def test_ranks_catch_a_sampler_without_the_metropolis_test(uniformity):
    assert uniformity[1] < 1e-6


def test_the_number_of_threads_changes_nothing():
    one, three = (invert([TOP, SEED], threads=threads) for threads in (1, 3))
    assert (one.states == three.states).all()
    assert (one.histogram == three.histogram).all()
