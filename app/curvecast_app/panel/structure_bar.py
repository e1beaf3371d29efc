"""The top of the panel: which structure is being worked on."""

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QToolButton, QWidget

from curvecast_app.document import Document
from curvecast_app.theme import icon

BUTTONS = {
    "Name, label and colour…": ("pencil", "F2"),
    "Add a structure…": ("plus", "Ctrl+N"),
    "Approve the structure, or withdraw that": ("check-bold", "Shift+A"),
}
"""By their commands: the icon and the key."""


class StructureBar(QWidget):
    commanded = Signal(str)
    chosen = Signal(int)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.list, self.buttons = document, QComboBox(), list[QToolButton]()
        self.list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setToolTip("The structure that marks go to (s goes to the next)")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(3)
        row.addWidget(self.list, 1)
        for command, (picture, key) in BUTTONS.items():
            self.buttons.append(button := QToolButton())
            button.setIcon(icon(picture))
            button.setToolTip(f"{command} ({key})")
            button.clicked.connect(self._command)
            row.addWidget(button)
        self.buttons[-1].setCheckable(True)
        self.list.activated.connect(self.chosen)
        document.edited.connect(self._show)
        self._show()

    @Slot()
    def _command(self) -> None:
        self.commanded.emit(
            next(name for name, button in zip(BUTTONS, self.buttons, strict=True) if button is self.sender())
        )
        self._show()

    @Slot()
    def _show(self) -> None:
        self.list.clear()
        for each in self._document.project.structures:
            self.list.addItem(icon("lock" if each.is_approved else "circle", each.colour), each.name)
        self.list.setCurrentIndex(self._document.active)
        self.buttons[-1].setChecked(self._document.structure.is_approved)
