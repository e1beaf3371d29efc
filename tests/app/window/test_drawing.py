import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt

from curvecast_app.document import Document
from shapes import arc, at_height, ellipse, lumpy_volume, picture

Z = 22.5
CIRCLE = at_height(arc((24, 22), 11), Z)


@pytest.fixture
def user(open_window):
    return open_window(Document.of(lumpy_volume()[0], "case"))


@pytest.mark.parametrize(("digit", "kind"), [("4", "boundary"), ("5", "inside"), ("6", "outside"), ("7", "empty")])
def test_a_click_makes_a_mark_where_it_lands(user, digit, kind):
    user.press(digit)
    user.click((11.3, 30.6, Z))
    (mark,) = user.marks
    assert (mark.kind, mark.axis) == (kind, 2 if kind == "empty" else None)
    assert mark.points[0] == pytest.approx((11.3, 30.6, Z), abs=user.canvas().pixel)


@pytest.mark.parametrize("scale", ["1.5", "2"])
def test_clicks_land_on_a_high_density_screen(scale):
    test = f"{__file__}::test_a_click_makes_a_mark_where_it_lands[5-inside]"
    environment = os.environ | {"QT_SCALE_FACTOR": scale}
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("digit", "kind"), [("1", "outline"), ("2", "stroke"), ("8", "sketch")])
def test_a_drag_makes_a_curve_along_its_path(user, digit, kind):
    user.press(digit)
    user.drag(np.vstack([CIRCLE, CIRCLE[:1]]))
    (mark,) = user.marks
    assert mark.kind == kind
    assert np.linalg.norm(np.subtract(mark.points, (24, 22, Z)), axis=1) == pytest.approx(11, abs=0.15)


def test_enter_ends_the_picks_and_escape_drops_them(user):
    user.press("3")
    for key in ("Return", "Esc", "Return"):
        for point in CIRCLE[:24:8] if key == "Esc" or not user.marks else []:
            user.click(point)
        user.press(key)
    assert [(mark.kind, len(mark.points)) for mark in user.marks] == [("picks", 3)]


def test_the_other_views_take_marks_on_their_own_planes(user):
    user.outline(np.insert(arc((22, 20), 9), 0, 24, axis=1), "Sagittal")
    assert {point[0] for point in user.marks[0].points} == {24}


def test_an_outline_drawn_across_an_old_one_replaces_it_and_one_within_is_a_hole(user):
    for points in (CIRCLE, CIRCLE + np.array([3, 0, 0]), at_height(arc((26, 22), 4), Z)):
        user.outline(points)
    assert [np.mean(mark.points, axis=0)[0].round() for mark in user.marks] == [27, 26]


def test_control_click_removes_a_mark_and_undo_brings_it_back(user):
    user.outline(CIRCLE)
    drawn = user.marks
    user.click(CIRCLE[5], modifier=Qt.KeyboardModifier.ControlModifier)
    assert user.marks == ()
    user.press("Ctrl+Z")
    assert user.marks == drawn
    user.press("Ctrl+Shift+Z")
    assert user.marks == ()


def test_new_marks_take_the_chosen_tolerance(user):
    user.window.work.panel.marks.tolerance.setValue(1.2)
    user.outline(CIRCLE)
    assert user.marks[0].tolerance == 1.2


def test_a_picture_has_one_view_and_takes_marks_in_its_own_coordinates(open_window):
    user = open_window(Document.of(picture(ellipse((60, 90), (30, 45), (15, 20))), "picture"))
    user.press("4")
    user.click((70.2, 12.4))
    assert len(user.window.work.board.views) == 1
    assert user.marks[0].points[0] == pytest.approx((70.2, 12.4), abs=0.15)


@pytest.mark.parametrize("can_redo", [False, True])
def test_redo_spares_the_picks_in_hand(user, can_redo):
    if can_redo:
        user.outline(CIRCLE)
        user.press("Ctrl+Z")
    user.press("3")
    for point in CIRCLE[:24:8]:
        user.click(point)
    user.press("Ctrl+Y")
    user.press("Return")
    assert [(mark.kind, len(mark.points)) for mark in user.marks] == [("picks", 3)]
