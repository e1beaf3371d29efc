import numpy as np
import pytest

from curvecast import Image, MarkError
from curvecast.placing import MOST_MARKS, place
from shapes import mark

IMAGE = Image.from_array(np.zeros((10, 30, 30)), (1, 1, 3))


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (mark("inside", (5, 5)), "has 2 coordinates a point, but the image is 3D"),
        (mark("inside", (5, 5, 90)), "lies outside the image"),
        (mark("stroke", [(5, 5, 3), (1e12, 5, 3)]), "lies outside the image"),
        (mark("outline", [(2, 2, 0), (20, 5, 9), (5, 20, 21)]), "does not lie on one plane"),
    ],
)
def test_a_mark_that_does_not_fit_is_named_with_its_cause(wrong, cause):
    with pytest.raises(MarkError, match=rf"mark 2 \({wrong.kind}\) {cause}"):
        place(IMAGE, [mark("inside", (5, 5, 3)), wrong])


def test_a_curve_is_put_on_the_slice_that_it_lies_in():
    (placed,) = place(IMAGE, [mark("outline", [(2, 2, 6.4), (20, 5, 6.4), (5, 20, 6.4)])])
    assert placed.plane == (0, 2)
    assert (placed.points[:, 0] == 6).all()


def test_too_many_marks_are_refused():
    with pytest.raises(MarkError, match="the limit is 5,000"):
        place(IMAGE, [mark("inside", (5, 5, 3))] * (MOST_MARKS + 1))
