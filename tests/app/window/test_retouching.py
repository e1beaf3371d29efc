import numpy as np
import pytest

from curvecast import Image
from curvecast_app.document import Document
from shapes import arc, at_height, lumpy_volume, mark

Z = 22.5
CIRCLE = at_height(arc((24, 22), 11), Z)


@pytest.fixture
def user(open_window):
    user = open_window(Document.of(lumpy_volume()[0], "case"))
    user.outline(CIRCLE)
    return user


def radii(points):
    return np.linalg.norm(np.subtract(points, (24, 22, Z)), axis=1)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("order", [1, -1])
def test_a_stroke_across_an_outline_cuts_off_the_smaller_part(user, side, order):
    user.press("2")
    user.drag(np.linspace((24 + 7 * side, 8, Z), (24 + 7 * side, 36, Z), 40)[::order])
    (outline,) = user.marks
    across = side * (np.array(outline.points)[:, 0] - 24)
    assert outline.kind == "outline" and (across.min(), across.max()) == pytest.approx((-11, 7), abs=0.6)
    assert radii(outline.points).max() < 11.5
    assert np.linalg.norm(np.diff([*outline.points, outline.points[0]], axis=0), axis=1).max() < 2.5


def test_a_stroke_from_the_outline_and_back_adds_a_bulge(user):
    user.press("2")
    user.drag(at_height(arc((24, 32.3), 4, 0, 180), Z))
    (outline,) = user.marks
    assert (radii(outline.points).min(), radii(outline.points).max()) == pytest.approx((11, 14.3), abs=0.4)


def test_a_mark_is_selected_dragged_and_deleted(user):
    before = np.array(user.marks[0].points)
    user.press("0")
    user.drag(np.linspace(CIRCLE[7], CIRCLE[7] + (3, -2, 0), 5))
    assert np.array(user.marks[0].points) - before == pytest.approx(np.tile((3, -2, 0), (len(before), 1)), abs=0.15)
    assert user.window.work.panel.marks.list.currentRow() == 0
    user.press("Del")
    assert user.marks == ()


def test_one_pick_moves_by_itself(open_window):
    picks = mark("picks", [(10, 10), (30, 12), (50, 10)])
    user = open_window(Document.of(Image.from_array(np.eye(60)), "picture", [picks]))
    user.press("0")
    user.drag([(30, 12), (30, 16), (31, 20)])
    assert np.allclose(user.marks[0].points, [(10, 10), (31, 20), (50, 10)], atol=0.15)


def test_a_brush_on_thick_slices_is_round_in_millimetres_and_paints_over_the_other_side(open_window):
    image = Image.from_array(np.random.default_rng(0).normal(size=(7, 80, 80)), (0.5, 0.5, 5))
    user = open_window(Document.of(image, "thick"))
    user.window.work.panel.marks.radius.setValue(1)
    user.press("5")
    user.drag([(10, 20, 15), (30, 20, 15)])
    assert np.ptp(user.marks[0].points, axis=0) == pytest.approx((22, 2, 0), abs=1.01)
    user.press("6")
    user.drag([(20, 20, 6), (20, 20, 24)], "Coronal")
    inside, outside = (set(each.points) for each in user.marks)
    assert (20, 20, 15) in outside and not inside & outside and {z for *_, z in outside} == {5, 10, 15, 20, 25}
