"""The sampler that the settings call for, with the way from its states to voxels."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from curvecast.energies.gravity import Response
from curvecast.energies.terms import Energies
from curvecast.posterior import Posterior
from curvecast.prior.conditioned import Prior
from curvecast.prior.rendering import Rendering
from curvecast.prior.voxels import Voxels
from curvecast.samplers.chains import Chains, Samples
from curvecast.samplers.descent import Descent
from curvecast.samplers.hamiltonian import Draws
from curvecast.samplers.pose import Poses
from curvecast.samplers.published import Walkers
from curvecast.samplers.screening import screen_of
from curvecast.samplers.stiff import chains_for
from curvecast.samplers.tempering import Ladders
from curvecast.workers import CHAINS, Workers


class Sampler(Protocol):
    def warm_up(self) -> None: ...

    def draw(self, count: int) -> Samples | Draws: ...


class Choice(NamedTuple):
    sampler: Sampler
    voxels: Voxels | Rendering
    has_energy: bool
    response: Response | None


def choose(posterior: Posterior, is_exploring: bool, rng: np.random.Generator, workers: Workers) -> Choice:
    return (_exploring if is_exploring else SAMPLERS[posterior.settings.sampler])(posterior, rng, workers)


def _hamiltonian(posterior: Posterior, rng: np.random.Generator, workers: Workers, is_tempered: bool = False) -> Choice:
    prior, energies = _parts(posterior, 0, rng, workers)
    voxels, chains = Voxels.of(prior), chains_for(prior, energies, rng.spawn(CHAINS), workers)
    screen = screen_of(posterior, voxels, np.zeros(len(prior.field.modes), np.float32))
    sampler = Ladders(chains, is_tempered, None, screen) if is_tempered or screen else chains
    return Choice(sampler, voxels, not energies.is_blank or bool(posterior.aids.energy), energies.gravity)


def _exploring(posterior: Posterior, rng: np.random.Generator, workers: Workers) -> Choice:
    """Tempered chains, which also sample the pose of a body that may be anywhere."""
    if not posterior.may_roam:
        return _hamiltonian(posterior, rng, workers, is_tempered=True)
    prior, energies = _parts(posterior, np.inf, rng, workers)
    # The pilots' guide is fitted to one answer, and would tilt the weights toward it. The evidence is learned from it.
    poses = Poses(replace(posterior, guide=posterior.sketched or posterior.guide).prior(), energies)
    voxels, field, unposed = Rendering(prior, poses.level_set), poses.prior.field, np.zeros(2 * prior.grid.ndim)
    chains = Chains(poses.target(unposed), field.variances, rng.spawn(CHAINS), workers)
    screen = screen_of(posterior, voxels, np.zeros(len(field.modes) + len(unposed), np.float32))
    return Choice(Ladders(chains, True, poses, screen), voxels, True, None)


def _published(posterior: Posterior, rng: np.random.Generator, workers: Workers) -> Choice:
    prior, energies = _parts(posterior, posterior.guide.size, rng, workers)
    return _rendered(Walkers(prior, energies, rng.spawn(CHAINS), workers), posterior, prior)


def _descent(posterior: Posterior, rng: np.random.Generator, workers: Workers) -> Choice:
    prior, energies = _parts(posterior, posterior.guide.size, rng, workers)
    return _rendered(Descent(prior, energies, workers), posterior, prior)


def _parts(posterior: Posterior, margin: float, rng: np.random.Generator, workers: Workers) -> tuple[Prior, Energies]:
    prior = posterior.prior(margin)
    workers.check()
    energies = posterior.energies(prior, rng)
    workers.check()
    return prior, energies


def _rendered(sampler: Walkers | Descent, posterior: Posterior, prior: Prior) -> Choice:
    voxels = Rendering(prior, sampler.level_set)
    sampler.screen = screen_of(posterior, voxels, sampler.first_state)
    return Choice(sampler, voxels, True, sampler.energies.gravity)


SAMPLERS: dict[str, Callable[[Posterior, np.random.Generator, Workers], Choice]] = {
    "hamiltonian": _hamiltonian,
    "published": _published,
    "descent": _descent,
}
