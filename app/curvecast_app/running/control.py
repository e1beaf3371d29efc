"""Between one document and the sampler: edits start runs, results are stored, and the views are told once of each."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal, Slot

from curvecast_app.document import Document
from curvecast_app.running.live import LiveSampler
from curvecast_app.running.pool import Errand
from curvecast_app.running.snapshot import Sampled, Snapshot, likely_in

if TYPE_CHECKING:
    import numpy as np

    from curvecast import Project, Result, Segment
    from curvecast.summaries.result import Place


class _Preview(NamedTuple):
    """How one cluster looks."""

    cluster: Result
    likely: tuple[np.ndarray, ...]
    places: tuple[Place, ...]
    segments: list[Segment]

    @classmethod
    def of(cls, project: Project, cluster: Result) -> _Preview:
        return cls(cluster, likely_in(cluster), tuple(cluster.next), project.segments())


class RunControl(QObject):
    """The views draw its `snapshot` and `segments`. A cluster that is looked at shows there, not in the document."""

    updated = Signal()
    """The document or the run has changed, and the two agree."""

    def __init__(self, document: Document, sampler: LiveSampler, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document, self.sampler = document, sampler
        self.cluster: Result | None = None
        """The one that is looked at, in place of all the samples."""
        self._preview: _Preview | None = None
        self._errand = Errand(sampler.errands, self)
        self._errand.done.connect(self._show_preview)
        document.inputs_changed.connect(self._restart)
        document.edited.connect(self._update)
        document.results_arrived.connect(self._update)
        sampler.published.connect(self._receive)
        sampler.prepared.connect(self._update)
        self._restart()

    @property
    def snapshot(self) -> Snapshot:
        if not (preview := self._preview):
            return self._latest
        return replace(self._latest, result=preview.cluster, likely=preview.likely, places=preview.places)

    @property
    def segments(self) -> list[Segment]:
        return self._preview.segments if self._preview else self.document.segments

    @property
    def segment(self) -> Segment | None:
        """The active structure's."""
        return next((each for each in self.segments if each.label == self.document.structure.label), None)

    @property
    def is_complete(self) -> bool:
        """Whether every structure has its last result, or has failed."""
        structure, latest = self.document.structure, self._latest
        is_done = latest.is_done or structure.is_approved or not structure.has_input
        return (is_done and self.document.project.is_sampled) or latest.failures is not None

    def show_cluster(self, number: int | None) -> None:
        """One of the finished run's, or with None all its samples again."""
        self.cluster = None if number is None else self._latest.clusters[number].result
        self._update()

    @Slot()
    def _restart(self) -> None:
        self.cluster = self._preview = None
        self._latest = Snapshot(self.sampler.start(self.document.project, self.document.active))

    @Slot(object, object)
    def _receive(self, snapshot: Snapshot, sampled: Sampled | None) -> None:
        # Another document's run may have taken this one's place.
        if not snapshot.run == self._latest.run == self.sampler.number:
            return
        self._latest, project = snapshot, self.document.project
        if sampled and sampled.before() is project:
            self.document.store_results(sampled.project, sampled.segments)
        elif sampled and (merged := _merged(project, sampled)):
            self.document.store_results(merged)
        else:
            self._update()

    @Slot()
    def _update(self) -> None:
        if self.cluster and not self.document.structure.is_approved:
            self._errand.ask(partial(_Preview.of, self.document.with_cluster(self.cluster), self.cluster))
        else:
            self.cluster = self._preview = None
        self.updated.emit()

    @Slot(object)
    def _show_preview(self, preview: _Preview) -> None:
        if preview.cluster is self.cluster:
            self._preview = preview
            self.updated.emit()


def _merged(project: Project, sampled: Sampled) -> Project | None:
    """With the result, in a project that was edited during the run, if its structure is still there to take it."""
    new = sampled.project.structures[sampled.number]
    for old in project.structures[sampled.number : sampled.number + 1]:
        if not old.is_approved and old.inputs == new.inputs:
            return project.with_structure(sampled.number, replace(old, segment=new.segment))
    return None
