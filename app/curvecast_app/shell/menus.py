"""The menus and the tool bar, made from the tables of actions and tools."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Slot
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QMenu, QSizePolicy, QToolBar

from curvecast.settings import Evidence
from curvecast_app.editing.tools import TOOLS, Tool
from curvecast_app.shell.actions import MENUS, Action, Button
from curvecast_app.theme import icon

if TYPE_CHECKING:
    from curvecast_app.window import Window

EVIDENCE_NAMES: dict[Evidence, str] = {
    "auto": "Learned from the marks",
    "chan-vese": "Plain contrast (Chan-Vese)",
    "histograms": "Histograms of the two sides",
    "band": "Histograms near the boundary",
    "none": "None: the marks alone",
}


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._actions, self.tools = window, dict[Action, QAction](), dict[Tool, QAction]()
        self._tool_group, self._evidence = QActionGroup(self), QActionGroup(self)
        self._recent = QMenu("Recent", window, icon=icon("history"))
        menus = {title.replace("&", ""): self._add_menu(title) for title in MENUS}
        self._list_recent()
        self._add_evidence(menus["Sampling"].addMenu(icon("image-search-outline"), "Image evidence"))
        self._add_tools()

    @property
    def recent(self) -> list[QAction]:
        return self._recent.actions()[: len(self._window.memory.recent)]

    def remember(self, path: Path) -> None:
        if self._window.memory.recent[:1] != [path.absolute()]:
            self._window.memory.opened(path)
            self._list_recent()

    def buttons(self, place: Button) -> list[QAction]:
        return [command for action, command in self._actions.items() if action.button == place]

    def tool_for(self, kind: str) -> QAction:
        return next(command for tool, command in self.tools.items() if tool.kind == kind)

    @Slot(str)
    def choose_kind(self, kind: str) -> None:
        self.tool_for(kind).trigger()

    @Slot()
    def enable(self) -> None:
        document = self._window.work.document if self._window.has_work else None
        has = {"nothing": True, "cases": bool(self._window.study.cases.entries)}
        if document:
            image = document.image
            has |= {
                "image": True,
                "input": document.project.progress != "new",
                "section": image.ndim == 2,
                "gravity": bool(document.aids.gravity),
                "cube": bool(image.ndim == 3 and image.survey),
                "seismic": bool(image.ndim == 2 or image.survey),
            }
            self._evidence.actions()[list(EVIDENCE_NAMES).index(document.settings.evidence)].setChecked(True)
        for action, command in self._actions.items():
            command.setEnabled(has.get(action.needs, False))
            command.setChecked(bool(document and action.is_on and action.is_on(document)))
        for group in (self._tool_group, self._evidence):
            group.setEnabled(bool(document))

    def _add_menu(self, title: str) -> QMenu:
        menu = self._window.menuBar().addMenu(title)
        for action in MENUS[title]:
            if action is None:
                menu.addSeparator()
            elif action == "recent":
                menu.addMenu(self._recent)
            else:
                command = self._actions[action] = menu.addAction(icon(action.icon), action.name)
                command.setShortcuts([QKeySequence(key) for key in action.keys])
                command.setStatusTip(action.tip)
                command.setToolTip(action.name + "".join(f" ({key})" for key in action.keys[:1]))
                command.setCheckable(bool(action.is_on))
                command.triggered.connect(partial(self._run, action))
        return menu

    def _add_evidence(self, menu: QMenu) -> None:
        for evidence, name in EVIDENCE_NAMES.items():
            command = self._evidence.addAction(menu.addAction(name))
            command.setCheckable(True)
            command.triggered.connect(partial(self._choose_evidence, evidence))

    def _add_tools(self) -> None:
        bar = QToolBar("Tools", movable=False, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        bar.toggleViewAction().setVisible(False)
        self._window.addToolBar(Qt.ToolBarArea.LeftToolBarArea, bar)
        for number, tool in enumerate(TOOLS, 1):
            command = bar.addAction(icon(tool.icon), f"{number % 10} {tool.name}")
            command.setShortcut(str(number % 10))
            command.setToolTip(tool.hint)
            command.setCheckable(True)
            command.triggered.connect(partial(self._choose_tool, tool))
            bar.widgetForAction(command).setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self.tools[tool] = self._tool_group.addAction(command)
            # A tool that does not fit on a low screen keeps its key.
            self._window.addAction(command)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self._window.memory.recent:
            # The last folders tell files of one name apart.
            short = Path("…", *path.parts[-3:]) if len(path.parts) > 4 else path
            command = self._recent.addAction(str(short).replace("&", "&&"))
            command.triggered.connect(partial(self._window.open_path, path), Qt.ConnectionType.QueuedConnection)
        self._recent.addSeparator()
        self._recent.addAction("Forget them", self._forget_recent)
        self._recent.setEnabled(bool(self._window.memory.recent))

    def _forget_recent(self) -> None:
        self._window.memory.recent = []
        self._window.memory.store()
        QTimer.singleShot(0, self, self._list_recent)

    def _run(self, action: Action, *_: object) -> None:
        window = self._window
        if window.has_work and isinstance(window.focusWidget(), QAbstractSpinBox):
            # That enters the number, and gives the digits back to the tools.
            window.work.board.pointed.canvas.setFocus()
        if not action.edits or window.work.document.may_edit():
            action.run(window)
        if action.is_on:
            # Qt has toggled it, even if the command was refused.
            self.enable()

    def _choose_evidence(self, evidence: Evidence, *_: object) -> None:
        self._window.work.document.set_evidence(evidence)
        self.enable()

    def _choose_tool(self, tool: Tool, *_: object) -> None:
        self._window.status.show_hint(tool.hint)
        self._window.work.drawing.choose(tool)
