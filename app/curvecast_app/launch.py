"""Starting Qt."""

import signal
import sys
from collections.abc import Callable

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from curvecast_app.document import Document
from curvecast_app.theme import apply_theme
from curvecast_app.window import Window


def launch(document: Document | None, then: Callable[[Window], None] | None = None) -> int:
    """Show the window until it is closed. `then` is run in it, unless the user takes up unsaved work instead."""
    application = QApplication(["curvecast"])
    apply_theme(application)
    # Python's own collector could free a widget on a worker thread; this one runs on the window's.
    collector = GarbageCollector(interval=2)
    # Each Python call from Qt waits this long for a worker that holds the GIL, as one does while numba compiles.
    sys.setswitchinterval(0.00003)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(document)
    sys.excepthook = lambda _, error, __: window.status.report(error)
    window.show()

    def begin() -> None:
        if not window.recover() and then:
            then(window)

    QTimer.singleShot(0, begin)
    status = application.exec()
    collector.timer.stop()
    sys.excepthook = sys.__excepthook__
    return status
