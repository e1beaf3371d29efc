"""Saving projects and marks, and keeping unsaved work safe."""

from datetime import datetime
from pathlib import Path

import curvecast
from curvecast.errors import naming
from curvecast.files.access import check_no_input
from curvecast.files.projects import SUFFIX
from curvecast_app.asking.dialogs import Answer, Dialogs, Watch
from curvecast_app.document import Document
from curvecast_app.tasks.opening import Opening
from curvecast_app.tasks.recovery import Copy

MARKS_FILTER = "Marks (*.json)"


class Filing:
    """Each method returns what it made or what to tell the user, or None if they cancelled or were shown an error."""

    def __init__(self, dialogs: Dialogs) -> None:
        self._dialogs, self.copy = dialogs, Copy()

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

    def save_as(self, document: Document) -> str | None:
        path = self._dialogs.file_to_save("Save the project", f"project{SUFFIX}", f"Projects (*{SUFFIX})")
        if path and path.suffix.lower() != SUFFIX:
            path = path.with_name(path.name + SUFFIX)
            if path.exists() and not self._dialogs.confirm(f"{path} exists. Replace it?"):
                return None
        return self.save_to(document, path) if path else None

    def save_to(self, document: Document, path: Path) -> str | None:
        project = document.project
        with self._dialogs.warning():
            if path == document.path:
                # A case's folder is made when there is first something to keep in it.
                with naming(path):
                    path.parent.mkdir(parents=True, exist_ok=True)
            self._dialogs.wait_for(lambda: curvecast.write_project(project, path), "Saving…", Watch())
            document.path, document.saved = path, project
            document.edited.emit()
            has_energy = any(each.aids.energy for each in project.structures)
            return f"Saved {path}" + ". It does not hold your Python energy: run that again next time" * has_energy
        return None

    def may_leave(self, document: Document) -> bool:
        """Offer to save work that would be lost."""
        if not document.is_unsaved:
            return True
        answer = self._dialogs.ask(f"Save your work on {document.name}?", Answer.Save | Answer.Discard | Answer.Cancel)
        return answer == Answer.Discard or (answer == Answer.Save and self.save(document) is not None)

    def recover(self) -> tuple[Document, Copy] | None:
        """Offer the work that a run which did not end properly left behind. It is kept until it is thrown away."""
        while copy := Copy.abandoned():
            when = datetime.fromtimestamp(copy.path.stat().st_mtime).strftime("%H:%M on %d %B")
            name, home = copy.origin
            question = f"Your work on {name}, from {when}, was not saved."
            choice = self._dialogs.choose(question, ["Recover it", "Throw it away"], "Later")
            if choice == "Throw it away":
                copy.discard()
                continue
            if not choice or not (document := Opening(self._dialogs).project(copy.path)):
                copy.release()
                return None
            document.name, document.path, document.saved = name, home, None
            return document, copy
        return None


def inputs_of(document: Document) -> list[Path]:
    """The files that its image was read from."""
    source, series = document.project.source, document.image.series
    return [*([source.path] if source else []), *({path for path, _ in series.slices} if series else ())]
