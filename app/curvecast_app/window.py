"""The main window: menus, tools and status bar round the workspace of the open image."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import qtawesome
from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Slot
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QLabel, QMainWindow, QMenu, QSizePolicy, QToolBar

from curvecast import Aids, InputError, Structure
from curvecast.settings import Evidence
from curvecast_app.asking.dialogs import Dialogs
from curvecast_app.asking.settings_dialog import settings_form
from curvecast_app.document import Document
from curvecast_app.editing.tools import TOOLS, Tool
from curvecast_app.running.live import LiveSampler
from curvecast_app.shell.actions import ACTIONS, MENUS, MOUSE_HABITS, Action
from curvecast_app.shell.memory import Memory
from curvecast_app.shell.welcome import welcome
from curvecast_app.tasks.aiding import Aiding
from curvecast_app.tasks.exporting import Exporting
from curvecast_app.tasks.filing import Filing
from curvecast_app.tasks.geology import Geology
from curvecast_app.tasks.opening import Opening
from curvecast_app.tasks.structuring import Structuring
from curvecast_app.tasks.study import Study
from curvecast_app.workspace import Workspace
from curvecast_resources import palette

if TYPE_CHECKING:
    from curvecast.files.case_lists import CaseEntry

EVIDENCE_NAMES: dict[Evidence, str] = {
    "auto": "Learned from the marks",
    "chan-vese": "Plain contrast (Chan-Vese)",
    "histograms": "Histograms of the two sides",
    "band": "Histograms near the boundary",
    "none": "None: the marks alone",
}


class Window(QMainWindow):
    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        self.dialogs = dialogs = Dialogs(self)
        self.sampler, self.memory = LiveSampler(), Memory.recalled()
        self.opening: Opening = Opening(dialogs)
        self.filing: Filing = Filing(dialogs)
        self.exporting: Exporting = Exporting(dialogs, self.sampler)
        self.aiding: Aiding = Aiding(dialogs)
        self.structuring: Structuring = Structuring(dialogs)
        self.geology: Geology = Geology(dialogs)
        self.study: Study = Study(self)
        self._work: Workspace | None = None
        self.commands: dict[str, QAction] = {}
        self.hint, self.alarm, self._pointed = (QLabel(textFormat=Qt.TextFormat.PlainText) for _ in range(3))
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.alarm.setStyleSheet(f"color: {palette.FAULT}")
        self.statusBar().addWidget(self.hint, 1)
        for label in (self.alarm, self._pointed):
            self.statusBar().addPermanentWidget(label)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.study.cases)
        self.study.cases.hide()
        self._add_menus()
        self._add_tools()
        self.sampler.updated.connect(self._enable_commands)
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
        before, is_next_case = self._work, bool(case and self.study.cases.current)
        self.filing.copy.discard()
        self.study.cases.follow(case)
        self.sampler.rest()
        self._work = Workspace(document, self.sampler, self.memory) if document else None
        if self._work and before and is_next_case:
            self._work.take_view(before)
        self.setCentralWidget(self._work or welcome(self.commands, self._recent.actions()[: len(self.memory.recent)]))
        self._enable_commands()
        self.setWindowTitle(f"{document.name.replace('[*]', '')}[*] – curvecast" if document else "curvecast[*]")
        if not document:
            self.setWindowModified(False)
            return
        self.work.pointed.connect(self._pointed.setText)
        self.work.tool_wanted.connect(self._choose_kind)
        self.work.panel.structures.commanded.connect(self._trigger)
        document.refused.connect(self.tell)
        document.edited.connect(self._keep_safe)
        if home := document.path or (document.project.source and document.project.source.path):
            self.dialogs.folder = home.absolute().parent
            if not case:
                self.remember(home)
        self._keep_safe()
        self.commands["Empty"].setVisible(len(self.work.board.views) > 1)
        tool = before.drawing.tool if before and is_next_case else TOOLS[2 if document.image.survey else 0]
        self._trigger(tool.name)
        self.work.board.large.canvas.setFocus()

    def open(self, make: Callable[[], Document | None]) -> None:
        """A new image gets the model that is in use."""
        if self.may_leave() and (document := make()):
            model = self._work.document.aids.model if self._work else None
            if model and model.ndim == len(document.image.long_axes) and document.project.progress == "new":
                project = replace(document.project, structures=(Structure(aids=Aids(model)),))
                document = document if document.path else Document(project, document.name)
            self.show_document(document)

    def open_path(self, path: Path, *_: object) -> None:
        """An image, a DICOM folder, a project or a list of cases."""
        self.study.open(path) if path.suffix.lower() == ".csv" else self.open(lambda: self.opening.path(path))

    def remember(self, path: Path) -> None:
        if self.memory.recent[:1] != [path.absolute()]:
            self.memory.opened(path)
            self._list_recent()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        # A dialog within the drop would hold up the program that it came from.
        QTimer.singleShot(0, self, partial(self.open_path, Path(event.mimeData().urls()[0].toLocalFile())))

    def recover(self) -> bool:
        """Offer the work that an earlier run left unsaved. Returns whether it was taken up."""
        if not (found := self.filing.recover()):
            return False
        self.show_document(found[0])
        # Only now is the work in this window's own copy.
        (found[1].release if self.alarm.text() else found[1].discard)()
        return True

    def do(self, command: Callable[[Document], str | None], reframes: bool = False) -> None:
        """Run a command on the document, with the mark in hand finished, and show what it has to tell."""
        self.work.drawing.finish()
        self.tell(news := command(self.work.document))
        if news and reframes:
            self.work.board.frame_marks()

    def reread(self) -> None:
        if document := self.geology.reread(self.work.document):
            self.show_document(document, self.study.cases.current)

    def edit_settings(self) -> None:
        if settings := settings_form(self.work.document.settings, self).ask():
            self.work.document.set_settings(settings)

    def show_help(self) -> None:
        keys = [*MOUSE_HABITS, *((action.keys[0], action.name) for action in ACTIONS if action.keys)]
        cells = [f"<td><b>{key}</b></td><td>{effect}</td>" for key, effect in keys]
        half = -(-len(cells) // 2)
        rows = "".join(f"<tr>{''.join(cells[row::half])}</tr>" for row in range(half))
        about = f"curvecast {version('curvecast')}. For research; not a medical device."
        self.dialogs.show_text("Mouse and keys", f"<table cellpadding=3>{rows}</table><p>{about}</p>")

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

    def tell(self, news: str | None) -> None:
        if news:
            self.statusBar().showMessage(news, 8000)

    def may_leave(self) -> bool:
        """A case of a study is saved without asking."""
        if self._work is None:
            return True
        self._work.drawing.finish()
        document, cases = self._work.document, self.study.cases
        is_begun = document.project.progress != "new"
        if cases.current and (document.is_unsaved or (is_begun and document.project is not document.saved)):
            if not self.filing.save(document):
                return self.filing.may_leave(document)
            cases.follow(cases.current, document.project)
        return self.filing.may_leave(document)

    @Slot()
    def _keep_safe(self) -> None:
        document = self.work.document
        self.setWindowModified(document.is_unsaved)
        if document.path and not (document.is_unsaved or self.study.cases.current):
            self.remember(document.path)
        self.study.cases.follow(self.study.cases.current, document.project)
        try:
            self.filing.copy.follow(document)
        except InputError as error:
            self.alarm.setText(f"Autosave failed ({str(error).rpartition(': ')[2]}). Save elsewhere.")
        else:
            self.alarm.clear()

    def _add_menus(self) -> None:
        menus = {title.replace("&", ""): self.menuBar().addMenu(title) for title in MENUS}
        for action in ACTIONS:
            if action.starts_group:
                menus[action.menu].addSeparator()
            command = self.commands[action.name] = menus[action.menu].addAction(action.name)
            command.setShortcuts([QKeySequence(key) for key in action.keys])
            command.triggered.connect(partial(self._run, action))
        self._recent = QMenu("Recent", self)
        menus["File"].insertMenu(self.commands["Open the prostate demo"], self._recent)
        self._list_recent()
        self._evidence, evidence_menu = QActionGroup(self), menus["Sampling"].addMenu("Image evidence")
        for evidence, name in EVIDENCE_NAMES.items():
            command = self.commands[name] = self._evidence.addAction(evidence_menu.addAction(name))
            command.setCheckable(True)
            command.triggered.connect(partial(self._choose_evidence, evidence))

    def _add_tools(self) -> None:
        bar = QToolBar("Tools", movable=False, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        bar.toggleViewAction().setVisible(False)
        self.addToolBar(Qt.ToolBarArea.LeftToolBarArea, bar)
        self._tools = QActionGroup(self)
        for number, tool in enumerate(TOOLS, 1):
            command = bar.addAction(qtawesome.icon(f"mdi6.{tool.icon}"), f"{number % 10} {tool.name}")
            command.setShortcut(str(number % 10))
            command.setToolTip(tool.hint)
            command.setCheckable(True)
            command.triggered.connect(partial(self._choose_tool, tool))
            bar.widgetForAction(command).setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self.commands[tool.name] = self._tools.addAction(command)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self.memory.recent:
            # The last folders tell files of one name apart.
            command = self._recent.addAction(str(Path(*path.parts[-3:])).replace("&", "&&"))
            command.triggered.connect(partial(self.open_path, path), Qt.ConnectionType.QueuedConnection)
        self._recent.addSeparator()
        self._recent.addAction("Forget them", self._forget_recent)
        self._recent.setEnabled(bool(self.memory.recent))

    def _forget_recent(self) -> None:
        self.memory.recent = []
        self.memory.store()
        QTimer.singleShot(0, self, self._list_recent)

    def _run(self, action: Action, *_: object) -> None:
        action.run(self)

    @Slot(str)
    def _trigger(self, name: str) -> None:
        self.commands[name].trigger()

    def _choose_evidence(self, evidence: Evidence, *_: object) -> None:
        self.work.document.set_evidence(evidence)
        self._enable_commands()

    def _choose_tool(self, tool: Tool, *_: object) -> None:
        self.work.drawing.choose(tool)
        self.hint.setText(tool.hint)

    @Slot(str)
    def _choose_kind(self, kind: str) -> None:
        self._trigger(next(tool.name for tool in TOOLS if tool.kind == kind))

    @Slot()
    def _enable_commands(self) -> None:
        document = self._work.document if self._work else None
        has = {
            "nothing": True,
            "image": bool(document),
            "result": bool(document and document.segments),
            "section": bool(document and document.image.ndim == 2),
            "cube": bool(document and document.image.ndim == 3 and document.image.survey),
            "seismic": bool(document and (document.image.ndim == 2 or document.image.survey)),
        }
        for action in ACTIONS:
            self.commands[action.name].setEnabled(has[action.needs])
        if document:
            self.commands[EVIDENCE_NAMES[document.settings.evidence]].setChecked(True)
        for group in (self._tools, self._evidence):
            group.setEnabled(has["image"])
