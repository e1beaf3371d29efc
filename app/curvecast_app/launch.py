"""Starting Qt, and its look."""

import signal
import sys
from collections.abc import Callable

import qtawesome
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from curvecast_app.document import Document
from curvecast_app.window import Window
from curvecast_resources import palette

STYLE = f"""
QLabel#size {{ font-size: 20pt; }}
QLabel#faint, QLabel#heading {{ color: {palette.FAINT}; }}
QLabel#heading {{ font-weight: bold; margin-top: 8px; }}
QProgressBar {{ border: none; background: transparent; max-height: 3px; }}
QProgressBar::chunk {{ background: {palette.BOUNDS}; }}
QListWidget, QTreeWidget {{ border: none; }}
QCheckBox::indicator:unchecked, QListWidget::indicator:unchecked {{ border: 1px solid {palette.FAINT}; }}
QPushButton#welcome {{ text-align: left; padding: 6px 14px; }}
QPushButton:checked, QToolButton:checked {{ background: {palette.HISTOGRAM}; }}
QToolBar {{ border: none; }}
QToolBar QToolButton {{ border: none; border-radius: 4px; padding: 3px 2px; font-size: 8pt; min-width: 66px; }}
QToolBar QToolButton:hover {{ background: {palette.RAISED}; }}
"""


def launch(document: Document | None, then: Callable[[Window], None] | None = None) -> int:
    """Show the window until it is closed. `then` is run in it, unless the user takes up unsaved work instead."""
    application = QApplication(["curvecast"])
    apply_theme(application)
    # Python's own collector could free a widget on a worker thread; this one runs on the window's.
    collector = GarbageCollector(interval=2)
    # Each Python call from Qt waits this long for a worker that holds the GIL, as one does while numba compiles.
    sys.setswitchinterval(0.0002)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(document)
    window.show()

    def begin() -> None:
        if not window.recover() and then:
            then(window)

    QTimer.singleShot(0, begin)
    status = application.exec()
    collector.timer.stop()
    return status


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
    application.setWindowIcon(qtawesome.icon("mdi6.vector-polygon", color=palette.BOUNDS))
