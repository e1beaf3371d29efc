"""A stroke that narrowly misses a crossing outline."""

import numpy as np
import pytest

from curvecast import sample
from curvecast.prior.meeting import made_to_meet
from curvecast.tracing import outlines
from shapes import ellipse, mark, picture, statements

TRUTH = ellipse((16, 90, 90), (8, 45, 45), (6.5, 30, 34))
IMAGE = picture(TRUTH, (0.6, 0.6, 4), noise=3)
AXIAL, SAGITTAL = outlines(IMAGE, TRUTH, 0, 8)[0], outlines(IMAGE, TRUTH, 2, 45)[0]
FRONT = np.argmax(TRUTH[11, :, 45])


def stroke(inward):
    rows = FRONT - 0.5 + inward + np.array([4, 1, 0, 1, 4])
    return mark("stroke", IMAGE.to_physical(np.c_[[11] * 5, rows, [29, 37, 45, 53, 61]]))


def front_of(marks):
    """The rows of the median, where the two planes meet."""
    return np.flatnonzero(sample(IMAGE, marks, samples=100, seed=0).median()[11, :, 45])


@pytest.mark.parametrize("inward", [-5, 5])
def test_the_later_trace_holds_and_leaves_no_gap(inward):
    for marks, first in (([SAGITTAL, stroke(inward)], FRONT + inward), ([stroke(inward), SAGITTAL], FRONT)):
        rows = front_of([AXIAL, *marks])
        assert rows[0] == first
        assert (np.diff(rows) == 1).all()


def test_an_approved_outline_holds_against_a_later_stroke():
    assert front_of([AXIAL, SAGITTAL.model_copy(update={"approved": True}), stroke(5)])[0] == FRONT


def test_an_outline_gives_way_only_near_the_crossing():
    before = statements(IMAGE, [SAGITTAL, stroke(5)])
    old, new = (said.sections[0].fill(said.voxels) for said in (before, made_to_meet(before)))
    slices, rows = np.nonzero(old != new)
    assert 11 in slices
    assert np.abs(slices - 11).max() <= 2
    assert rows.max() < 45


def test_traces_that_meet_are_left_alone():
    said = statements(IMAGE, [AXIAL, SAGITTAL, stroke(0)])
    assert made_to_meet(said) is said
