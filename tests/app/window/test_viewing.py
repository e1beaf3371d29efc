import numpy as np
import pytest
from PySide6.QtCore import Qt

from curvecast_app.document import Document
from shapes import lumpy_volume

Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier


@pytest.fixture
def user(open_window):
    return open_window(Document.of(lumpy_volume()[0], "case"))


def test_wheel_and_arrows_step_one_slice_a_notch(user):
    seen = []
    for action in (lambda: user.turn_wheel(1), *[lambda: user.turn_wheel(0.5)] * 2, lambda: user.press("Down")):
        action()
        seen.append(user.canvas().index)
    assert seen == [10, 10, 11, 10]


def test_a_millimetre_is_as_long_across_thick_slices_as_within_them(user):
    origin, back, up = (user.pixel_of(point, "Sagittal") for point in [(0, 0, 0), (0, 40, 0), (0, 0, 40)])
    assert back.x() - origin.x() == pytest.approx(origin.y() - up.y(), abs=1)
    assert back.x() > origin.x()


def test_shift_moves_the_crosshair_and_the_other_views_follow(user):
    user.click((8, 32, 22.5), modifier=Modifier.ShiftModifier)
    assert (user.canvas("Sagittal").index, user.canvas("Coronal").index, user.marks) == (10, 40, ())


def test_zoom_and_pan_move_the_view_and_r_resets_it(user):
    corner = user.pixel_of((0, 0, 0))
    for action in (
        lambda: user.turn_wheel(2, Modifier.ControlModifier),
        lambda: user.drag([(20, 20, 0), (20, 10, 0)], button=Button.RightButton),
        lambda: user.drag([(20, 20, 0), (30, 20, 0)], button=Button.MiddleButton),
    ):
        action()
        assert (user.pixel_of((0, 0, 0)) - corner).manhattanLength() > 30
        user.press("R")
        assert (user.pixel_of((0, 0, 0)) - corner).manhattanLength() <= 2
    assert user.marks == ()


def test_the_contrast_tool_widens_the_window(user):
    before = np.ptp(user.canvas().picture.getLevels())
    user.press("9")
    user.drag([(10, 20, 0), (30, 20, 0)])
    assert np.ptp(user.canvas().picture.getLevels()) > 1.5 * before


def test_the_neurological_view_puts_the_patients_left_on_the_left(user):
    def left_is_on_the_left():
        return user.pixel_of((30, 20, 20)).x() < user.pixel_of((10, 20, 20)).x(), user.canvas().letters[0]

    assert left_is_on_the_left() == (False, "R")
    user.choose("Radiological or neurological")
    assert left_is_on_the_left() == (True, "L")
