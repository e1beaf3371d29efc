"""Working through a list of cases. Leaving one saves it."""

from pathlib import Path
from typing import TYPE_CHECKING

from curvecast import Project
from curvecast.files.projects import digest_of
from curvecast_app.document import Document
from curvecast_app.shell.cases import Cases, carried_over

if TYPE_CHECKING:
    from curvecast.files.case_lists import CaseEntry
    from curvecast_app.window import Window


class Study:
    def __init__(self, window: "Window") -> None:
        self._window, self._dialogs, self.cases = window, window.dialogs, Cases()
        self.cases.chosen.connect(self.go_to)

    def choose_list(self) -> None:
        self.open(self._dialogs.file_to_open("Open a case list", "Case lists (*.csv *.tsv *.txt);;All files (*)"))

    def choose_folder(self) -> None:
        self.open(self._dialogs.folder_for("Open a folder of cases"))

    def open(self, path: Path | None) -> None:
        from curvecast.files.case_lists import read_case_list

        if path and self._window.may_leave():
            with self._dialogs.warning():
                entries = self._dialogs.wait_for(lambda: read_case_list(path))
                self.cases.show_list(entries, self._dialogs.wait_for(lambda: [entry.peek() for entry in entries]))
                if path.is_file():
                    self._window.remember(path)
                self._show(self.cases.first_to_do(), None)

    def step(self, step: int) -> None:
        if entry := self.cases.neighbour(step):
            self.go_to(entry)
        else:
            self._window.tell("There are no more cases that way" if self.cases.entries else "Open a case list first")

    def go_to(self, entry: "CaseEntry") -> None:
        window = self._window
        if entry is self.cases.current or not window.may_leave():
            self.cases.follow(self.cases.current)
        else:
            self._show(entry, window.work.document.project if self.cases.current and window.has_work else None)

    def _show(self, entry: "CaseEntry", last: Project | None) -> None:
        def start() -> Document | None:
            with self._dialogs.warning():
                project = self._dialogs.wait_for(entry.open)
                self._dialogs.wait_for(lambda: digest_of(project.image))
                return Document(carried_over(project, last) if last else project, entry.name, entry.project)
            return None

        if document := self._window.opening.project(entry.project) if entry.project.exists() else start():
            document.name = entry.name
            self._window.show_document(document, entry)
        else:
            # The next key then goes on from this case, and not into it again.
            self._window.show_document(None, entry)
