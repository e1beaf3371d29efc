import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox, QProgressDialog

from curvecast import InputError, Mark, Project, Settings, Structure, read_image, read_marks
from curvecast.files.images import write_image
from curvecast.segment import Size
from curvecast_app.document import Document
from disks import contents
from shapes import lumpy_volume

Answer = QMessageBox.StandardButton


@pytest.fixture
def user(open_window):
    image, _, marks = lumpy_volume()
    return open_window(Document.of(image, "<b>case</b>", marks))


def test_export_writes_what_is_shown_and_the_marks(user, dialogs, tmp_path):
    result, asked = user.wait_for(), dialogs(tmp_path)
    user.press("Ctrl+E")
    assert np.array_equal(read_image(tmp_path / "probability.nii.gz").values, result.probability())
    assert (tuple(read_marks(tmp_path / "marks.json")), asked) == (user.marks, [])


def test_export_asks_before_it_replaces_anything(user, dialogs, tmp_path):
    (tmp_path / "mask.nii.gz").write_text("earlier")
    user.wait_for()
    asked = dialogs(tmp_path, Answer.Cancel)
    user.press("Ctrl+E")
    assert "mask.nii.gz" in asked[0]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(("answer", "closes"), [(Answer.Cancel, False), (Answer.Discard, True), (Answer.Save, True)])
def test_closing_offers_to_save_new_marks(user, dialogs, tmp_path, answer, closes):
    user.press("6")
    user.click((2, 2, 0))
    dialogs(tmp_path / "work", answer)
    assert user.window.close() == closes
    assert (tmp_path / "work.curvecast").exists() == (answer == Answer.Save)


def test_the_window_stays_open_if_the_save_fails(user, dialogs, tmp_path):
    user.press("6")
    user.click((2, 2, 0))
    asked = dialogs(tmp_path / "gone" / "work", Answer.Save)
    assert not user.window.close()
    assert "No such file" in asked[-1]


def test_a_bad_marks_file_is_explained_and_loses_nothing(user, dialogs, tmp_path):
    (tmp_path / "far.json").write_text('{"version": 1, "marks": [{"kind": "inside", "points": [[900, 0, 0]]}]}')
    before, asked = user.marks, dialogs(tmp_path / "far.json")
    user.press("Ctrl+L")
    assert ("lies outside the image" in asked[0], user.marks) == (True, before)


def test_an_image_opens_from_the_welcome_page(open_window, dialogs, tmp_path):
    write_image(lumpy_volume()[0], tmp_path / "t2.nii.gz")
    user = open_window(None)
    dialogs(tmp_path / "t2.nii.gz")
    user.choose("Open an image or a project…")
    assert (user.window.windowTitle(), len(user.window.work.board.views)) == ("t2.nii.gz[*] – curvecast", 3)


def test_an_export_waits_for_the_result_makes_its_folder_and_keeps_the_label_value(open_window, dialogs, tmp_path):
    image, _, marks = lumpy_volume()
    user = open_window(Document.of(image, "case", marks, label=49))
    dialogs(folder := tmp_path / "new" / "export")
    user.press("Ctrl+E")
    assert read_image(folder / "mask.nii.gz").values.max() == 49


def test_the_summary_has_the_size_that_is_shown(user, dialogs, tmp_path):
    user.wait_for()
    document = user.window.work.document
    stored = replace(document.structure.segment, size=Size(1, 2, 3))
    document.edit(
        "approve", document.project.with_structure(0, replace(document.structure, segment=stored)).approved(0)
    )
    dialogs(tmp_path)
    user.press("Ctrl+E")
    assert json.loads((tmp_path / "summary.json").read_text())["size"]["p50"] == 2


def test_an_unexpected_error_is_shown_and_logged_without_its_message(user, caplog):
    user.window.status.report(KeyError("Ivanov"))
    for words in (user.window.status.currentMessage(), caplog.text):
        assert "KeyError" in words and "Ivanov" not in words


def test_cancelled_exports_leave_the_workers_free(open_window, dialogs, tmp_path):
    image, _, marks = lumpy_volume()
    user = open_window(Document.of(image, "case", marks, settings=Settings(samples=10**7)))
    dialogs(tmp_path / "export")
    canceller = QTimer(interval=20)
    canceller.timeout.connect(lambda: [bar.cancel() for bar in user.window.findChildren(QProgressDialog)])
    canceller.start()
    for _ in range(3):
        user.press("Ctrl+E")
    canceller.stop()
    saved = user.window.dialogs.jobs.start(lambda: "saved")
    assert saved.result(timeout=30) == "saved" and not (tmp_path / "export").exists()


def test_an_export_that_fails_midway_leaves_the_earlier_one_whole(user, dialogs, tmp_path, monkeypatch):
    def refuse(*_):
        raise InputError("No space left on device")

    asked = dialogs(tmp_path, Answer.Yes)
    user.press("Ctrl+E")
    earlier = contents(tmp_path)
    user.press("6")
    user.click((2, 2, 20))
    monkeypatch.setattr("curvecast.export", refuse)
    user.press("Ctrl+E")
    assert "No space left" in asked[-1] and contents(tmp_path) == earlier


def test_an_export_names_another_structure_that_cannot_be_sampled(open_window, dialogs, tmp_path):
    image, _, marks = lumpy_volume()
    faulty = Structure("Left", 2, marks=(*marks, Mark(kind="outside", points=[(20, 18, 20)])))
    user = open_window(Document(Project(image, (Structure(marks=tuple(marks)), faulty)), "case"))
    asked = dialogs(tmp_path)
    user.press("Ctrl+E")
    assert asked[0].startswith("Left: mark 1") and not contents(tmp_path)
