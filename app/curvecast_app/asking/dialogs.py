"""Asking the user for files and answers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QMessageBox,
    QVBoxLayout,
    QWidget,
)

from curvecast.errors import InputError
from curvecast_app.asking.jobs import CancelledError, Jobs, Made, Watch
from curvecast_app.theme import icon
from curvecast_resources import palette

Answer = QMessageBox.StandardButton
FEW = 6


def image_filter(*more: str) -> str:
    from curvecast.files.images import SUFFIXES

    return f"Images ({' '.join(f'*{suffix}' for suffix in (*SUFFIXES, *more))} DICOMDIR);;All files (*)"


class Dialogs:
    """None means that the user cancelled, or was shown an error."""

    def __init__(self, window: QWidget) -> None:
        self.window = window
        self.folder = Path.cwd()
        """Where the next dialog starts."""
        self.jobs = Jobs(window)

    def file_to_open(self, title: str, patterns: str) -> Path | None:
        return _path(QFileDialog.getOpenFileName(self.window, title, str(self.folder), patterns)[0])

    def files_to_open(self, title: str, patterns: str) -> list[Path]:
        return [Path(name) for name in QFileDialog.getOpenFileNames(self.window, title, str(self.folder), patterns)[0]]

    def file_to_save(self, title: str, name: str, patterns: str) -> Path | None:
        return _path(QFileDialog.getSaveFileName(self.window, title, str(self.folder / name), patterns)[0])

    def folder_for(self, title: str) -> Path | None:
        return _path(QFileDialog.getExistingDirectory(self.window, title, str(self.folder)))

    @contextmanager
    def warning(self) -> Iterator[None]:
        """Show what is wrong with the user's input, and leave the block."""
        try:
            yield
        except CancelledError:
            pass
        except InputError as error:
            self.warn(error)

    def attempt(self, job: Callable[[], Made], words: str = "Reading…", watch: Watch | None = None) -> Made | None:
        with self.warning():
            return self.jobs.wait_for(job, words, watch)
        return None

    def warn(self, error: InputError) -> None:
        self._box(str(error), Answer.Ok, icon("alert-outline", palette.DOUBT)).exec()

    def ask(self, text: str, choices: QMessageBox.StandardButton) -> int:
        return self._box(text, choices).exec()

    def show_text(self, title: str, html: str) -> None:
        """Beside the window, which stays usable."""
        sheet = QDialog(self.window)
        sheet.setWindowTitle(title)
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        QVBoxLayout(sheet).addWidget(QLabel(html, textFormat=Qt.TextFormat.RichText))
        sheet.show()

    def confirm(self, question: str) -> bool:
        return self.ask(question, Answer.Yes | Answer.Cancel) == Answer.Yes

    def choose(self, text: str, choices: Sequence[str], way_out: str = "Cancel") -> str | None:
        box = self._box(text, Answer.NoButton)
        buttons = [box.addButton(choice, QMessageBox.ButtonRole.ActionRole) for choice in choices]
        box.setEscapeButton(box.addButton(way_out, QMessageBox.ButtonRole.RejectRole))
        box.setDefaultButton(buttons[0])
        box.exec()
        return next(
            (choice for choice, button in zip(choices, buttons, strict=True) if button is box.clickedButton()), None
        )

    def tick(self, title: str, names: Sequence[str]) -> list[int]:
        """The numbers of the names that are ticked. A few start so, and many do not."""
        dialog, items = QDialog(self.window), QListWidget()
        dialog.setWindowTitle(title)
        for name in names:
            QListWidgetItem(name, items).setCheckState(Qt.CheckState(2 * (len(names) <= FEW)))
        dialog_column(dialog, items)
        ticked = [
            row for row in range(len(names) * dialog.exec()) if items.item(row).checkState() == Qt.CheckState.Checked
        ]
        dialog.deleteLater()
        return ticked

    def _box(self, text: str, choices: QMessageBox.StandardButton, picture: QIcon | None = None) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "curvecast", text, choices, self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setIconPixmap((picture or icon("help-circle-outline", palette.BOUNDS)).pixmap(40))
        return box


def dialog_column(dialog: QDialog, *widgets: QWidget, accept: str = "OK") -> QVBoxLayout:
    """Lay a dialog out as widgets above its two buttons."""
    buttons, column = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel), QVBoxLayout(dialog)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    for widget in (*widgets, buttons):
        column.addWidget(widget)
    buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    return column


def _path(name: str) -> Path | None:
    return Path(name) if name else None
