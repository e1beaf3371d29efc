import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressDialog, QPushButton

from curvecast.files.images import write_image
from curvecast_app.document import Document
from shapes import lumpy_volume

IMAGE, TRUTH, MARKS = lumpy_volume()


@pytest.fixture
def user(open_window):
    return open_window(Document.of(IMAGE, "case", MARKS))


def test_a_click_on_the_solid_goes_to_its_near_surface(user):
    median, solid = user.wait_for().median(), user.window.work.board.solid
    user.qtbot.waitUntil(lambda: solid.picture is not None, timeout=60_000)
    QTest.mouseClick(solid, Qt.MouseButton.LeftButton)
    voxel = user.window.work.viewing.voxel
    around = median[tuple(slice(index - 1, index + 2) for index in voxel)]
    assert around.any() and not around.all() and voxel[1] < 22


def test_the_strip_shows_no_doubt_on_an_outlined_slice_and_goes_to_a_slice(user):
    user.wait_for()
    strip = user.window.work.board.large.slider
    assert strip.marked == {8: False} and strip.doubt[8] == 0 < strip.doubt[11]
    QTest.mouseClick(strip, Qt.MouseButton.LeftButton, pos=QPointF(strip.width() * 3.5 / 18, 9).toPoint())
    assert user.canvas().index == 3


def test_the_samples_play_until_the_marks_change(user):
    user.wait_for()
    user.press("P")
    curve, frames = user.canvas().posterior.sample, set()
    user.qtbot.waitUntil(lambda: frames.add(curve.getData()[0].tobytes()) or len(frames - {b""}) > 2, timeout=60_000)
    user.press("6")
    user.click((2, 2, 25))
    assert not len(curve.getData()[0])


def test_one_view_takes_all_the_room_and_gives_it_back(user):
    board = user.window.work.board
    for is_alone in (True, False):
        user.press("X")
        assert [view.isVisible() for view in (*board.views, board.solid)] == [True, *[not is_alone] * 3]


def test_a_dropped_file_opens_and_the_next_start_remembers_it_and_the_overlays(open_window, tmp_path):
    write_image(IMAGE, tmp_path / "t2.nrrd")
    user, data = open_window(None), QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "t2.nrrd")])
    plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *plain))
    user.qtbot.waitUntil(lambda: user.window.has_work)
    user.window.work.panel.overlays.toggles["bounds"].click()
    user.window.close()

    user = open_window(None)
    next(each for each in user.window.centralWidget().findChildren(QPushButton) if "t2.nrrd" in each.text()).click()
    user.qtbot.waitUntil(lambda: user.window.has_work)
    assert np.array_equal(user.window.work.document.image.values, IMAGE.values)
    assert not user.window.work.viewing.shows("bounds")


def test_long_work_can_be_left(user):
    QTimer.singleShot(0, lambda: user.window.findChild(QProgressDialog).cancel())
    gate = threading.Event()
    assert user.window.dialogs.attempt(lambda: gate.wait(60) or "late") is None
    gate.set()


def test_everything_fits_a_small_screen(user):
    user.window.resize(1366, 700)
    user.wait_for()
    assert user.window.height() == 700 and not user.window.work.panel.verticalScrollBar().isVisible()
