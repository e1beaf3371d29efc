"""Saving projects and marks."""

from pathlib import Path

import curvecast
from curvecast.errors import naming
from curvecast.files.access import check_no_input
from curvecast.files.projects import SUFFIX
from curvecast_app.asking.dialogs import Answer, Dialogs
from curvecast_app.asking.jobs import Watch
from curvecast_app.document import Document

MARKS_FILTER = "Marks (*.json)"


class Filing:
    """Each method returns what it made or what to tell the user, or None if they cancelled or were shown an error."""

    def __init__(self, dialogs: Dialogs) -> None:
        self._dialogs = dialogs

    def load_marks(self, document: Document) -> str | None:
        if path := self._dialogs.file_to_open("Load marks", MARKS_FILTER):
            with self._dialogs.warning():
                marks = curvecast.read_marks(path)
                with naming(path):
                    document.replace_marks("load marks", marks)
                return f"Loaded {len(marks)} mark{'s' * (len(marks) != 1)}"
        return None

    def save_marks(self, document: Document) -> str | None:
        if path := self._dialogs.file_to_save("Save this structure's marks", "marks.json", MARKS_FILTER):
            with self._dialogs.warning():
                check_no_input([path], inputs_of(document))
                curvecast.write_marks(document.marks, path)
                return f"Saved the marks as {path}"
        return None

    def save(self, document: Document) -> str | None:
        return self.save_to(document, document.path) if document.path else self.save_as(document)

    def save_as(self, document: Document, is_case: bool = False) -> str | None:
        """A case of a study stays in its own file, and any other gets a copy."""
        path = self._dialogs.file_to_save("Save the project", f"project{SUFFIX}", f"Projects (*{SUFFIX})")
        if path and path.suffix.lower() != SUFFIX:
            path = path.with_name(path.name + SUFFIX)
            if path.exists() and not self._dialogs.confirm(f"{path} exists. Replace it?"):
                return None
        return self.save_to(document, path, is_case and path != document.path) if path else None

    def save_to(self, document: Document, path: Path, is_copy: bool = False) -> str | None:
        project = document.project
        with self._dialogs.warning():
            if path == document.path:
                # A case's folder is made when there is first something to keep in it.
                with naming(path):
                    path.parent.mkdir(parents=True, exist_ok=True)
            self._dialogs.jobs.wait_for(lambda: curvecast.write_project(project, path), "Saving…", Watch())
            if not is_copy:
                document.mark_saved(project, path)
            has_energy = any(each.aids.energy for each in project.structures)
            news = f"Saved a copy as {path}" if is_copy else f"Saved {path}"
            return news + ". It does not hold your Python energy: run that again next time" * has_energy
        return None

    def may_leave(self, document: Document) -> bool:
        """Offer to save work that would be lost."""
        if not document.is_unsaved:
            return True
        answer = self._dialogs.ask(f"Save your work on {document.name}?", Answer.Save | Answer.Discard | Answer.Cancel)
        return answer == Answer.Discard or (answer == Answer.Save and self.save(document) is not None)


def inputs_of(document: Document) -> list[Path]:
    """The files that its image was read from."""
    source, series = document.project.source, document.image.series
    return [*([source.path] if source else []), *({path for path, _ in series.slices} if series else ())]
