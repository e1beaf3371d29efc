"""Opening, saving and exporting from the window: the dialogs, and the slow parts off its thread."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEventLoop, QMetaObject, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

import curvecast
from curvecast.errors import InputError
from curvecast.files.access import naming
from curvecast.files.images import SUFFIXES
from curvecast_app.document import Document
from curvecast_app.pool import Pool

if TYPE_CHECKING:
    from curvecast import Result

Answer = QMessageBox.StandardButton
MARKS_FILTER = "Marks (*.json)"


class Filing:
    """Each method returns what it made, or None if the user cancelled or was shown an error."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._folder = Path.cwd()

    def open_image(self) -> Document | None:
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        name = QFileDialog.getOpenFileName(
            self._window, "Open image", str(self._folder), f"Images ({patterns});;All files (*)"
        )[0]
        image = self._attempt(lambda: curvecast.read_image(name)) if name else None
        return Document(image, Path(name).name, path=Path(name)) if image else None

    def follow(self, document: Document) -> None:
        """Start the next dialog beside the document's image."""
        self._folder = document.path.absolute().parent if document.path else self._folder

    def load_marks(self, document: Document) -> Path | None:
        name = QFileDialog.getOpenFileName(self._window, "Load marks", str(self._folder), MARKS_FILTER)[0]
        if not name:
            return None
        try:
            marks = curvecast.read_marks(name)
            with naming(name):
                document.replace_all(marks)
        except InputError as error:
            self._ask(QMessageBox.Icon.Warning, str(error), Answer.Ok)
            return None
        document.saved_marks = document.marks
        return Path(name)

    def save_marks(self, document: Document) -> Path | None:
        name = QFileDialog.getSaveFileName(self._window, "Save marks", str(self._folder / "marks.json"), MARKS_FILTER)[
            0
        ]
        return self._write_marks(document, Path(name)) if name else None

    def export(self, document: Document, result: "Result") -> Path | None:
        from curvecast.files.results import RESULT_NAMES, prepare_folder

        name = QFileDialog.getExistingDirectory(self._window, "Export results to a folder", str(self._folder))
        if not name:
            return None
        folder = Path(name)
        taken = [each for each in (*RESULT_NAMES, "marks.json") if (folder / each).exists()]
        question = f"{folder} already holds {', '.join(taken)}. Replace them?"
        if taken and self._ask(QMessageBox.Icon.Question, question, Answer.Yes | Answer.Cancel) != Answer.Yes:
            return None

        def write() -> Path:
            prepare_folder(folder, [document.path] if document.path else [])
            curvecast.write_results(result, folder)
            return folder

        return folder if self._attempt(write) and self._write_marks(document, folder / "marks.json") else None

    def may_leave(self, document: Document) -> bool:
        """Offer to save marks that would be lost."""
        if not document.has_unsaved_marks:
            return True
        choices = Answer.Save | Answer.Discard | Answer.Cancel
        answer = self._ask(QMessageBox.Icon.Question, f"Save your marks on {document.name}?", choices)
        return answer == Answer.Discard or (answer == Answer.Save and self.save_marks(document) is not None)

    def _write_marks(self, document: Document, path: Path) -> Path | None:
        marks = document.marks

        def write() -> Path:
            curvecast.write_marks(marks, path)
            return path

        if not self._attempt(write):
            return None
        document.saved_marks = marks
        return path

    def _attempt(self, job: Callable[[], Any]) -> Any:
        """Run a job on a worker while the window goes on painting. Input waits until it is done."""
        loop = QEventLoop()
        QApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
        with Pool(1) as pool:
            future = pool.submit(job)
            future.add_done_callback(
                lambda _: QMetaObject.invokeMethod(loop, "quit", Qt.ConnectionType.QueuedConnection)
            )
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        QApplication.restoreOverrideCursor()
        try:
            return future.result()
        except InputError as error:
            self._ask(QMessageBox.Icon.Warning, str(error), Answer.Ok)
            return None

    def _ask(self, icon: QMessageBox.Icon, text: str, choices: QMessageBox.StandardButton) -> int:
        box = QMessageBox(icon, "curvecast", text, choices, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box.exec()
