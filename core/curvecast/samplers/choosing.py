"""The sampler that the settings call for, with the way from its states to voxels."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from curvecast.energies.gravity import Response
from curvecast.errors import MarkError
from curvecast.posterior import Posterior, count_pieces
from curvecast.prior.conditioned import Prior
from curvecast.prior.rendering import Rendering
from curvecast.prior.voxels import Voxels
from curvecast.samplers.chains import CHAINS, Chains, Samples, Workers
from curvecast.samplers.descent import Descent
from curvecast.samplers.hamiltonian import Draws
from curvecast.samplers.pose import Poses
from curvecast.samplers.published import Walkers
from curvecast.samplers.stiff import chains_for
from curvecast.samplers.tempering import Ladders


class Sampler(Protocol):
    def warm_up(self) -> None: ...

    def draw(self, count: int) -> Samples | Draws: ...


class Choice(NamedTuple):
    sampler: Sampler
    prior: Prior
    voxels: Voxels | Rendering
    has_energy: bool
    response: Response | None


def choose(posterior: Posterior, is_exploring: bool, rng: np.random.Generator, workers: Workers) -> Choice:
    kind, is_posed = posterior.settings.sampler, is_exploring and posterior.may_roam
    prior = posterior.prior(np.inf if is_posed else 0 if kind == "hamiltonian" else posterior.guide.size)
    workers.check()
    energies, streams = posterior.energies(prior, rng), rng.spawn(CHAINS)
    workers.check()
    voxels: Voxels | Rendering
    if kind != "hamiltonian":
        walker = (
            Walkers(prior, energies, streams, workers) if kind == "published" else Descent(prior, energies, workers)
        )
        voxels = Rendering.of(prior, walker.level_set)
        walker.screen = _screen(posterior, voxels, walker.first_state)
        return Choice(walker, prior, voxels, True, energies.gravity)

    # The pilots' guide is fitted to one answer, and would tilt the weights toward it. The evidence is learned from it.
    poses = (
        Poses(replace(posterior, guide=posterior.sketched or posterior.guide).prior(), energies) if is_posed else None
    )
    if poses:
        voxels, own, start = Rendering.of(prior, poses.level_set), poses.prior, np.zeros(2 * prior.grid.ndim)
        chains = Chains(poses.target(start), own.field.variances, streams, workers)
    else:
        voxels, own, start = Voxels.of(prior), prior, np.zeros(0)
        chains = chains_for(prior, energies, streams, workers)
    screen = _screen(posterior, voxels, np.zeros(len(own.field.modes) + len(start), np.float32))
    sampler = Ladders(chains, is_exploring, poses, screen) if is_exploring or screen else chains
    return Choice(sampler, prior, voxels, not energies.is_blank or bool(posterior.aids.energy), energies.gravity)


def _screen(
    posterior: Posterior, voxels: Voxels | Rendering, start: np.ndarray
) -> Callable[[np.ndarray], float] | None:
    """The gradient-free energy of a state. The start must be possible under it."""
    if not (energy := posterior.screen(voxels.grid)):
        return None
    first = voxels.mask(start)
    wanted, found = posterior.settings.pieces, count_pieces(first)
    if wanted and found != wanted:
        raise MarkError(f"the marks make {found} piece{'s' * (found != 1)}, not {wanted}; outline or sketch each piece")
    if energy(first) == np.inf:
        raise MarkError("your energy rules out the shape that the marks imply, so the chains have nowhere to start")
    return lambda state: energy(voxels.mask(state))
