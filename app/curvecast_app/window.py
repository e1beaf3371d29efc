"""The main window: its parts, and which document is open in it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from curvecast import Aids, Source, Structure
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
from curvecast_app.tasks.autosave import Autosave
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
        self.autosave: Autosave = Autosave(dialogs)
        self.exporting: Exporting = Exporting(dialogs)
        self.aiding: Aiding = Aiding(dialogs)
        self.structuring: Structuring = Structuring(dialogs)
        self.geology: Geology = Geology(dialogs)
        self.study: Study = Study(self)
        self._work: Workspace | None = None
        self.menus: Menus = Menus(self)
        self.setStatusBar(self.status)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.study.cases)
        self.autosave.alarmed.connect(self.status.alarm.setText)
        self.sampler.failed.connect(self.status.report)
        self.sampler.prepare()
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
        self.autosave.watch(document)
        self.study.cases.follow(case)
        self.sampler.rest()
        self._work = Workspace(document, self.sampler, self.memory) if document else None
        if self._work and before and is_next_case:
            self._work.take_view(before)
        self.setCentralWidget(
            self._work or welcome(self.menus.buttons("files"), self.menus.buttons("examples"), self.menus.recent)
        )
        self.menus.enable()
        self.status.pointed.clear()
        self.setWindowTitle(f"{document.name.replace('[*]', '')}[*] – curvecast" if document else "curvecast[*]")
        if not document:
            self.setWindowModified(False)
            self.status.show_hint("")
            return
        self.work.pointed.connect(self.status.pointed.setText)
        self.work.tool_wanted.connect(self.menus.choose_kind)
        self.work.panel.structures.add_buttons(self.menus.buttons("structure"))
        document.refused.connect(self.status.tell)
        document.inputs_changed.connect(self.status.pointed.clear)
        document.edited.connect(self.status.clearMessage)
        document.edited.connect(self._follow_edit)
        document.results_arrived.connect(self._follow_results)
        if home := document.home:
            self.dialogs.folder = home.absolute().parent
            if not case:
                self.menus.remember(home)
        self._follow_edit()
        self.menus.tool_for("empty").setVisible(len(self.work.board.views) > 1)
        tool = before.drawing.tool if before and is_next_case else TOOLS[2 if document.image.survey else 0]
        self.menus.tools[tool].trigger()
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
        return self.autosave.recover(self.show_document)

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
            self.autosave.watch(None)
            self.stop()

    def stop(self) -> None:
        self.sampler.stop()
        self.dialogs.jobs.stop()

    def may_leave(self) -> bool:
        """A case of a study is saved without asking."""
        if self._work is None:
            return True
        self._work.drawing.finish()
        self.study.save(self._work.document)
        return self.filing.may_leave(self._work.document)

    @Slot()
    def _follow_results(self) -> None:
        if self.work.document.structure.is_finished:
            self.study.follow(self.work.document)

    @Slot()
    def _follow_edit(self) -> None:
        document = self.work.document
        self.menus.enable()
        self.setWindowModified(document.is_unsaved)
        if document.path and not (document.is_unsaved or self.study.cases.current):
            self.menus.remember(document.path)
        self.study.follow(document)
