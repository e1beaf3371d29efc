"""Asking the user for files and answers, and doing slow jobs off the window's thread."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QMetaObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from curvecast.errors import InputError
from curvecast.files.images import SUFFIXES
from curvecast_app.pool import Pool

Answer = QMessageBox.StandardButton
Made = TypeVar("Made")
IMAGE_FILTER = f"Images ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"


class CancelledError(Exception):
    """Raised by a job to end quietly."""


class Dialogs:
    """None means that the user cancelled, or was shown an error."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self.folder = Path.cwd()
        """Where the next dialog starts."""

    def file_to_open(self, title: str, patterns: str) -> Path | None:
        return _path(QFileDialog.getOpenFileName(self._window, title, str(self.folder), patterns)[0])

    def files_to_open(self, title: str, patterns: str) -> list[Path]:
        return [Path(name) for name in QFileDialog.getOpenFileNames(self._window, title, str(self.folder), patterns)[0]]

    def file_to_save(self, title: str, name: str, patterns: str) -> Path | None:
        return _path(QFileDialog.getSaveFileName(self._window, title, str(self.folder / name), patterns)[0])

    def folder_for(self, title: str) -> Path | None:
        return _path(QFileDialog.getExistingDirectory(self._window, title, str(self.folder)))

    def attempt(self, job: Callable[[], Made], meanwhile: Callable[[], None] | None = None) -> Made | None:
        """Run a job on a worker while the window goes on painting.

        Input waits until it is done, unless there is a `meanwhile` to call now and then, for a dialog of progress.
        """
        loop, timer, flags = QEventLoop(), QTimer(interval=100), QEventLoop.ProcessEventsFlag
        if meanwhile:
            timer.timeout.connect(meanwhile)
            timer.start()
        QApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
        with Pool(1) as pool:
            future = pool.submit(job)
            future.add_done_callback(
                lambda _: QMetaObject.invokeMethod(loop, "quit", Qt.ConnectionType.QueuedConnection)
            )
            loop.exec(flags.AllEvents if meanwhile else flags.ExcludeUserInputEvents)
        timer.stop()
        QApplication.restoreOverrideCursor()
        try:
            return future.result()
        except CancelledError:
            return None
        except InputError as error:
            self.warn(error)
            return None

    def warn(self, error: InputError) -> None:
        self.ask(str(error), Answer.Ok, QMessageBox.Icon.Warning)

    def ask(
        self, text: str, choices: QMessageBox.StandardButton, icon: QMessageBox.Icon = QMessageBox.Icon.Question
    ) -> int:
        box = QMessageBox(icon, "curvecast", text, choices, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box.exec()


def _path(name: str) -> Path | None:
    return Path(name) if name else None
