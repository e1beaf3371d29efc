"""Sampling behind the window. Each edit starts a numbered run, and whatever an older run still sends is dropped."""

from __future__ import annotations

import gc
import logging
import os
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from curvecast.errors import InputError
from curvecast_app.pool import Pool

if TYPE_CHECKING:
    from curvecast import Image, Mark, Result
    from curvecast.aids import Aids
    from curvecast.settings import Settings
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
    _published = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.snapshot = Snapshot(0)
        self.is_ready = False
        """Whether the kernels are compiled."""
        self._previous: Result | None = None
        self._conductor, self._chains = Pool(1), Pool(min(4, os.cpu_count() or 1))
        self._published.connect(self._receive)
        self._conductor.submit(self._prepare)

    def restart(self, image: Image, marks: tuple[Mark, ...], settings: Settings, aids: Aids) -> None:
        self.rest()
        if marks or aids.place_a_body:
            self._conductor.submit(self._run, self.snapshot.run, image, marks, settings, aids)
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

    def _run(self, run: int, image: Image, marks: tuple[Mark, ...], settings: Settings, aids: Aids) -> None:
        def check() -> None:
            if run != self.snapshot.run:
                raise _OutdatedError

        try:
            from curvecast.samplers.chains import Workers
            from curvecast.sampling import stream
            from curvecast.summaries.clusters import clusters_of
            from curvecast.summaries.modes import modes_of

            check()
            workers, places = Workers(self._chains.map, check), tuple["Place", ...]()
            with closing(stream(image, marks, settings, aids, workers, self._previous)) as results:
                for result in results:
                    # Reading these fills their caches here, off the window's thread.
                    _ = result.size, result.mixing, result.profile
                    if result.status != "settling" or (not places and result.samples >= ENOUGH_TO_ADVISE):
                        places = tuple(result.next)
                    self._previous = result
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
                logging.exception("Sampling failed")
            self._published.emit(Snapshot(run, error=error, is_done=True))
