import threading

import numpy as np
import pytest
from PySide6.QtGui import QImage

from curvecast import sampling
from curvecast_app.document import Document
from curvecast_app.running.snapshot import Snapshot
from shapes import arc, at_height, dice, lumpy_volume


@pytest.fixture
def user(open_window):
    image, _, marks = lumpy_volume()
    return open_window(Document.of(image, "case", marks))


def coloured_pixels(canvas):
    picture = canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return (np.ptp(np.frombuffer(picture.constBits(), np.uint8).reshape(-1, 4)[:, :3], axis=1) > 25).sum()


def test_three_outlines_drawn_by_hand_settle_on_the_body(open_window):
    image, truth, marks = lumpy_volume()
    user = open_window(Document.of(image, "case"))
    user.turn_wheel(-1)
    for mark, view in zip(marks, ("Axial", "Coronal", "Sagittal"), strict=True):
        user.outline(np.array(mark.points), view)
    assert dice(user.wait_for().median(), truth) > 0.94
    assert user.window.work.panel.size_label.text().endswith(" mL")


def test_overlays_show_in_every_view_and_g_hides_them(user):
    user.wait_for()
    canvases = [view.canvas for view in user.window.work.board.views]
    assert min(map(coloured_pixels, canvases)) > 2000
    user.press("G")
    assert max(map(coloured_pixels, canvases)) == 0


def test_n_goes_to_each_place_in_its_view_with_its_tool(user):
    result = user.wait_for()
    user.press("9")
    for place in result.next:
        user.press("N")
        canvas = user.canvas()
        assert canvas.frame.slicing.across == 2 - place.axis
        assert canvas.viewing.voxel == pytest.approx(result.image.to_indices(place.point))
        assert canvas.drawing.tool.kind == place.kind
    assert {place.kind for place in result.next} == {"outline", "boundary"}


def test_n_goes_to_the_doubt_and_a_click_there_settles_it(user):
    before = user.wait_for()
    user.press("N")
    voxel = user.window.work.viewing.voxel
    assert 0.05 < before.probability()[tuple(voxel)] < 0.95
    user.press("5")
    user.click(before.image.to_physical(voxel))
    assert user.wait_for().probability()[tuple(voxel)] == 1


def test_no_sample_of_old_marks_is_shown_after_an_edit(user):
    old, run, shown = user.wait_for(), user.window.work.run, []
    old_run = run.snapshot.run
    run.updated.connect(lambda: shown.append(run.snapshot.result))
    user.press("6")
    user.click((2, 2, 0))
    run.sampler.published.emit(Snapshot(old_run, old), None)
    assert run.snapshot.result is None
    assert not user.canvas().posterior.tint.isVisible()
    user.wait_for()
    assert {len(result.prior.said.marks) for result in shown if result} == {4}


def test_undoing_the_only_mark_clears_the_picture(open_window):
    user = open_window(Document.of(lumpy_volume()[0], "case"))
    user.outline(at_height(arc((24, 22), 11), 22.5))
    user.wait_for("effective samples")
    user.press("Ctrl+Z")
    user.qtbot.wait(100)
    assert (user.window.work.run.snapshot.result, coloured_pixels(user.canvas())) == (None, 0)


def test_a_contradiction_is_named_and_undo_recovers(user):
    user.window.work.viewing.go_to_slice(0, 8)
    user.press("6")
    user.click((20, 18, 20))
    user.wait_for("Mark 1 (outline) contradicts mark 4 (outside)")
    user.press("Ctrl+Z")
    assert user.wait_for() is not None


def test_the_user_can_draw_while_the_kernels_compile(open_window, monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(sampling, "load_kernels", lambda: compiled.wait(60))
    user = open_window(Document.of(lumpy_volume()[0], "case"))
    user.outline(at_height(arc((24, 22), 11), 22.5))
    status = user.status
    compiled.set()
    assert status.startswith("Getting ready")
    assert user.wait_for("effective samples").median()[9, 28, 30]


def test_a_failure_to_compile_is_reported(open_window, monkeypatch):
    monkeypatch.setattr(sampling, "load_kernels", lambda: 1 / 0)
    user = open_window(None)
    user.qtbot.waitUntil(lambda: "ZeroDivisionError" in user.window.status.currentMessage(), timeout=30_000)


def test_an_edit_tells_the_views_once(user):
    user.wait_for()
    work, told = user.window.work, []
    work.run.updated.connect(lambda: told.append(work.run.snapshot.result))
    work.viewing.changed.connect(lambda: told.append("viewing"))
    work.document.remove(0)
    assert told == [None]


def test_a_late_snapshot_of_a_closed_document_is_dropped(user):
    run = user.window.work.run
    user.window.show_document(None)
    run.sampler.published.emit(Snapshot(run.snapshot.run, is_done=True), None)
    assert not run.snapshot.is_done
