import numpy as np
import pytest

from curvecast import Image, MarkError, sample
from shapes import arc, at_height, mark

IMAGE = Image.from_array(np.zeros((20, 60, 60)), (1, 1, 2))
CIRCLE = mark("outline", at_height(arc((30, 30), 12), 20))


def coronal_circle(radius, **more):
    return mark("outline", np.insert(arc((30, 20), radius), 1, 30, axis=1), **more)


@pytest.mark.parametrize(
    "other",
    [
        mark("inside", (50, 30, 20)),
        mark("outside", (30, 30, 20)),
        mark("boundary", (55, 30, 20)),
        mark("stroke", [(2, 2, 20), (8, 2, 20)]),
        mark("stroke", [(55, 30, 10), (55, 30, 30)]),
        mark("empty", (0, 0, 20), axis=2),
        mark("empty", (30, 0, 0), axis=0),
        coronal_circle(5),
    ],
    ids=lambda each: each.kind,
)
def test_a_contradiction_names_both_marks(other):
    with pytest.raises(MarkError, match=rf"mark 1 \(outline\) contradicts mark 3 \({other.kind}\)") as caught:
        sample(IMAGE, [CIRCLE, mark("outside", (2, 2, 2)), other])
    assert caught.value.marks == (0, 2)


def test_a_voxel_cannot_be_on_both_sides():
    with pytest.raises(MarkError, match="one voxel on both sides"):
        sample(IMAGE, [CIRCLE, mark("inside", (30, 30, 24)), mark("outside", (30.2, 30, 24))])


@pytest.mark.parametrize("other", [coronal_circle(10), coronal_circle(5, tolerance=3), CIRCLE])
def test_a_small_miss_a_wide_tolerance_or_a_repeat_is_no_contradiction(other):
    assert sample(IMAGE, [CIRCLE, other], samples=8).median()[10, 30, 30]
