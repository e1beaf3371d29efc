"""Cases on this computer's cores, in processes that may die without harm to the others."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace

from curvecast.batch.case import Outcome, run_case
from curvecast.batch.options import Options
from curvecast.files.case_lists.entries import CaseEntry
from curvecast.workers import usable_cores

DIED = Outcome("failed", note="its worker process died, perhaps for want of memory; try fewer jobs")


def on_cores(entries: Sequence[CaseEntry], options: Options, jobs: int | None) -> Generator[tuple[CaseEntry, Outcome]]:
    """Each case as it ends."""
    cores = usable_cores()
    jobs = min(jobs or cores, len(entries))
    options, waiting = replace(options, threads=max(1, cores // jobs)), deque(entries)
    running: dict[Future[Outcome], tuple[CaseEntry, ProcessPoolExecutor]] = {}
    with ExitStack() as stack:
        # A pool fails all its tasks when one of its processes dies, so each process has a pool of its own.
        def new_pool() -> ProcessPoolExecutor:
            return stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _tie_to_parent))

        idle = [new_pool() for _ in range(jobs)]
        if jobs > 1:
            wait([idle[-1].submit(_compile)])
        while waiting or running:
            while waiting and idle:
                pool = idle.pop()
                try:
                    future = pool.submit(run_case, waiting[0], options)
                except BrokenExecutor:
                    idle.append(new_pool())
                else:
                    running[future] = waiting.popleft(), pool
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                entry, pool = running.pop(future)
                idle.append(new_pool() if future.exception() else pool)
                yield entry, DIED if future.exception() else future.result()


def _compile() -> None:
    from curvecast.sampling import load_kernels

    load_kernels()


def _tie_to_parent() -> None:
    """End at once on Ctrl+C, and when the batch is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
