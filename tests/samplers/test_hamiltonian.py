"""The proofs that the chains sample the posterior, and the controls that show that the proofs can fail."""

from dataclasses import replace

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import stats

from curvecast import Image
from curvecast.energies.terms import Energies
from curvecast.energies.total import energy, make_target
from curvecast.evidence.chan_vese import chan_vese_costs
from curvecast.prior.voxels import Voxels
from curvecast.samplers.chains import Chains
from curvecast.samplers.hamiltonian import advance, throw
from curvecast.settings import Settings
from curvecast.workers import CHAINS
from shapes import arc, at_height, mark, prior_of, sketched_prior

SQUARE, CUBE = Image.from_array(np.zeros((64, 64))), Image.from_array(np.zeros((36, 36, 36)))
PRIORS = {
    "2D": lambda: sketched_prior(SQUARE, [mark("outline", arc((32, 32), 13))]),
    "3D": lambda: sketched_prior(CUBE, [mark("outline", at_height(arc((18, 18), 8), 18))]),
    "marks": lambda: prior_of(SQUARE, [mark("stroke", arc((32, 32), 13, 0, 90)), mark("boundary", (22, 24))]),
}


def target_for(prior, mask, noise, rng):
    """The posterior given a noisy picture of a mask on the prior's box."""
    values = rng.normal(0, noise, prior.said.voxels.shape)
    values[prior.said.voxels.box_of(prior.box)] += mask
    settings = Settings(evidence="chan-vese", mean_outside=0, mean_inside=1, noise=noise)
    return make_target(prior, Energies(prior.grid, chan_vese_costs(prior, values, settings)))


def draws_from(prior, target, rng, count, step=None, has_test=True):
    """(chains, count, coefficients) after the usual warm-up. `step` overrides the tuned one."""
    chains = Chains(target, prior.field.variances, rng.spawn(CHAINS))
    chains.warm_up()
    tuning = chains.tuning._replace(step=step) if step else chains.tuning
    dice = [throw(rng, count, len(state)) for state in chains.states]
    if not has_test:
        dice = [each._replace(uniforms=np.full(count, -1.0)) for each in dice]
    return np.array([advance(target, tuning, *pair).coefficients for pair in zip(chains.states, dice, strict=True)])


def errors_against_quadrature(**how):
    """The first and second moments of a two-coefficient posterior, less the exact ones, in standard errors."""
    rng, prior = np.random.default_rng(0), PRIORS["marks"]()
    prior = replace(prior, field=replace(prior.field, modes=prior.field.modes[:2]))
    target = target_for(prior, Voxels.of(prior).mask(np.float32([0.7, -0.5])), 2.5, rng)
    nodes = np.stack(np.meshgrid(*[np.linspace(-5, 5, 161, dtype=np.float32)] * 2), -1).reshape(-1, 2)
    logs = -np.array([energy(target, node)[0] for node in nodes]) - (nodes**2).sum(1) / 2
    weights = np.exp(logs - logs.max())

    def moments(z):
        return np.array([z[..., 0], z[..., 1], z[..., 0] ** 2, z[..., 1] ** 2, z[..., 0] * z[..., 1]], float)

    sampled = moments(draws_from(prior, target, rng, 5000, **how))
    errors = sampled.std((1, 2)) / np.sqrt(array_stats.ess(sampled, method="mean"))
    return (sampled.mean((1, 2)) - moments(nodes) @ weights / weights.sum()) / errors


def uniformity_of_ranks(prior, noise, **how):
    """The least p-value, over some statistics, that the truth's rank among the samples is uniform."""
    rng, voxels, ranks = np.random.default_rng(0), Voxels.of(prior), []
    for _ in range(120):
        truth = rng.standard_normal(len(prior.field.modes), np.float32)
        target = target_for(prior, voxels.mask(truth), noise, rng)
        samples = np.concatenate(draws_from(prior, target, rng, 30, **how)[:, 2::3])
        figures = np.array([[*z[:3], z @ z, voxels.mask(z).sum(), energy(target, z)[0]] for z in (truth, *samples)])
        ranks.append(((figures[1:] < figures[0]).sum(0) + rng.random(6)) / len(figures))
    return stats.kstest(np.array(ranks), "uniform", axis=0).pvalue.min()


@pytest.mark.parametrize("step", [None, 2.0])
def test_moments_agree_with_quadrature(step):
    assert np.abs(errors_against_quadrature(step=step)).max() < 4


def test_quadrature_catches_a_sampler_without_the_metropolis_test():
    assert np.abs(errors_against_quadrature(step=2.0, has_test=False)).max() > 10


@pytest.mark.parametrize(("name", "noise"), [("2D", 4), ("3D", 12), ("marks", 3)])
def test_the_truths_rank_among_the_samples_is_uniform(name, noise):
    assert uniformity_of_ranks(PRIORS[name](), noise) > 0.002


@pytest.mark.parametrize(("name", "noise"), [("2D", 4), ("3D", 12), ("marks", 3)])
def test_ranks_catch_a_sampler_without_the_metropolis_test(name, noise):
    assert uniformity_of_ranks(PRIORS[name](), noise, step=2.0, has_test=False) < 1e-6


def test_a_trajectory_that_diverges_is_rejected():
    rng, prior = np.random.default_rng(0), PRIORS["2D"]()
    target = make_target(prior, Energies(prior.grid, np.full(prior.grid.shape, np.nan)))
    chains = Chains(target, prior.field.variances, rng.spawn(CHAINS))
    start = np.array(chains.states)
    assert (chains.draw(3).coefficients == start[:, None]).all()
