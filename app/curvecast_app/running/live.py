"""Sampling behind the window. Each edit starts a numbered run, and whatever an older run still sends is dropped."""

from __future__ import annotations

import gc
import logging
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING
from weakref import ref

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from curvecast.crashes import crash_words
from curvecast.errors import InputError
from curvecast.workers import CHAINS, Workers, usable_cores
from curvecast_app.running.pool import Pool

if TYPE_CHECKING:
    from curvecast import Image, Project, Result, Segment, Structure
    from curvecast.summaries.clusters import Cluster
    from curvecast.summaries.modes import Modes
    from curvecast.summaries.result import Place

LIKELY_SAMPLES = 3
ENOUGH_TO_ADVISE = 90
"""Samples. The places to mark are found then and at the end, so that they do not jump about."""
PACE = 0.15
"""The least seconds between two pictures of a run that is settling. Drawing them takes a core from the chains."""


@dataclass(frozen=True, eq=False)
class Shown:
    """A project with one more result. Sharing out large neighbours' voxels is too slow for the window's thread."""

    project: Project
    segments: list[Segment]
    before: ref[Project]

    @classmethod
    def of(cls, before: Project, number: int, result: Result) -> Shown:
        project = before.with_structure(number, before.structures[number].with_result(result))
        return cls(project, project.segments(), ref(before))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All that the window shows of a run. With neither a result nor an error, the run has not reported yet."""

    run: int
    result: Result | None = None
    likely: tuple[np.ndarray, ...] = ()
    places: tuple[Place, ...] = ()
    error: Exception | None = None
    clusters: tuple[Cluster, ...] = ()
    modes: Modes | None = None
    """These two come last, when the run has ended."""
    is_done: bool = False
    """Whether no better result will follow."""
    shown: Shown | None = None


class _OutdatedError(Exception):
    pass


class LiveSampler(QObject):
    updated = Signal()
    other_sampled = Signal(object, object, object)
    """Another structure, the same with its result, and what is then `Shown`."""
    _published = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.snapshot = Snapshot(0)
        self.is_ready = False
        """Whether the kernels are compiled."""
        self._previous: Result | None = None
        self._previous_label = 0
        self._conductor, self._chains = Pool(1), Pool(min(CHAINS, usable_cores()))
        self.errands = Pool(1)
        """For the views' short jobs."""
        self._published.connect(self._receive)
        self._conductor.submit(self._prepare)

    def restart(self, project: Project, active: int) -> None:
        """Once the active structure has settled, those of the others that have no result get one."""
        self.rest()
        self._conductor.submit(self._run_all, self.snapshot.run, project, active)
        self.updated.emit()

    def rest(self) -> None:
        self.snapshot = Snapshot(self.snapshot.run + 1)

    def show_cluster(self, number: int | None) -> None:
        """Show one cluster of the finished run in place of all its samples, or with None all of them again."""
        result = self.snapshot.clusters[number or 0].result
        shown = result.whole or result if number is None else result
        likely = tuple(shown.most_likely_in_box(LIKELY_SAMPLES))
        self._receive(replace(self.snapshot, result=shown, likely=likely, places=tuple(shown.next), shown=None))

    def stop(self) -> None:
        self.rest()
        self._conductor.shutdown()
        self._chains.shutdown()
        self.errands.shutdown()

    @Slot(object)
    def _receive(self, snapshot: Snapshot) -> None:
        if snapshot.run == self.snapshot.run:
            self.snapshot = snapshot
            self.updated.emit()

    def _prepare(self) -> None:
        """Do the slow imports and the compiling while the user is still looking at the image."""
        import arviz_stats.base  # noqa: F401

        from curvecast.sampling import load_kernels

        load_kernels()
        # The collector runs on the window's thread, and would pause it to walk all that numba has loaded.
        gc.freeze()
        self.is_ready = True
        self._published.emit(self.snapshot)

    def _check(self, run: int) -> None:
        if run != self.snapshot.run:
            raise _OutdatedError

    def _stream(
        self, run: int, image: Image, structure: Structure, previous: Result | None = None
    ) -> closing[Generator[Result]]:
        from curvecast.sampling import stream

        self._check(run)
        workers = Workers(self._chains.map, partial(self._check, run))
        return closing(stream(image, structure.marks, structure.settings, structure.aids, workers, previous))

    def _run_all(self, run: int, project: Project, active: int) -> None:
        if project.structures[active].has_input:
            project = self._run(run, project, active)
        for number, each in enumerate(project.structures):
            if number != active and not each.is_finished:
                # What is wrong with it is shown when it is made the active one.
                with suppress(Exception), self._stream(run, project.image, each) as results:
                    shown = Shown.of(project, number, deque(results, 1)[0])
                    self.other_sampled.emit(each, shown.project.structures[number], shown)
                    project = shown.project

    def _run(self, run: int, project: Project, active: int) -> Project:
        """Returns it with the last result. One that was stored stays as it is."""
        image, structure, shown = project.image, project.structures[active], None
        check, places = partial(self._check, run), tuple["Place", ...]()
        # A warm start from another structure would be a bad one.
        previous = self._previous if structure.label == self._previous_label else None
        try:
            from curvecast.summaries.clusters import clusters_of
            from curvecast.summaries.modes import modes_of

            with self._stream(run, image, structure, previous) as results:
                for result in _paced(results):
                    # Reading these fills their caches here, off the window's thread.
                    _ = result.size, result.mixing, result.profile
                    if result.status != "settling" or (not places and result.samples >= ENOUGH_TO_ADVISE):
                        places = tuple(result.next)
                    self._previous, self._previous_label = result, structure.label
                    if not structure.is_finished:
                        project = (shown := Shown.of(project, active, result)).project
                    likely = tuple(result.most_likely_in_box(LIKELY_SAMPLES))
                    snapshot = Snapshot(
                        run,
                        result,
                        likely,
                        places,
                        is_done=result.status == "settled" and not structure.settings.samples,
                        shown=shown,
                    )
                    self._published.emit(snapshot)
            if not snapshot.is_done:
                self._published.emit(snapshot := replace(snapshot, is_done=True))
            clusters = tuple(clusters_of(result, check))
            _ = [(each.result.next, each.result.profile) for each in clusters]
            self._published.emit(replace(snapshot, clusters=clusters, modes=modes_of(result, check)))
        except _OutdatedError:
            pass
        except Exception as error:
            if not isinstance(error, InputError):
                logging.error("curvecast: sampling failed: %s", crash_words(error, frames=12))
            self._published.emit(Snapshot(run, error=error, is_done=True))
        return project


def _paced(results: Iterable[Result]) -> Iterator[Result]:
    """The first and the last, and some between."""
    due = 0.0
    for result in results:
        if time.monotonic() >= due or result.status != "settling" or result.progress == 1:
            yield result
            due = time.monotonic() + PACE
