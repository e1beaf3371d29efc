import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from curvecast_app.launch import apply_theme
from curvecast_app.window import Window
from user import User


@pytest.fixture
def open_window(qtbot, qapp):
    """Opens the real window on a document, and gives a user who works it."""
    apply_theme(qapp)
    windows = []

    def open_window(document):
        windows.append(Window(document))
        windows[-1].resize(1200, 800)
        with qtbot.waitActive(windows[-1]):
            windows[-1].show()
        return User(windows[-1], qtbot)

    yield open_window
    for window in windows:
        window.sampler.stop()
        window.hide()
        window.deleteLater()


@pytest.fixture
def dialogs(monkeypatch):
    """Sets the path that file dialogs give and the answer to questions. Returns the list of the questions asked."""

    def dialogs(path, answer=QMessageBox.StandardButton.Ok):
        asked = []
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (sorted(map(str, path.iterdir())), ""))
        monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()) or answer)
        return asked

    return dialogs
