from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QProgressDialog

from curvecast import read_model
from curvecast.files.cases import write_case
from curvecast.files.images import write_image
from curvecast.tracing import central_outlines
from curvecast_app.document import Document
from shapes import comma, dice

IMAGE, TRUTH = comma(0)
LEARN = "Learn a model from finished cases…"


@pytest.fixture
def user(open_window):
    return open_window(Document.of(IMAGE, "case"))


def test_a_chosen_label_starts_the_sampling_and_undo_takes_it_away(user, dialogs, tmp_path, monkeypatch):
    write_image(replace(IMAGE, values=np.where(TRUTH, 10, 49).astype("u1")), tmp_path / "labels.nrrd")
    dialogs(tmp_path / "labels.nrrd")
    monkeypatch.setattr(QInputDialog, "getItem", lambda *given: (given[3][1], True))
    user.choose("Start from a mask…")
    assert dice(user.wait_for().median(), TRUTH) > 0.95
    user.press("Ctrl+Z")
    assert user.window.work.run.snapshot.result is None


def test_an_image_is_refused_as_a_probability_map(user, dialogs, tmp_path):
    write_image(IMAGE, tmp_path / "t1.nrrd")
    asked = dialogs(tmp_path / "t1.nrrd")
    user.choose("Use a probability map…")
    assert "t1.nrrd: probabilities lie from 0 to 1" in asked[0]


def test_a_kept_case_teaches_a_model_that_follows_to_the_next_image(open_window, dialogs, tmp_path, monkeypatch):
    user = open_window(Document.of(IMAGE, "case", central_outlines(IMAGE, TRUTH)))
    user.wait_for()
    dialogs(tmp_path)
    user.choose("Keep as a finished case…")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.model"), ""))
    user.choose(LEARN)
    assert len(read_model(tmp_path / "a.model").exemplars) == 1
    model = user.window.work.document.aids.model
    dialogs(tmp_path / "case-1" / "image.nii.gz", QMessageBox.StandardButton.Discard)
    user.choose("Open an image or a project…")
    assert (user.marks, user.window.work.panel.aids.text()) == ((), "With a model")
    assert user.window.work.document.aids.model is model


def test_learning_can_be_cancelled(user, dialogs, tmp_path, monkeypatch):
    write_case(IMAGE, TRUTH, tmp_path / "one")
    asked = dialogs(tmp_path)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.model"), ""))
    QTimer.singleShot(0, lambda: user.window.findChild(QProgressDialog).cancel())
    user.choose(LEARN)
    assert (asked, (tmp_path / "a.model").exists()) == ([], False)


def test_learning_spares_a_file_that_is_no_model(user, dialogs, tmp_path, monkeypatch):
    write_case(IMAGE, TRUTH, tmp_path / "one")
    (notes := tmp_path / "notes.txt").write_text("mine")
    asked = dialogs(tmp_path)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(notes), ""))
    user.choose(LEARN)
    assert notes.read_bytes() == b"mine" and "is no model" in asked[0]
