"""The page that is shown while nothing is open."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from curvecast_app.theme import label

STEPS = (
    "1  Draw the part of a boundary that you are sure of.\n"
    "2  curvecast samples the rest, and shows how sure that is.\n"
    "3  Press n to go where one more mark helps most."
)


def welcome(files: Sequence[QAction], examples: Sequence[QAction], recent: Sequence[QAction]) -> QWidget:
    page, middle, buttons = QWidget(), QVBoxLayout(), QGridLayout()
    outer = QGridLayout(page)
    outer.addLayout(middle, 0, 0, Qt.AlignmentFlag.AlignCenter)
    middle.setSpacing(10)
    middle.addWidget(label("size", "curvecast"))
    middle.addWidget(QLabel(STEPS))
    middle.addLayout(buttons)
    for column, commands in enumerate((files, examples)):
        for row, command in enumerate(commands):
            buttons.addWidget(button := _button(command), row, column)
            button.setIcon(command.icon())
            button.setIconSize(QSize(26, 26))
    middle.addWidget(label("faint", "Or drop a file or a folder here."))
    if recent:
        middle.addWidget(label("heading", "Recent"))
    for command in recent[:5]:
        middle.addWidget(button := _button(command))
        button.setFlat(True)
    middle.addWidget(label("faint", "For research; not a medical device."))
    return page


def _button(command: QAction) -> QPushButton:
    button = QPushButton(command.text())
    button.setObjectName("welcome")
    # The command takes this page away.
    button.clicked.connect(command.trigger, Qt.ConnectionType.QueuedConnection)
    return button
