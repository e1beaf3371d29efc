"""The gravity energy, against finite differences, the voxels' own attraction, and quadrature."""

import numpy as np
import pytest
from scipy.special import logsumexp

from curvecast import Gravity, Stations
from curvecast.aids import Aids
from curvecast.energies.total import energy, make_target
from curvecast.posterior import Posterior
from curvecast.prior.voxels import Voxels
from curvecast.settings import Settings
from salt_scenes import KEELED, SECTION, TOP, readings_of
from shapes import statements

LOOSE_TOP = TOP.model_copy(update={"tolerance": 80})


def parts_of(top, error=1.0, count=30, **physics):
    """The prior, the response, the target, and some states of the prior."""
    stations = readings_of(KEELED, count).stations
    errors = error * np.linspace(0.7, 1.5, count)
    gravity = Gravity(Stations(stations.x, stations.gz, errors, gx=0), -250, **physics)
    rng, posterior = (
        np.random.default_rng(0),
        Posterior.of(SECTION, statements(SECTION, [top]), Settings(), Aids(gravity=gravity)),
    )
    energies = posterior.energies(prior := posterior.prior(), rng)
    states = np.float32(0.5) * rng.standard_normal((4, len(prior.field.modes)), np.float32)
    return prior, energies.gravity, make_target(prior, energies), states


@pytest.mark.parametrize(
    ("top", "physics"),
    [
        (TOP, {}),
        (TOP, {"contrast_error": 40}),
        (LOOSE_TOP, {"contrast_error": 40, "strike": 5_000, "contrast_decay": 0.2}),
        (LOOSE_TOP, {"kernel": "vector", "strike": 2_000, "regional": "none"}),
    ],
)
def test_the_gradient_agrees_with_finite_differences(top, physics):
    prior, _, target, (state, *_) = parts_of(top, **physics)
    nudges, gradient = np.eye(len(state), dtype=np.float32) / 100, energy(target, state)[1]
    slopes = np.array([energy(target, state + nudge)[0] - energy(target, state - nudge)[0] for nudge in nudges]) * 50
    for part in np.split(np.arange(len(state)), [len(state) - len(prior.roof.modes)]):
        assert np.linalg.norm((slopes - gradient)[part]) <= 0.01 * np.linalg.norm(gradient[part])


@pytest.mark.parametrize(("regional", "spread"), [("none", 0), ("offset", 0), ("none", 0.2), ("trend", 0.1)])
def test_contrast_and_regional_are_integrated_out(regional, spread):
    prior, response, target, states = parts_of(LOOSE_TOP, error=2, regional=regional, contrast_error=250 * spread)
    normal, levels, none = np.linspace(-7, 7, 71), np.linspace(-12, 12, 81), np.zeros(1)
    sizes = normal if spread else none
    offsets, tilts = levels if regional != "none" else none, levels / 3 if regional == "trend" else none
    fields = offsets[:, None, None] + tilts[:, None] * np.linspace(-1, 1, 30)

    def by_quadrature(body):
        residuals = [(response.observed - (1 + spread * size) * body - fields) / response.errors for size in sizes]
        return -logsumexp(-(np.square(residuals).sum(-1).T + sizes**2) / 2)

    wanted = np.array([by_quadrature(body) for body in response.readings(prior.covers(states), states)])
    found = np.array([energy(target, state)[0] for state in states])
    assert found - found[0] == pytest.approx(wanted - wanted[0], rel=2e-3, abs=5e-3)


def test_a_few_combinations_stand_for_many_stations():
    prior, response, target, states = parts_of(TOP, error=0.1, count=400)
    residuals = response.whitened(response.observed - response.readings(prior.covers(states), states))
    wanted, found = (residuals**2).sum(1) / 2, np.array([energy(target, state)[0] for state in states])
    assert len(target.terms.gravity.usual) <= 40
    assert found - found[0] == pytest.approx(wanted - wanted[0], rel=1e-3, abs=0.1)


@pytest.mark.parametrize("top", [TOP, LOOSE_TOP])
def test_the_cells_attract_as_the_voxels_of_the_same_sample_do(top):
    prior, response, _, states = parts_of(top)
    exact = np.array([response.attraction.of(Voxels.of(prior).mask(state), prior.box) for state in states])
    assert np.abs(response.readings(prior.covers(states), states) - exact).max() < 0.02 * np.abs(exact).max()
