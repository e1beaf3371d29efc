"""Parallel outlines say nothing of where the body ends."""

import numpy as np
import pytest

from curvecast import sample
from curvecast.tracing import outlines
from shapes import all_masks, ellipse, mark, picture, statements

TRUTH = ellipse((40, 50, 50), (20, 25, 25), (13, 15, 17))
IMAGE = picture(TRUTH, noise=3)
PARALLEL = [*outlines(IMAGE, TRUTH, 0, 17), *outlines(IMAGE, TRUTH, 0, 23)]


@pytest.mark.parametrize(
    ("more", "ends"),
    [
        ([], [(0, -1, 17), (0, 1, 23)]),
        ([mark("empty", (0, 0, 34), axis=2)], [(0, -1, 17)]),
        ([mark("inside", (25, 25, 30))], [(0, -1, 17), (0, 1, 30)]),
        (outlines(IMAGE, TRUTH, 1, 25), []),
    ],
)
def test_an_end_is_open_until_a_mark_closes_it(more, ends):
    assert statements(IMAGE, [*PARALLEL, *more]).open_ends == ends


def test_the_samples_differ_more_at_an_open_end_and_keep_the_outlines(monkeypatch):
    def masks():
        return all_masks(sample(IMAGE, PARALLEL, samples=200, seed=1, keep_samples=True))

    def spread(samples):
        return np.std(samples[:, 24:, 25, 25].sum(1))

    opened = masks()
    monkeypatch.setattr("curvecast.prior.ends.SPREAD", 0)
    assert spread(opened) > 1.3 * spread(masks())
    assert (opened[:, [17, 23]] == TRUTH[[17, 23]]).all()
