"""Opening, saving and exporting from the window."""

from pathlib import Path
from typing import TYPE_CHECKING

import curvecast
from curvecast.errors import InputError
from curvecast.files.access import naming
from curvecast.files.sources import Source
from curvecast_app.dialogs import IMAGE_FILTER, Answer, Dialogs
from curvecast_app.document import Document

if TYPE_CHECKING:
    from curvecast import Result

MARKS_FILTER = "Marks (*.json)"


class Filing:
    """Each method returns what it made, or None if the user cancelled or was shown an error."""

    def __init__(self, dialogs: Dialogs) -> None:
        self._dialogs = dialogs

    def open_image(self) -> Document | None:
        if not (path := self._dialogs.file_to_open("Open image", IMAGE_FILTER)):
            return None
        image = self._dialogs.attempt(lambda: curvecast.read_image(path))
        return Document(image, path.name, source=Source(path=path)) if image else None

    def follow(self, document: Document) -> None:
        """Start the next dialog beside the document's image."""
        if document.path:
            self._dialogs.folder = document.path.absolute().parent

    def load_marks(self, document: Document) -> Path | None:
        if not (path := self._dialogs.file_to_open("Load marks", MARKS_FILTER)):
            return None
        try:
            marks = curvecast.read_marks(path)
            with naming(path):
                document.replace_all(marks)
        except InputError as error:
            self._dialogs.warn(error)
            return None
        document.saved_marks = document.marks
        return path

    def save_marks(self, document: Document) -> Path | None:
        path = self._dialogs.file_to_save("Save marks", "marks.json", MARKS_FILTER)
        return path and self._write_marks(document, path)

    def export(self, document: Document, result: "Result") -> Path | None:
        from curvecast.files.results import prepare_folder, results_in

        if not (folder := self._dialogs.folder_for("Export results to a folder")):
            return None
        taken = [path.name for path in (*results_in(folder), *folder.glob("marks.json"))]
        question = f"{folder} already holds {', '.join(taken)}. Replace them?"
        if taken and self._dialogs.ask(question, Answer.Yes | Answer.Cancel) != Answer.Yes:
            return None

        def write() -> Path:
            prepare_folder(folder, [document.path] if document.path else [])
            curvecast.write_results(result, folder)
            return folder

        return folder if self._dialogs.attempt(write) and self._write_marks(document, folder / "marks.json") else None

    def may_leave(self, document: Document) -> bool:
        """Offer to save marks that would be lost."""
        if not document.has_unsaved_marks:
            return True
        answer = self._dialogs.ask(f"Save your marks on {document.name}?", Answer.Save | Answer.Discard | Answer.Cancel)
        return answer == Answer.Discard or (answer == Answer.Save and self.save_marks(document) is not None)

    def _write_marks(self, document: Document, path: Path) -> Path | None:
        marks = document.marks

        def write() -> Path:
            curvecast.write_marks(marks, path)
            return path

        if not self._dialogs.attempt(write):
            return None
        document.saved_marks = marks
        return path
