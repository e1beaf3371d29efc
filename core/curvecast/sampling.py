"""From an image and marks to results: the one path that the window, the command line and scripts all take."""

import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from pydantic import ValidationError
from threadpoolctl import threadpool_limits

from curvecast.aids import Aids
from curvecast.energies.total import make_target
from curvecast.errors import InputError, explain
from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.model import Model
from curvecast.posterior import set_up
from curvecast.prior.conditioned import Prior
from curvecast.prior.contradictions import check_consistent
from curvecast.prior.guide import fit_guide
from curvecast.prior.placing import place, voxel_grid
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements
from curvecast.prior.voxels import Voxels
from curvecast.samplers.chains import CHAINS, Chains, Workers
from curvecast.samplers.search import search
from curvecast.settings import Settings
from curvecast.summaries.result import Result
from curvecast.summaries.tally import Tally

FIRST_ROUND, LONGEST_ROUND = 8, 128
"""Draws of each chain between two results."""


def sample(
    image: Image,
    marks: Sequence[Mark],
    *,
    model: Model | None = None,
    guide: Image | None = None,
    probability: Image | None = None,
    threads: int | None = None,
    on_result: Callable[[Result], None] | None = None,
    **settings: Any,
) -> Result:
    """Sample the boundaries that agree with the marks. `settings` are the fields of `Settings`.

    `model`, `guide` and `probability` are those of `Aids`. With either of the last two there need be no marks.
    `on_result` is shown the results on the way. Raises `InputError` for marks or settings that cannot be used.
    """
    try:
        chosen = Settings(**settings)
    except ValidationError as error:
        raise InputError(explain(error)) from None
    if threads is not None and threads < 1:
        raise InputError("threads: there must be at least one")
    threads = min(threads or os.cpu_count() or 1, CHAINS)
    with ThreadPoolExecutor(threads) as pool:
        workers = Workers(pool.map if threads > 1 else map)
        for result in stream(image, marks, chosen, Aids(model, guide, probability), workers):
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
    """Ever better results, until there are enough samples. The chains start from where `previous` left them."""
    with threadpool_limits(1, "blas"):
        clock, rng = _Stopwatch(), np.random.default_rng(settings.seed)
        said = Statements(place(image, marks), voxel_grid(image))
        check_consistent(said)

        def search_from(guide: Shape) -> Shape:
            nonlocal previous
            # A warm start would hide from R-hat that the body has moved.
            previous = None
            load_kernels()
            with clock.running():
                return search(said, guide, image.values.reshape(said.voxels.shape), settings, rng, workers)

        workers.check()
        prior, costs = set_up(image, said, settings, aids, rng, search_from)
        workers.check()
        load_kernels()
        target = make_target(prior, costs, settings.length_weight)
        voxels = Voxels.of(prior)

        chains = Chains(target, prior.field.variances, rng.spawn(CHAINS), workers)
        with clock.running():
            if previous is not None and previous.image is image:
                chains.states = [prior.carry_over(previous.prior, trace[-1]) for trace in previous.coefficients]
                chains.warm_up(annealing=2, stages=7)
            else:
                chains.warm_up()

        tally, kept = Tally(voxels, len(prior.field.modes)), []
        wanted = -(-settings.samples // CHAINS) if settings.samples else None
        while True:
            count = min(max(FIRST_ROUND, tally.draws // 2), LONGEST_ROUND)
            with clock.running():
                draws = chains.draw(count if wanted is None else min(count, wanted - tally.draws))
            tally.add(draws, workers)
            if settings.keep_samples:
                kept.append(draws.coefficients)
            trace = tally.sector_sizes, tally.energies, tally.coefficients
            samples = CHAINS * tally.draws
            result = Result(
                image, settings, samples, clock.seconds, prior, voxels, tally.histogram(), *trace, tuple(kept)
            )
            yield result
            if tally.draws == wanted or (wanted is None and result.status != "settling"):
                return


@cache
def load_kernels() -> None:
    """Compile the kernels, or read them from the cache, by running them once on a tiny example."""
    image = Image.from_array(np.zeros((12, 12)))
    said = Statements(place(image, [Mark(kind="boundary", points=((3, 5), (8, 5)))]), voxel_grid(image))
    prior = Prior.around(said, fit_guide(said))
    chains = Chains(make_target(prior, prior.level), prior.field.variances, np.random.default_rng(0).spawn(CHAINS))
    Tally(Voxels.of(prior), len(prior.field.modes)).add(chains.draw(1), chains.workers)


class _Stopwatch:
    seconds = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - start
