"""The main window: menus, tools and status bar round the workspace of the open image."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version

import qtawesome
from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QKeySequence
from PySide6.QtWidgets import QLabel, QMainWindow, QMessageBox, QPushButton, QSizePolicy, QToolBar, QVBoxLayout, QWidget

from curvecast.aids import Aids
from curvecast.settings import Evidence
from curvecast_app.actions import ACTIONS, MOUSE_HABITS, Action
from curvecast_app.aiding import Aiding
from curvecast_app.dialogs import Dialogs
from curvecast_app.document import Document
from curvecast_app.filing import Filing
from curvecast_app.live import LiveSampler
from curvecast_app.settings_dialog import SettingsDialog
from curvecast_app.tools import TOOLS, Tool
from curvecast_app.workspace import Workspace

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
        dialogs = Dialogs(self)
        self.sampler, self.filing = LiveSampler(), Filing(dialogs)
        self.aiding: Aiding = Aiding(self, dialogs)
        self._work: Workspace | None = None
        self.commands: dict[str, QAction] = {}
        self.hint, self._pointed = (QLabel(textFormat=Qt.TextFormat.PlainText) for _ in range(2))
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.statusBar().addWidget(self.hint, 1)
        self.statusBar().addPermanentWidget(self._pointed)
        self._add_menus()
        self._add_tools()
        self.sampler.updated.connect(self._enable_commands)
        self.setWindowTitle("curvecast")
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize() * 0.95))
        if document:
            self.show_document(document)
        else:
            self.setCentralWidget(self._welcome())
            self._enable_commands()

    @property
    def work(self) -> Workspace:
        assert self._work is not None, "the command needs an image, and is disabled without one"
        return self._work

    def show_document(self, document: Document) -> None:
        self._work = Workspace(document, self.sampler)
        self._work.pointed.connect(self._pointed.setText)
        self._work.tool_wanted.connect(self._choose_kind)
        self.setCentralWidget(self._work)
        self.setWindowTitle(f"{document.name} – curvecast")
        self.filing.follow(document)
        self.commands["Empty"].setVisible(len(self._work.board.views) > 1)
        self._enable_commands()
        self.commands[TOOLS[0].name].trigger()
        self._work.board.large.canvas.setFocus()

    def open_image(self) -> None:
        if self._may_leave() and (document := self.filing.open_image()):
            model = self._work.document.aids.model if self._work else None
            if model and model.ndim == len(document.image.long_axes):
                document.aids = Aids(model)
            self.show_document(document)

    def open_demo(self) -> None:
        if self._may_leave():
            self.show_document(Document.of_demo("prostate"))

    def load_marks(self) -> None:
        if self.filing.load_marks(self.work.document):
            self.work.board.frame_marks()

    def save_marks(self) -> None:
        self.work.drawing.finish()
        if path := self.filing.save_marks(self.work.document):
            self._tell(f"Saved the marks as {path}")

    def export(self) -> None:
        result = self.sampler.snapshot.result
        if result and (folder := self.filing.export(self.work.document, result)):
            self._tell(f"Exported {result.samples:,} samples' results and the marks to {folder}")

    def aid(self, choose: Callable[[Document], str | None]) -> None:
        self._tell(choose(self.work.document))
        self.work.board.frame_marks()

    def keep_case(self) -> None:
        if result := self.sampler.snapshot.result:
            self._tell(self.aiding.keep_case(self.work.document, result))

    def learn(self) -> None:
        self._tell(self.aiding.learn(self._work.document if self._work else None))

    def edit_settings(self) -> None:
        dialog = SettingsDialog(self.work.document.settings, self)
        if dialog.exec():
            self.work.document.set_settings(dialog.settings)
        dialog.deleteLater()

    def show_help(self) -> None:
        keys = [*MOUSE_HABITS, *((action.keys[0], action.name) for action in ACTIONS if action.keys)]
        rows = "".join(f"<tr><td><b>{key}</b>&nbsp;&nbsp;</td><td>{effect}</td></tr>" for key, effect in keys)
        about = f"curvecast {version('curvecast')}. For research; not a medical device."
        QMessageBox.about(self, "Mouse and keys", f"<table>{rows}</table><p>{about}</p>")

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._may_leave())
        if event.isAccepted():
            self.hide()
            self.sampler.stop()

    def _tell(self, news: str | None) -> None:
        if news:
            self.statusBar().showMessage(news, 8000)

    def _may_leave(self) -> bool:
        if self._work is None:
            return True
        self._work.drawing.finish()
        return self.filing.may_leave(self._work.document)

    def _add_menus(self) -> None:
        titles = ("&File", "&Edit", "&View", "&Start", "Sa&mpling", "&Help")
        menus = {title.replace("&", ""): self.menuBar().addMenu(title) for title in titles}
        for action in ACTIONS:
            command = self.commands[action.name] = menus[action.menu].addAction(action.name)
            command.setShortcuts([QKeySequence(key) for key in action.keys])
            command.triggered.connect(partial(self._run, action))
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

    def _welcome(self) -> QWidget:
        page = QWidget()
        column = QVBoxLayout(page)
        column.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column.addWidget(QLabel("Draw the part of a boundary that you are sure of. curvecast samples the rest."))
        for name in ("Open image…", "Open the demo"):
            button = QPushButton(name)
            button.clicked.connect(self.commands[name].trigger)
            column.addWidget(button)
        return page

    def _run(self, action: Action, *_: object) -> None:
        action.run(self)

    def _choose_evidence(self, evidence: Evidence, *_: object) -> None:
        self.work.document.set_evidence(evidence)

    def _choose_tool(self, tool: Tool, *_: object) -> None:
        self.work.drawing.choose(tool)
        self.hint.setText(tool.hint)

    @Slot(str)
    def _choose_kind(self, kind: str) -> None:
        self.commands[next(tool.name for tool in TOOLS if tool.kind == kind)].trigger()

    @Slot()
    def _enable_commands(self) -> None:
        has = {"nothing": True, "image": self._work is not None, "result": self.sampler.snapshot.result is not None}
        for action in ACTIONS:
            self.commands[action.name].setEnabled(has[action.needs])
        if self._work:
            self.commands[EVIDENCE_NAMES[self._work.document.settings.evidence]].setChecked(True)
        for group in (self._tools, self._evidence):
            group.setEnabled(has["image"])
