"""From an image and marks to results: the one path that the window, the command line and scripts all take."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Unpack

import numpy as np
from threadpoolctl import threadpool_limits

from curvecast.aids import Aids
from curvecast.choices import Choices, changed
from curvecast.energies.terms import Energies
from curvecast.energies.total import make_target
from curvecast.errors import InputError
from curvecast.image import Image, ImageLike
from curvecast.marks import Mark
from curvecast.placing import in_force, place, voxel_grid
from curvecast.posterior import Posterior
from curvecast.prior.conditioned import Prior
from curvecast.prior.contradictions import check_consistent
from curvecast.prior.guide import fit_guide
from curvecast.prior.meeting import made_to_meet
from curvecast.prior.statements import Statements
from curvecast.prior.voxels import Voxels
from curvecast.samplers.chains import Chains
from curvecast.samplers.choosing import Choice, choose
from curvecast.samplers.search import search
from curvecast.settings import Settings
from curvecast.summaries.result import Result
from curvecast.summaries.tally import Tally
from curvecast.workers import CHAINS, Workers, usable_cores

FIRST_ROUND, LONGEST_ROUND, LONGEST_GRAVITY_ROUND = 8, 128, 24
"""Draws of each chain between two results."""


def sample(
    image: ImageLike,
    marks: Sequence[Mark] = (),
    *,
    settings: Settings | None = None,
    aids: Aids | None = None,
    threads: int | None = None,
    on_result: Callable[[Result], None] | None = None,
    **choices: Unpack[Choices],
) -> Result:
    """Sample the boundaries that agree with the marks. Raises `InputError` for marks or choices that cannot be used.

    `image` is an `Image`, a SimpleITK image, or an array (z, y, x) or (y, x) with spacing 1. The marks' points are in
    its physical space, as (x, y, z) or (x, y). With a guide, a probability map or exemplars there need be no marks.
    `choices` are fields of `Settings` and of `Aids`, and take the place of those in `settings` and `aids`.
    `on_result` is shown the results on the way.
    """
    image, marks = Image.of(image), list(marks)
    if not all(isinstance(mark, Mark) for mark in marks):
        raise InputError("marks: expected a list of Mark, such as read_marks gives")
    settings, aids = changed(image, settings or Settings(), aids or Aids(), choices)
    if threads is not None and threads < 1:
        raise InputError("threads: there must be at least one")
    threads = min(threads or usable_cores(), CHAINS)
    with ThreadPoolExecutor(threads) as pool:
        for result in stream(image, marks, settings, aids, Workers(pool.map if threads > 1 else map)):
            if on_result:
                on_result(result)
        return result


def stream(
    image: Image,
    marks: Sequence[Mark],
    settings: Settings,
    aids: Aids,
    workers: Workers,
    previous: Result | None = None,
) -> Generator[Result]:
    """Ever better results, until there are enough samples. The chains start from where `previous` left them.

    If they end up disagreeing, tempered chains take over, and the count of samples starts again.
    """
    with threadpool_limits(1, "blas"):
        clock, rng = _Stopwatch(), np.random.default_rng(settings.seed)
        tracks = settings.evidence == "auto" and settings.sampler == "hamiltonian"
        said = Statements(in_force(place(image, marks)), voxel_grid(image), image if tracks else None)
        check_consistent(said)
        posterior = Posterior.of(image, made_to_meet(said), settings, aids)
        workers.check()
        load_kernels()
        can_explore = settings.sampler == "hamiltonian"
        explores = can_explore and (settings.explore or (len(aids.exemplars) > 1 and not aids.guide))
        if posterior.is_loose and can_explore:
            with clock.running():
                # A warm start would hide from R-hat that the body has moved.
                posterior, previous = posterior.moved_to(search(posterior, rng, workers)), None
        for is_exploring in [True] if explores else [False, True]:
            choice = choose(posterior, is_exploring, rng, workers)
            with clock.running():
                _warm_up(choice, previous if previous and previous.image is image else None)
            for result in _rounds(posterior, choice, is_exploring, clock, workers):
                yield result
            if result.status != "chains disagree" or not can_explore or settings.samples or aids.gravity:
                return


def _warm_up(choice: Choice, previous: Result | None) -> None:
    chains = choice.sampler
    if type(chains) is Chains and previous and isinstance(previous.voxels, Voxels) and previous.chains == CHAINS:
        chains.states = [choice.voxels.prior.carry_over(previous.prior, trace[-1]) for trace in previous.states]
        chains.warm_up(annealing=2, stages=7)
    else:
        chains.warm_up()


def _rounds(
    posterior: Posterior, choice: Choice, is_exploring: bool, clock: "_Stopwatch", workers: Workers
) -> Iterator[Result]:
    settings, tally, kept = posterior.settings, Tally(choice.voxels), []
    wanted = -(-settings.samples // CHAINS) if settings.samples and settings.gives_bounds else None
    while True:
        count = min(max(FIRST_ROUND, tally.draws // 2), LONGEST_GRAVITY_ROUND if choice.response else LONGEST_ROUND)
        with clock.running():
            states, energies, *_ = choice.sampler.draw(count if wanted is None else min(count, wanted - tally.draws))
        tally.add(states, energies, workers)
        if settings.keep_samples:
            kept.append(states)
        result = Result(
            posterior,
            choice.voxels,
            CHAINS * tally.draws,
            clock.seconds,
            tally.histogram(),
            *tally.trace,
            kept=tuple(kept),
            has_energy=choice.has_energy,
            is_exploring=is_exploring,
            response=choice.response,
        )
        yield result
        if tally.draws == wanted or (wanted is None and result.status != "settling"):
            return


@cache
def load_kernels() -> None:
    """Compile the default sampler's kernels, or read them from the cache, by running them once on a tiny example."""
    image = Image.from_array(np.zeros((12, 12)))
    said = Statements(place(image, [Mark(kind="boundary", points=((3, 5), (8, 5)))]), voxel_grid(image))
    prior = Prior.around(said, fit_guide(said))
    target = make_target(prior, Energies(prior.grid, prior.level))
    chains = Chains(target, prior.field.variances, np.random.default_rng(0).spawn(CHAINS))
    Tally(voxels := Voxels.of(prior)).add(*chains.draw(1)[:2], chains.workers)
    voxels.mask(chains.states[0])


class _Stopwatch:
    seconds = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - start
