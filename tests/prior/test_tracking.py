"""Picks follow the reflector between them."""

from dataclasses import replace

import numpy as np
import pytest

from curvecast import Image, sample
from curvecast.placing import place, voxel_grid
from curvecast.prior.statements import Statements
from curvecast.prior.tracking import MOVES, TURNS, _marginals
from seismic_scenes import folded_top, picks_along, seismic
from shapes import arc, ellipse, mark, picture

TOP = folded_top((100, 240), relief=4, fold=8)
TRACES = [0, 45, 110, 150, 200, 239]


def trace_of(image, picks, is_tracked=True):
    return Statements(place(image, [picks]), voxel_grid(image), image if is_tracked else None).traces[0]


def misses(trace, image):
    samples, traces = (trace.points / image.array_spacing).T
    return np.abs(samples - np.interp(traces, np.arange(len(TOP)), TOP))


@pytest.mark.parametrize("spacing", [1, (25, 4)])
def test_the_trace_follows_folds_that_a_spline_misses(spacing):
    image, _ = seismic(TOP, 100, spacing)
    picks = picks_along(image, TOP, TRACES)
    assert misses(trace_of(image, picks, is_tracked=False), image).mean() > 2
    assert misses(trace_of(image, picks), image).max() < 1.5


def test_offset_scale_polarity_and_the_order_of_the_picks_do_not_matter():
    image, _ = seismic(TOP, 100)
    first = trace_of(image, picks_along(image, TOP, TRACES))
    second = trace_of(replace(image, values=7 - 1e-6 * image.values), picks_along(image, TOP, TRACES[::-1]))
    assert np.allclose(first.points, second.points[::-1], atol=0.01)
    assert np.allclose(first.slack, second.slack[::-1], atol=0.01)


@pytest.mark.parametrize("filling", [0.0, np.nan])
def test_the_slack_is_wide_where_traces_are_missing(filling):
    image, _ = seismic(TOP, 100)
    picks = picks_along(image, TOP, TRACES)
    clear = trace_of(image, picks)
    image.values[:, 52:104] = filling
    dead = trace_of(image, picks)
    before, after = (np.interp(78, trace.points[:, 1], trace.slack) for trace in (clear, dead))
    assert after > 2 * before
    assert misses(dead, image)[dead.points[:, 1] > 110].max() < 1.5


@pytest.mark.parametrize(("contrast", "noise"), [(1, 0.3), (1, 10), (0, 0), (np.nan, 0)])
def test_a_picture_that_is_not_seismic_keeps_the_spline(contrast, noise):
    image = picture(contrast * ellipse((90, 90), (45, 45), (25, 25)), noise=noise)
    assert not trace_of(image, mark("picks", arc((45, 45), 25, 0, 300, 5))).is_tracked


def test_close_picks_are_kept_as_they_are():
    image, _ = seismic(TOP, 100)
    assert not trace_of(image, picks_along(image, TOP, np.arange(0, 240, 2))).is_tracked


def test_only_a_box_of_one_plane_is_read():
    section, _ = seismic(np.tile(TOP, 3), 100)
    read = []

    class Cube:
        shape, ndim, dtype = (100, 500, 720), 3, section.values.dtype

        def __getitem__(self, index):
            read.append(index)
            return section.values[index[0], index[2]]

    image = Image(Cube(), (1, 1, 1), (0, 0, 0), tuple(np.eye(3).ravel()))
    assert trace_of(image, mark("picks", [(n, 7, TOP[n]) for n in TRACES])).is_tracked
    assert [(index[1], index[2].stop < 360) for index in read] == [(7, True)]


@pytest.mark.parametrize("held", [(True, True), (True, False), (False, True)])
def test_the_recursion_agrees_with_a_sum_over_all_paths(held):
    weights, flat = np.random.default_rng(0).uniform(size=(3, 5, len(MOVES))), -MOVES[0]
    chances = np.zeros((4, 5))
    for path in np.ndindex(5, 5, 5, 5):
        if all(end == 2 or not is_held for end, is_held in zip((path[0], path[-1]), held, strict=True)):
            moves = np.diff(path) + flat
            turns = TURNS[moves[:-1], moves[1:]].prod() * np.sqrt(TURNS[flat, moves[[0, -1]]].prod())
            chances[range(4), path] += turns * weights[range(3), path[:-1], moves].prod()
    assert np.allclose(_marginals(weights, held), chances / chances.sum(1, keepdims=True))


def test_the_samples_follow_the_reflector_unless_the_evidence_is_off():
    image, truth = seismic(TOP, 100, (25, 4))
    marks = [picks_along(image, TOP, TRACES), mark("inside", image.to_physical([90, 120]))]
    with_image, without = (sample(image, marks, samples=200, evidence=kind).probability() for kind in ("auto", "none"))
    assert ((without > 0.5) != truth).sum() > 2 * len(TOP)
    assert ((with_image > 0.5) != truth).sum() < 0.4 * len(TOP)
    assert np.minimum(with_image, 1 - with_image).sum() < len(TOP)


def test_picks_that_end_within_the_section_are_the_top_of_a_body():
    image, truth = seismic(TOP, 100)
    marks = [picks_along(image, TOP, TRACES[1:-1]), mark("inside", (120, 75))]
    found = sample(image, marks, samples=100).median()
    assert (found != truth)[:75, 50:195].sum(0).mean() < 0.7
