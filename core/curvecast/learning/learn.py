"""From finished cases to a model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from curvecast.errors import InputError
from curvecast.evidence.histograms import Histograms
from curvecast.learning.cases import MOST_CASES, Case, exemplars_by_side
from curvecast.learning.training import examples_of, train
from curvecast.model import Model
from curvecast.prior.shape import Shape
from curvecast.sampling import sample
from curvecast.summaries.metrics import errors_made_and_expected

MOST_EXEMPLARS = 24
MOST_REHEARSED = 10
"""Cases on which the bounds are calibrated."""


def learn(cases: Sequence[Case], on_progress: Callable[[float], None] = lambda share: None) -> Model:
    """`on_progress` is told the share that is done, and may raise to cancel. The same cases give the same model."""
    if not 1 <= len(cases) <= MOST_CASES:
        raise InputError(f"a model is learned from 1 to {MOST_CASES} cases, not {len(cases)}")
    if len({len(case.image.long_axes) for case in cases}) > 1:
        raise InputError("the cases mix 2D and 3D images")
    with threadpool_limits(1, "blas"):
        rng, everyone, sides = np.random.default_rng(0), range(len(cases)), exemplars_by_side(cases)

        def exemplars(numbers: Iterable[int]) -> tuple[Shape, ...]:
            return tuple(exemplar for n in numbers for exemplar in sides[n].values())[:MOST_EXEMPLARS]

        examples = []
        for n, case in enumerate(cases):
            on_progress(0.25 * n / len(cases))
            examples.append(examples_of(case, sides[n], exemplars([k for k in everyone if k != n] or [n]), rng))

        def model_of(numbers: Sequence[int], done: float) -> Model:
            network = train([examples[n] for n in numbers], rng, lambda: on_progress(done))
            counts = np.sum([cases[n].histograms.counts for n in numbers], axis=0)
            return Model(exemplars(numbers), network, Histograms(counts))

        model = model_of(everyone, 0.25)
        if len(cases) == 1:
            return model
        halves = model_of(everyone[1::2], 0.35), model_of(everyone[::2], 0.45)
        trials = [(case, halves[n % 2]) for n, case in enumerate(cases[:MOST_REHEARSED])]
        return replace(model, looseness=_calibrate(trials, lambda share: on_progress(0.55 + 0.45 * share)))


def _calibrate(trials: list[tuple[Case, Model]], on_progress: Callable[[float], None]) -> tuple[float, float]:
    """The looseness at which each case, marked afresh and given a model that never saw it, errs as much as expected."""
    looseness, rounds = np.ones(2), 2
    for round_ in range(rounds):
        errors = np.zeros((2, 2))
        for n, (case, model) in enumerate(trials):
            for way, marks in enumerate(case.rehearsals):
                on_progress((round_ + n / len(trials)) / rounds)
                result = sample(
                    case.image, marks, model=replace(model, looseness=(looseness[0], looseness[1])), samples=80
                )
                errors[way] += np.divide(errors_made_and_expected(result.probability(), case.mask), case.mask.sum())
        # A few cases measure the surprise poorly, so they move the looseness only part of the way.
        surprise = (errors[:, 0] + 1e-3) / (errors[:, 1] + 1e-3)
        looseness = np.clip(looseness * surprise ** (1.2 * len(trials) / (len(trials) + 1)), 0.4, 2.5)
    return float(looseness[0]), float(looseness[1])
