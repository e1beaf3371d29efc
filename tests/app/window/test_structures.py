from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QToolButton

from curvecast import Mark, Project, Settings, Structure, read_image, write_marks
from curvecast.files.images import write_image
from curvecast_app.document import Document
from shapes import arc, at_height, dice, ellipse, lumpy_volume, mark, picture

IMAGE, TRUTH, MARKS = lumpy_volume()


@pytest.fixture
def user(open_window):
    return open_window(Document.of(IMAGE, "case", MARKS))


def medians(user):
    return [each.on_grid(TRUTH.shape, 0.5) for each in user.window.work.document.segments]


def test_an_approved_structure_refuses_marks_and_gives_nothing_to_a_neighbour(user, dialogs):
    user.wait_for()
    user.press("Shift+A")
    (before,) = medians(user)
    user.press("6")
    user.click((24, 22, 20))
    assert (user.marks, "is approved" in user.window.statusBar().currentMessage()) == (tuple(MARKS), True)

    dialogs(None, fills=[{"name": "=Right", "label": "1"}, {"label": "49"}])
    user.press("Ctrl+N")
    user.window.work.viewing.go_to_slice(0, 8)
    user.outline(at_height(arc((36, 22), 8), 20))
    overlapping = user.wait_for().median()
    first, second = medians(user)
    assert (overlapping & before).any() and second.any()
    assert np.array_equal(first, before) and not (first & second).any()
    assert "Other structures take" in user.window.work.panel.loss.text()
    assert [(each.name, each.label) for each in user.window.work.document.segments][1] == ("=Right", 49)


def test_an_approved_slice_stays_while_its_neighbours_move(user):
    user.wait_for()
    user.window.work.viewing.go_to_slice(0, 11)
    (before,) = medians(user)
    user.press("A")
    marks, point = user.marks, IMAGE.to_physical(np.argwhere(before[12])[0] @ np.eye(3)[1:] + (12, 1, 0))
    user.press("6")
    user.click(point)
    assert user.marks == marks and user.window.work.board.large.label.text().endswith("✓")

    user.window.work.viewing.go_to_slice(0, 12)
    user.click(point)
    user.wait_for()
    (after,) = medians(user)
    assert np.array_equal(after[11], before[11]) and not np.array_equal(after[12], before[12])


def test_undo_returns_to_the_structure_that_was_edited_with_its_result(user, dialogs):
    user.wait_for()
    (before,) = medians(user)
    user.press("6")
    user.click((2, 2, 20))
    assert not medians(user)
    dialogs(None)
    user.press("Ctrl+N")
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    user.wait_for("effective")
    assert user.marks == tuple(MARKS) and np.array_equal(medians(user)[0], before)


def test_imported_labels_become_structures_and_keep_their_values_on_export(open_window, dialogs, tmp_path):
    labels = (TRUTH * np.where(np.arange(60) < 30, 10, 49)).astype("u1")
    write_image(replace(IMAGE, values=labels), tmp_path / "automatic.nii.gz")
    user = open_window(Document.of(IMAGE, "case"))
    dialogs(tmp_path / "automatic.nii.gz")
    user.press("Ctrl+I")
    user.qtbot.waitUntil(lambda: len(medians(user)) == 2, timeout=180_000)
    dialogs(tmp_path)
    user.press("Ctrl+E")
    exported = read_image(tmp_path / "labels.nii.gz").values
    assert min(dice(exported == value, labels == value) for value in (10, 49)) > 0.85
    assert (tmp_path / "sizes.csv").read_text().count("mL") == 2


def test_an_approved_slice_outlasts_removing_and_loading_marks(user, dialogs, tmp_path):
    user.wait_for()
    user.window.work.viewing.go_to_slice(0, 11)
    user.press("A")
    approved = tuple(mark for mark in user.marks if mark.approved)
    write_marks([*MARKS, Mark(kind="empty", points=[IMAGE.to_physical((11, 0, 0))], axis=2)], tmp_path / "marks.json")
    user.choose("Remove all marks")
    assert approved and user.marks == approved
    dialogs(tmp_path / "marks.json")
    user.press("Ctrl+L")
    assert user.marks == (*approved, *MARKS)


def test_an_approved_structure_refuses_a_start_before_any_file_is_chosen(user):
    user.wait_for()
    user.press("Shift+A")
    user.choose("Start from a mask…")
    assert "Withdraw" in user.window.status.currentMessage() and "Ctrl+E" in user.window.work.panel.hint.text()


def test_undoing_a_name_that_was_given_while_it_settled_leaves_a_settled_result(user):
    document = user.window.work.document
    document.edit("name", document.project.with_structure(0, replace(document.structure, name="Left", segment=None)))
    user.wait_for()
    user.press("Ctrl+Z")
    user.wait_for()
    assert (document.structure.name, document.structure.is_finished) == ("Structure 1", True)


def test_the_mark_in_hand_stays_with_its_structure_when_another_is_chosen(user, dialogs):
    dialogs(None)
    user.press("Ctrl+N")
    user.press("3")
    for point in at_height(arc((30, 22), 8), 20)[:30:10]:
        user.click(point)
    user.window.work.panel.structures.list.activated.emit(0)
    user.press("Return")
    assert [len(each.marks) for each in user.window.work.document.project.structures] == [len(MARKS), 1]


def test_only_the_last_edits_keep_large_results_and_older_ones_are_sampled_again(user, monkeypatch):
    monkeypatch.setattr("curvecast_app.document.SMALL_RESULTS", 0)
    user.wait_for()
    document = user.window.work.document
    for x in range(3):
        document.add(Mark(kind="outside", points=((x, 2, 20),)))
    document.history.setIndex(0)
    assert not document.segment
    user.wait_for()
    assert document.segment and user.marks == tuple(MARKS)


def test_withdrawing_approval_gives_back_what_a_neighbour_took(open_window):
    disc = picture(ellipse((60, 60), (30, 30), (14, 14)), noise=1)
    both = [Structure(f"{x}", x, marks=(mark("stroke", arc((x, 30), 14, 0, 220)),)) for x in (30, 36)]
    user = open_window(document := Document(Project(disc, tuple(both)), "discs"))
    user.qtbot.waitUntil(lambda: all(each.is_finished for each in document.project.structures), timeout=120_000)
    own = document.structure.segment.size.p50
    assert document.segment.size.p50 < 0.8 * own
    for _ in range(2):
        user.press("Shift+A")
    user.qtbot.waitUntil(lambda: document.structure.is_finished, timeout=120_000)
    assert document.structure.segment.size.p50 == pytest.approx(own, rel=0.05)


def test_a_slice_is_not_approved_while_it_settles(open_window):
    user = open_window(document := Document.of(IMAGE, "case", MARKS, settings=Settings(samples=10**7)))
    user.qtbot.waitUntil(lambda: document.segment is not None, timeout=120_000)
    user.press("A")
    assert user.marks == tuple(MARKS) and "settled" in user.window.status.currentMessage()


def test_the_approve_button_is_down_only_while_the_structure_is_approved(user):
    button = next(each for each in user.window.work.panel.structures.findChildren(QToolButton) if each.isCheckable())
    button.click()
    assert not button.isChecked()
    user.wait_for()
    button.click()
    assert button.isChecked() and user.window.work.document.structure.is_approved
    user.press("Ctrl+Z")
    assert not button.isChecked()
