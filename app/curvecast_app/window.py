"""The main window: which document is open in it, and that none of its work is lost."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from curvecast import Aids, InputError, Source, Structure
from curvecast.crashes import crash_words
from curvecast_app.asking.dialogs import Dialogs
from curvecast_app.document import Document
from curvecast_app.editing.tools import TOOLS
from curvecast_app.memory import Memory
from curvecast_app.running.live import LiveSampler
from curvecast_app.shell.help import help_sheet
from curvecast_app.shell.menus import Menus
from curvecast_app.shell.status import Status
from curvecast_app.shell.study import Study
from curvecast_app.shell.welcome import welcome
from curvecast_app.suffixes import kind_of
from curvecast_app.tasks.aiding import Aiding
from curvecast_app.tasks.exporting import Exporting
from curvecast_app.tasks.filing import Filing
from curvecast_app.tasks.geology import Geology
from curvecast_app.tasks.opening import Opening
from curvecast_app.tasks.structuring import Structuring
from curvecast_app.workspace import Workspace

if TYPE_CHECKING:
    from curvecast.files.case_lists import CaseEntry


class Window(QMainWindow):
    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        self.dialogs = dialogs = Dialogs(self)
        self.sampler, self.memory = LiveSampler(), Memory.recalled()
        self.status: Status = Status()
        self.opening: Opening = Opening(dialogs)
        self.filing: Filing = Filing(dialogs)
        self.exporting: Exporting = Exporting(dialogs, self.sampler)
        self.aiding: Aiding = Aiding(dialogs)
        self.structuring: Structuring = Structuring(dialogs)
        self.geology: Geology = Geology(dialogs)
        self.study: Study = Study(self)
        self._work: Workspace | None = None
        self.menus: Menus = Menus(self)
        self.commands = self.menus.commands
        self.setStatusBar(self.status)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.study.cases)
        self.sampler.updated.connect(self._follow_run)
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize() * 0.95))
        self.restoreGeometry(QByteArray.fromHex(self.memory.geometry.encode()))
        self.setAcceptDrops(True)
        self.show_document(document)

    @property
    def has_work(self) -> bool:
        return self._work is not None

    @property
    def work(self) -> Workspace:
        assert self._work is not None, "the command needs an image, and is disabled without one"
        return self._work

    def show_document(self, document: Document | None, case: "CaseEntry | None" = None) -> None:
        """In place of the one before, whose work has been saved or given up. Cases of a study keep the view."""
        before, is_next_case, self._work = self._work, bool(case and self.study.cases.current), None
        self.filing.copy.discard()
        self.study.cases.follow(case)
        self.sampler.rest()
        self._work = Workspace(document, self.sampler, self.memory) if document else None
        if self._work and before and is_next_case:
            self._work.take_view(before)
        self.setCentralWidget(self._work or welcome(self.commands, self.menus.recent))
        self.menus.enable()
        self.status.pointed.clear()
        self.setWindowTitle(f"{document.name.replace('[*]', '')}[*] – curvecast" if document else "curvecast[*]")
        if not document:
            self.setWindowModified(False)
            self.status.show_hint("")
            return
        self.work.pointed.connect(self.status.pointed.setText)
        self.work.tool_wanted.connect(self.menus.choose_kind)
        self.work.panel.structures.commanded.connect(self.menus.trigger)
        document.refused.connect(self.status.tell)
        document.edited.connect(self._keep_safe)
        if home := document.home:
            self.dialogs.folder = home.absolute().parent
            if not case:
                self.menus.remember(home)
        self._keep_safe()
        self.commands["Empty"].setVisible(len(self.work.board.views) > 1)
        tool = before.drawing.tool if before and is_next_case else TOOLS[2 if document.image.survey else 0]
        self.menus.trigger(tool.name)
        self.work.board.large.canvas.setFocus()

    def open(self, make: Callable[[], Document | None]) -> None:
        """A new image gets the model that is in use."""
        if self.may_leave() and (document := make()):
            model = self._work.document.aids.model if self._work else None
            if model and model.ndim == len(document.image.long_axes) and document.project.progress == "new":
                project = replace(document.project, structures=(Structure(aids=Aids(model)),))
                document = document if document.path else Document(project, document.name)
            self.show_document(document)

    def open_path(self, path: Path | None, *_: object) -> None:
        """An image, a DICOM folder, a project or a list of cases."""
        if not path:
            return
        if (kind := kind_of(path)) == "cases":
            self.study.open(path)
        elif kind == "project":
            self.open(partial(self.opening.project, path))
        else:
            self.open(partial(self.opening.source, Source(path=path)))

    def open_demo(self, name: str) -> None:
        self.open(partial(self.opening.demo, name))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        # A dialog within the drop would hold up the program that it came from.
        for path in [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()][:1]:
            QTimer.singleShot(0, self, partial(self.open_path, path))

    def recover(self) -> bool:
        """Offer the work that an earlier run left unsaved. Returns whether it was taken up."""
        if not (found := self.filing.recover()):
            return False
        self.show_document(found[0])
        # Only now is the work in this window's own copy.
        (found[1].release if self.status.alarm.text() else found[1].discard)()
        return True

    def do(self, command: Callable[[Document], str | None], reframes: bool = False) -> None:
        """Run a command on the document, with the mark in hand finished, and show what it has to tell."""
        self.status.clearMessage()
        self.work.drawing.finish()
        self.status.tell(news := command(self.work.document))
        if news and reframes:
            self.work.board.frame_marks()

    def reread(self) -> None:
        self.work.drawing.finish()
        if document := self.geology.reread(self.work.document):
            self.show_document(document, self.study.cases.current)

    def show_help(self) -> None:
        self.dialogs.show_text("Mouse and keys", help_sheet())

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_leave())
        if event.isAccepted():
            self.memory.geometry = self.saveGeometry().toHex().toStdString()
            self.memory.store()
            self.hide()
            self.filing.copy.discard()
            self.stop()

    def stop(self) -> None:
        self.sampler.stop()
        self.dialogs.stop()

    def may_leave(self) -> bool:
        """A case of a study is saved without asking."""
        if self._work is None:
            return True
        self._work.drawing.finish()
        document, is_case = self._work.document, bool(self.study.cases.current)
        is_begun = document.project.progress != "new"
        if is_case and (document.is_unsaved or (is_begun and document.project is not document.saved)):
            self.filing.save(document)
        return self.filing.may_leave(document)

    @Slot()
    def _follow_run(self) -> None:
        self.menus.enable()
        if self._work and self.study.cases.current and self.sampler.snapshot.is_done:
            self.study.cases.follow(self.study.cases.current, self._work.document.project)

    @Slot()
    def _keep_safe(self) -> None:
        document = self.work.document
        self.setWindowModified(document.is_unsaved)
        if document.path and not (document.is_unsaved or self.study.cases.current):
            self.menus.remember(document.path)
        self.study.cases.follow(self.study.cases.current, document.project)
        try:
            self.filing.copy.follow(document)
        except Exception as error:
            cause = str(error).rpartition(": ")[2] if isinstance(error, InputError) else crash_words(error)
            self.status.alarm.setText(f"Autosave failed ({cause}). Save elsewhere.")
        else:
            self.status.alarm.clear()
