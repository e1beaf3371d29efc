"""Sampling behind the window. Each edit starts a numbered run, and whatever an older run still sends is dropped."""

from __future__ import annotations

import gc
import logging
import os
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from curvecast.crashes import crash_words
from curvecast.errors import InputError
from curvecast_app.running.pool import Pool

if TYPE_CHECKING:
    from curvecast import Image, Result, Structure
    from curvecast.summaries.clusters import Cluster
    from curvecast.summaries.modes import Modes
    from curvecast.summaries.result import Place

LIKELY_SAMPLES = 3
ENOUGH_TO_ADVISE = 90
"""Samples. The places to mark are found then and at the end, so that they do not jump about."""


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


class _OutdatedError(Exception):
    pass


class LiveSampler(QObject):
    updated = Signal()
    other_sampled = Signal(object, object)
    """Another structure, and the same with its result."""
    _published = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.snapshot = Snapshot(0)
        self.is_ready = False
        """Whether the kernels are compiled."""
        self._previous: Result | None = None
        self._previous_label = 0
        self._conductor, self._chains = Pool(1), Pool(min(4, os.cpu_count() or 1))
        self.errands = Pool(1)
        """For the views' short jobs."""
        self._published.connect(self._receive)
        self._conductor.submit(self._prepare)

    def restart(self, image: Image, structure: Structure, others: Sequence[Structure] = ()) -> None:
        """Once the structure has settled, those of the others that have no result get one."""
        self.rest()
        if structure.has_input:
            self._conductor.submit(self._run, self.snapshot.run, image, structure)
        for other in others:
            if not other.is_finished:
                self._conductor.submit(self._run_other, self.snapshot.run, image, other)
        self.updated.emit()

    def rest(self) -> None:
        self.snapshot = Snapshot(self.snapshot.run + 1)

    def show_cluster(self, number: int | None) -> None:
        """Show one cluster of the finished run in place of all its samples, or with None all of them again."""
        result = self.snapshot.clusters[number or 0].result
        shown = result.whole or result if number is None else result
        likely = tuple(shown.most_likely_in_box(LIKELY_SAMPLES))
        self._receive(replace(self.snapshot, result=shown, likely=likely, places=tuple(shown.next)))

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
        from curvecast.samplers.chains import Workers
        from curvecast.sampling import stream

        self._check(run)
        workers = Workers(self._chains.map, partial(self._check, run))
        return closing(stream(image, structure.marks, structure.settings, structure.aids, workers, previous))

    def _run_other(self, run: int, image: Image, structure: Structure) -> None:
        # What is wrong with it is shown when it is made the active one.
        with suppress(_OutdatedError, InputError), self._stream(run, image, structure) as results:
            self.other_sampled.emit(structure, structure.with_result(deque(results, 1)[0]))

    def _run(self, run: int, image: Image, structure: Structure) -> None:
        check, places = partial(self._check, run), tuple["Place", ...]()
        # A warm start from another structure would be a bad one.
        previous = self._previous if structure.label == self._previous_label else None
        try:
            from curvecast.summaries.clusters import clusters_of
            from curvecast.summaries.modes import modes_of

            with self._stream(run, image, structure, previous) as results:
                for result in results:
                    # Reading these fills their caches here, off the window's thread.
                    _ = result.size, result.mixing, result.profile
                    if result.status != "settling" or (not places and result.samples >= ENOUGH_TO_ADVISE):
                        places = tuple(result.next)
                    self._previous, self._previous_label = result, structure.label
                    snapshot = Snapshot(run, result, tuple(result.most_likely_in_box(LIKELY_SAMPLES)), places)
                    self._published.emit(snapshot)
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
