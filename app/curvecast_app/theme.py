"""The look: colours, icons, and text in its roles."""

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QLabel

from curvecast_resources import palette

STYLE = f"""
QLabel#size {{ font-size: 20pt; }}
QLabel#faint, QLabel#heading {{ color: {palette.FAINT}; }}
QLabel#heading {{ font-weight: bold; margin-top: 8px; }}
QLabel#hint {{ color: {palette.BOUNDS}; }}
QLabel#fault {{ color: {palette.FAULT}; }}
QScrollArea QProgressBar {{ border: none; background: transparent; max-height: 3px; }}
QScrollArea QProgressBar::chunk {{ background: {palette.BOUNDS}; }}
QListWidget, QTreeWidget {{ border: none; }}
QCheckBox::indicator:unchecked, QListWidget::indicator:unchecked {{ border: 1px solid {palette.FAINT}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QPushButton {{ background: {palette.RAISED}; border: 1px solid transparent; border-radius: 4px; padding: 4px 14px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {palette.BOUNDS}; outline: none; }}
QPushButton:flat, QPushButton:disabled {{ background: transparent; }}
QPushButton:checked, QPushButton:pressed, QToolButton:checked {{ background: {palette.HISTOGRAM}; }}
QDialogButtonBox QPushButton {{ min-width: 48px; }}
QDialogButtonBox QPushButton:default {{ background: {palette.HISTOGRAM}; }}
QPushButton#welcome {{ text-align: left; padding: 6px 14px; }}
QToolBar {{ border: none; }}
QToolBar QToolButton {{ border: none; border-radius: 4px; padding: 3px 2px; font-size: 8pt; min-width: 66px; }}
QToolBar QToolButton:hover:!checked {{ background: {palette.RAISED}; }}
QToolTip {{ color: {palette.TEXT}; background: {palette.BACKGROUND}; border: 1px solid {palette.RAISED}; }}
"""


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    colours, role = QPalette(QColor(palette.RAISED), QColor(palette.PANEL)), QPalette.ColorRole
    colours.setColor(role.Base, QColor(palette.BACKGROUND))
    colours.setColor(role.Highlight, QColor(palette.HISTOGRAM))
    for text in (role.WindowText, role.Text, role.ButtonText):
        colours.setColor(text, QColor(palette.TEXT))
        colours.setColor(QPalette.ColorGroup.Disabled, text, QColor(palette.FAINT).darker(140))
    application.setPalette(colours)
    application.setStyleSheet(STYLE)
    application.setWindowIcon(icon("vector-polygon", palette.BOUNDS))


def icon(name: str, colour: str = palette.TEXT) -> QIcon:
    """One of the Material Design icons."""
    return qtawesome.icon(f"mdi6.{name}", color=colour)


def label(role: str, text: str = "", wraps: bool = True) -> QLabel:
    """The role is size, heading, faint, hint, fault or status. The text is never taken for markup."""
    made = QLabel(text, wordWrap=wraps, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(role)
    return made
