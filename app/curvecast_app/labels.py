"""Text in one of the theme's roles."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


def label(role: str, text: str = "") -> QLabel:
    """The role is size, heading, faint or status. The text is never taken for markup."""
    made = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(role)
    return made
