"""The page that is shown while nothing is open."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from curvecast_app.theme import label

COMMANDS = (
    "Open an image or a project…",
    "Open a DICOM folder…",
    "Open a case list…",
    "Open the prostate demo",
    "Open the salt demo",
    "New blank section…",
)
STEPS = (
    "1  Draw the part of a boundary that you are sure of.\n"
    "2  curvecast samples the rest, and shows how sure that is.\n"
    "3  Press n to go where one more mark helps most."
)


def welcome(commands: Mapping[str, QAction], recent: Sequence[QAction]) -> QWidget:
    page, middle, buttons = QWidget(), QVBoxLayout(), QGridLayout()
    outer = QGridLayout(page)
    outer.addLayout(middle, 0, 0, Qt.AlignmentFlag.AlignCenter)
    middle.setSpacing(10)
    middle.addWidget(label("size", "curvecast"))
    middle.addWidget(QLabel(STEPS))
    middle.addLayout(buttons)
    for number, name in enumerate(COMMANDS):
        button = _button(commands[name], name)
        button.setIcon(commands[name].icon())
        button.setIconSize(QSize(26, 26))
        buttons.addWidget(button, *divmod(number, 3)[::-1])
    middle.addWidget(label("faint", "Or drop a file or a folder here."))
    if recent:
        middle.addWidget(label("heading", "Recent"))
    for command in recent[:5]:
        middle.addWidget(button := _button(command, command.text()))
        button.setFlat(True)
    middle.addWidget(label("faint", "For research; not a medical device."))
    return page


def _button(command: QAction, text: str) -> QPushButton:
    button = QPushButton(text)
    button.setObjectName("welcome")
    # The command takes this page away.
    button.clicked.connect(command.trigger, Qt.ConnectionType.QueuedConnection)
    return button
