import pytest
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox

from curvecast_app.asking.export_dialog import ExportDialog
from curvecast_app.theme import apply_theme
from curvecast_app.window import Window
from user import User, type_in


@pytest.fixture(autouse=True)
def recovery(tmp_path_factory, monkeypatch):
    """The folder for autosaves, in place of the user's."""
    home = tmp_path_factory.mktemp("state")
    monkeypatch.setattr("platformdirs.user_state_path", lambda name: home / name)
    return home / "curvecast" / "recovery"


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
        window.stop()
        window.autosave.copy.release()
        window.hide()
        window.deleteLater()


@pytest.fixture
def dialogs(monkeypatch):
    """Sets the path that file dialogs give and the answer to questions. Returns the list of the questions asked.

    The answer is a standard button or the start of a button's text. Other dialogs are accepted once for each of
    `fills`, which is values to type in or a function of the dialog; with none left, as they come.
    """

    def dialogs(path, answer=QMessageBox.StandardButton.Ok, fills=()):
        asked, fills = [], list(fills)

        def answer_box(box):
            asked.append(box.text())
            if isinstance(answer, str):
                next(button for button in box.buttons() if button.text().startswith(answer)).click()
            return answer

        def fill_in(dialog):
            if isinstance(dialog, ExportDialog):
                dialog.folder.setText(str(path))
            while True:
                fill = fills.pop(0) if fills else {}
                for name, text in fill(dialog) or () if callable(fill) else fill.items():
                    type_in(dialog, name, text)
                dialog.accept()
                asked.extend([] if dialog.result() else [dialog.problem.text()])
                if dialog.result() or not fills:
                    return dialog.result()

        monkeypatch.setattr(QDialog, "exec", fill_in)
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (sorted(map(str, path.iterdir())), ""))
        monkeypatch.setattr(QMessageBox, "exec", answer_box)
        return asked

    return dialogs
