"""A pool of QThreads behind the standard `Executor` interface, and errands for it."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, Signal, Slot

NICENESS = 10
Job = tuple[Future[Any], Callable[[], Any]]


class Pool(Executor):
    def __init__(self, threads: int) -> None:
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._threads = [_Worker(self._jobs) for _ in range(threads)]
        for thread in self._threads:
            thread.start(QThread.Priority.LowPriority)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._jobs.put((future, partial(function, *arguments, **keywords)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Finish the jobs in hand. It always waits: Qt aborts the process if a running thread is destroyed."""
        for _ in self._threads:
            self._jobs.put(None)
        while self._threads:
            self._threads[-1].wait()
            self._threads.pop()


class _Worker(QThread):
    def __init__(self, jobs: SimpleQueue[Job | None]) -> None:
        super().__init__()
        self._jobs = jobs

    def run(self) -> None:
        # Qt's priorities do nothing on Linux, where each thread has a niceness of its own.
        if sys.platform == "linux":
            os.nice(NICENESS)
        while job := self._jobs.get():
            future, function = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function())
                except Exception as error:
                    future.set_exception(error)


class Errand(QObject):
    """Short jobs of which only the latest matters: one that is asked for while another runs replaces any that waits."""

    done = Signal(object)
    _ended = Signal(object)

    def __init__(self, pool: Pool, parent: QObject) -> None:
        super().__init__(parent)
        self._pool, self._is_busy = pool, False
        self._waiting: Callable[[], Any] | None = None
        self._ended.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def ask(self, job: Callable[[], Any]) -> None:
        self._waiting = job if self._is_busy else None
        if not self._is_busy:
            self._is_busy = True
            self._pool.submit(job).add_done_callback(self._end)

    def _end(self, future: Future[Any]) -> None:
        # Its view may have gone in the meantime.
        with suppress(RuntimeError):
            self._ended.emit(future)

    @Slot(object)
    def _receive(self, future: Future[Any]) -> None:
        self._is_busy = False
        if self._waiting:
            self.ask(self._waiting)
        self.done.emit(future.result())
