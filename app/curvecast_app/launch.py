"""Starting Qt."""

import gc
import os
import signal
import sys
from collections.abc import Callable

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from curvecast_app.document import Document
from curvecast_app.system_libraries import no_window_words
from curvecast_app.theme import apply_theme
from curvecast_app.window import Window


def launch(document: Document | None, then: Callable[[Window], None] | None = None) -> int:
    """Show the window until it is closed. `then` is run in it, unless the user takes up unsaved work instead."""
    application = _start_qt()
    apply_theme(application)
    # Python's own collector could free a widget on a worker thread; this one runs on the window's, and often.
    gc.set_threshold(700)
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


def _start_qt() -> QApplication:
    """Qt aborts when its platform plugin does not load, and only a message handler can speak before it does."""
    heard: list[str] = []

    def hear(kind: QtMsgType, _: object, message: str) -> None:
        heard.append(message)
        if kind == QtMsgType.QtFatalMsg:
            words = no_window_words(heard[0].splitlines()[0])
            if any("could not connect to display" in each for each in heard):
                words = f"the display {os.environ.get('DISPLAY', '')} does not answer; `curvecast sample` needs none"
            print(f"curvecast: {words}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(hear)
    application = QApplication(["curvecast"])
    qInstallMessageHandler(None)
    for message in heard:
        print(message, file=sys.stderr)
    return application
