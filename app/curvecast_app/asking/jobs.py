"""Slow jobs that the user waits for, done off the window's thread and behind a bar that can cancel them."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QMetaObject, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from curvecast_app.running.pool import Pool

PATIENCE = 0.5
"""The seconds after which a job gets a bar."""
Made = TypeVar("Made")


class CancelledError(Exception):
    """Raised by a job to end quietly."""


class Watch:
    """Between a job and its bar."""

    share, is_cancelled = 0.0, False

    def report(self, share: float) -> None:
        """The job calls it where it can stop."""
        self.share = share
        if self.is_cancelled:
            raise CancelledError


class Jobs:
    def __init__(self, window: QWidget) -> None:
        self._window, self._pool = window, Pool(3)

    def stop(self) -> None:
        self._pool.shutdown()

    def start(self, job: Callable[[], Made]) -> Future[Made]:
        return self._pool.submit(job)

    def wait_for(self, job: Callable[[], Made], words: str = "Reading…", watch: Watch | None = None) -> Made:
        """Run a job on a worker while the window goes on painting. Cancelling raises `CancelledError`.

        A job that only reads is left to end by itself. One that writes has a `watch`, and is waited for.
        """
        loop, future = QEventLoop(), self.start(job)
        future.add_done_callback(lambda _: QMetaObject.invokeMethod(loop, "quit", Qt.ConnectionType.QueuedConnection))
        self._spin(loop, future.done, words, watch)
        return future.result()

    def wait_until(self, is_over: Callable[[], bool], words: str) -> None:
        """For what goes on elsewhere. It takes no worker, so cancelling leaves nothing behind."""
        self._spin(QEventLoop(), is_over, words, None)

    def _spin(self, loop: QEventLoop, is_over: Callable[[], bool], words: str, watch: Watch | None) -> None:
        bar, timer = QProgressDialog(words, "Cancel", 0, 0, self._window), QTimer(interval=50)
        bar.setWindowModality(Qt.WindowModality.WindowModal)
        bar.setWindowTitle("curvecast")
        bar.setAutoReset(False)
        timer.timeout.connect(loop.quit)
        timer.start()
        start = time.monotonic()
        try:
            while not is_over():
                if watch and watch.share:
                    bar.setMaximum(100)
                    bar.setValue(int(99 * watch.share))
                if bar.wasCanceled() and not watch:
                    raise CancelledError
                if bar.wasCanceled() and watch:
                    watch.is_cancelled = True
                    bar.setLabelText("Stopping…")
                if time.monotonic() - start > PATIENCE:
                    bar.show()
                flags = QEventLoop.ProcessEventsFlag
                loop.exec(flags.AllEvents if bar.isVisible() else flags.ExcludeUserInputEvents)
        finally:
            timer.stop()
            bar.reset()
            bar.hide()
            bar.deleteLater()
