"""The top of the panel: which structure is being worked on."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QToolButton, QWidget

from curvecast_app.document import Document
from curvecast_app.theme import icon


class StructureBar(QWidget):
    chosen = Signal(int)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.list = document, QComboBox()
        self.list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setToolTip("The structure that marks go to (s goes to the next)")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(3)
        self._row.addWidget(self.list, 1)
        self.list.activated.connect(self.chosen)
        document.edited.connect(self._show)
        self._show()

    def add_buttons(self, commands: Iterable[QAction]) -> None:
        for command in commands:
            self._row.addWidget(button := QToolButton())
            button.setDefaultAction(command)

    @Slot()
    def _show(self) -> None:
        self.list.clear()
        for each in self._document.project.structures:
            self.list.addItem(icon("lock" if each.is_approved else "circle", each.colour), each.name)
        self.list.setCurrentIndex(self._document.active)
