"""Working through a list of cases. Leaving one saves it."""

from pathlib import Path
from typing import TYPE_CHECKING

from curvecast import InputError, Project
from curvecast.editing.carrying import carried_over
from curvecast.files.projects import digest_of
from curvecast_app.asking.jobs import Watch
from curvecast_app.document import Document
from curvecast_app.shell.cases import Cases
from curvecast_app.suffixes import CASE_LISTS, kind_of

if TYPE_CHECKING:
    from curvecast.files.case_lists import CaseEntry
    from curvecast_app.window import Window


class Study:
    def __init__(self, window: "Window") -> None:
        self._window, self._dialogs, self.cases = window, window.dialogs, Cases()
        self._path = Path()
        self.cases.chosen.connect(self.go_to)

    def choose_list(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in CASE_LISTS)
        self.open(self._dialogs.file_to_open("Open a case list", f"Case lists ({patterns});;All files (*)"))

    def choose_folder(self) -> None:
        self.open(self._dialogs.folder_for("Open a folder of cases"))

    def open(self, path: Path | None) -> None:
        with self._dialogs.warning():
            if path and (entries := self._read(path)) and self._window.may_leave():
                self._list(entries)
                self._path = path.absolute()
                if kind_of(path) == "cases":
                    self._window.menus.remember(path)
                self._show(self.cases.first_to_do(), None)

    def follow(self, document: Document) -> None:
        """Show how far the open case, if any, has come."""
        if self.cases.current:
            self.cases.follow(self.cases.current, document.project)

    def save(self, document: Document) -> None:
        """The open case, if any, when it has new work or new results."""
        has_results = document.project.progress != "new" and document.project is not document.saved
        if self.cases.current and (document.is_unsaved or has_results):
            self._window.filing.save(document)

    def step(self, step: int) -> None:
        if entry := self.cases.neighbour(step):
            self.go_to(entry)
        else:
            self._window.status.tell("There are no more cases that way")

    def go_to(self, entry: "CaseEntry") -> None:
        window = self._window
        if entry is self.cases.current or not window.may_leave():
            self.cases.follow(self.cases.current)
        else:
            self._show(entry, window.work.document.project if self.cases.current and window.has_work else None)

    def run_all(self) -> None:
        """As `curvecast batch` does. It goes on from where it was cancelled."""
        from curvecast.batch.study import TABLE, run_batch
        from curvecast.files.case_lists import RESULTS

        window, path, entry, watch = self._window, self._path, self.cases.current, Watch()
        if not window.may_leave():
            return
        # The batch may write this case's project too.
        window.show_document(None, entry)
        out = (path if path.is_dir() else path.parent) / RESULTS
        rows = self._dialogs.attempt(
            lambda: run_batch(path, out, on_case=lambda *told: watch.report(told[-1])), "Sampling every case…", watch
        )
        with self._dialogs.warning():
            self._list(self.cases.entries)
        self._show(entry or self.cases.first_to_do(), None)
        if rows:
            failed = sum(row["status"] == "failed" for row in rows)
            window.status.tell(f"The sizes are in {out / TABLE}" + f", with why {failed} had none" * bool(failed))

    def _read(self, path: Path) -> "list[CaseEntry]":
        from curvecast.files.case_lists import read_case_list

        try:
            return self._dialogs.jobs.wait_for(lambda: read_case_list(path))
        except InputError as error:
            others = " Gravity, wells and horizons are loaded from the Section menu." * path.is_file()
            raise InputError(f"{error}.\n\nIt was taken for a list of cases.{others}") from None

    def _list(self, entries: "list[CaseEntry]") -> None:
        self.cases.show_list(entries, self._dialogs.jobs.wait_for(lambda: [entry.peek() for entry in entries]))

    def _show(self, entry: "CaseEntry", last: Project | None) -> None:
        def start() -> Document | None:
            with self._dialogs.warning():
                project = self._dialogs.jobs.wait_for(entry.open)
                self._dialogs.jobs.wait_for(lambda: digest_of(project.image))
                return Document(carried_over(project, last) if last else project, entry.name, entry.project)
            return None

        if document := self._window.opening.project(entry.project) if entry.project.exists() else start():
            document.name = entry.name
            self._window.show_document(document, entry)
        else:
            # The next key then goes on from this case, and not into it again.
            self._window.show_document(None, entry)
