"""Sampling behind the window. Runs are numbered, and a new one stops the one before."""

from __future__ import annotations

import gc
import logging
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from curvecast.crashes import crash_words
from curvecast.errors import InputError
from curvecast.workers import CHAINS, Workers, usable_cores
from curvecast_app.running.pool import Pool
from curvecast_app.running.snapshot import Sampled, Snapshot, likely_in

if TYPE_CHECKING:
    from curvecast import Image, Project, Result, Structure
    from curvecast.summaries.result import Place

ENOUGH_TO_ADVISE = 90
"""Samples. The places to mark are found then and at the end, so that they do not jump about."""
PACE = 0.15
"""The least seconds between two pictures of a run that is settling. Drawing them takes a core from the chains."""


class _OutdatedError(Exception):
    pass


class LiveSampler(QObject):
    published = Signal(object, object)
    """A `Snapshot`, and a `Sampled` if there is a new result to store. They may be those of a run that was stopped."""
    prepared = Signal()
    failed = Signal(object)
    """What went wrong in preparing."""

    def __init__(self) -> None:
        super().__init__()
        self.is_ready = False
        """Whether preparing is over."""
        self.number = 0
        """Of the one run that may go on."""
        self._previous: Result | None = None
        self._previous_label = 0
        self._conductor, self._chains = Pool(1), Pool(min(CHAINS, usable_cores()))
        self.errands = Pool(1)
        """For the views' short jobs."""

    def prepare(self) -> None:
        """Do the slow imports and the compiling while the user is still looking at the image."""
        self._conductor.submit(self._prepare)

    def start(self, project: Project, active: int) -> int:
        """Returns the run's number. Once the active structure has settled, the others that have no result get one."""
        self.rest()
        self._conductor.submit(self._run_all, self.number, project, active)
        return self.number

    def rest(self) -> None:
        self.number += 1

    def stop(self) -> None:
        self.rest()
        self._conductor.shutdown()
        self._chains.shutdown()
        self.errands.shutdown()

    def _prepare(self) -> None:
        try:
            import arviz_stats.base  # noqa: F401

            from curvecast.sampling import load_kernels

            load_kernels()
        except Exception as error:
            self.failed.emit(error)
        # The collector runs on the window's thread, and would pause it to walk all that numba has loaded.
        gc.freeze()
        self.is_ready = True
        self.prepared.emit()

    def _check(self, run: int) -> None:
        if run != self.number:
            raise _OutdatedError

    def _stream(
        self, run: int, image: Image, structure: Structure, previous: Result | None = None
    ) -> closing[Generator[Result]]:
        from curvecast.sampling import stream

        self._check(run)
        workers = Workers(self._chains.map, partial(self._check, run))
        return closing(stream(image, structure.marks, structure.settings, structure.aids, workers, previous))

    def _run_all(self, run: int, project: Project, active: int) -> None:
        snapshot, failures = Snapshot(run), []
        for number in sorted(range(len(project.structures)), key=lambda number: number != active):
            structure = project.structures[number]
            try:
                if number == active and structure.has_input:
                    for snapshot, sampled in self._follow(run, project, active):
                        self.published.emit(snapshot, sampled)
                        project = sampled.project if sampled else project
                elif not structure.is_finished:
                    with self._stream(run, project.image, structure) as results:
                        sampled = Sampled.of(project, number, deque(results, 1)[0])
                    self.published.emit(snapshot, sampled)
                    project = sampled.project
            except _OutdatedError:
                return
            except Exception as error:
                if not isinstance(error, InputError):
                    logging.error("curvecast: sampling failed: %s", crash_words(error, frames=12))
                failures.append((structure.name, error))
                if number == active:
                    self.published.emit(snapshot := Snapshot(run, error=error, is_done=True), None)
        self.published.emit(replace(snapshot, failures=tuple(failures)), None)

    def _follow(self, run: int, project: Project, active: int) -> Iterator[tuple[Snapshot, Sampled | None]]:
        """The active structure's run. A stored result stays as it is, and the run is then for the advice and curves."""
        from curvecast.summaries.clusters import clusters_of
        from curvecast.summaries.modes import modes_of

        structure, check, places = project.structures[active], partial(self._check, run), tuple["Place", ...]()
        # A warm start from another structure would be a bad one.
        previous = self._previous if structure.label == self._previous_label else None
        with self._stream(run, project.image, structure, previous) as results:
            for result in _paced(results):
                # Reading these fills their caches here, off the window's thread.
                _ = result.size, result.mixing, result.profile
                if result.status != "settling" or (not places and result.samples >= ENOUGH_TO_ADVISE):
                    places = tuple(result.next)
                self._previous, self._previous_label = result, structure.label
                sampled = None if structure.is_finished else Sampled.of(project, active, result)
                project = sampled.project if sampled else project
                is_done = result.progress == 1 if structure.settings.samples else result.status == "settled"
                yield (snapshot := Snapshot(run, result, likely_in(result), places, is_done=is_done)), sampled
        if not snapshot.is_done:
            yield (snapshot := replace(snapshot, is_done=True)), None
        clusters = tuple(clusters_of(result, check))
        _ = [(each.result.next, each.result.profile) for each in clusters]
        yield replace(snapshot, clusters=clusters, modes=modes_of(result, check)), None


def _paced(results: Iterable[Result]) -> Iterator[Result]:
    """The first and the last, and some between."""
    due = 0.0
    for result in results:
        if time.monotonic() >= due or result.status != "settling" or result.progress == 1:
            yield result
            due = time.monotonic() + PACE
