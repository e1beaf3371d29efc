"""An open project, the structure that is being worked on, and the history of the edits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from curvecast import Aids, Image, Mark, Project, Segment, Settings, Structure
from curvecast.editing.located import Located
from curvecast.placing import Plane, place
from curvecast.settings import EVIDENCE_OF, Evidence

if TYPE_CHECKING:
    from curvecast import Result

EDITS_WITH_RESULTS = 2
SMALL_RESULTS = 1_000_000
"""Voxels. Only the last edits keep larger results, and undoing an older one samples again."""


class Document(QObject):
    """Marks, settings and aids are those of the active structure. `path` is the project's file, once it has one."""

    inputs_changed = Signal()
    """The run must start again: the active structure's marks, aids or settings are different, or results lack."""
    edited = Signal()
    """After any edit, save or change of the active structure, and so after `inputs_changed`."""
    results_arrived = Signal()
    """Sampling has given a structure a result. That is no edit."""
    refused = Signal(str)
    """Why an edit was not made."""

    def __init__(self, project: Project, name: str, path: Path | None = None) -> None:
        """Raises `MarkError` if a mark does not fit the image."""
        super().__init__()
        for structure in project.structures:
            place(project.image, structure.marks)
        self.image, self.name, self.path = project.image, name, path
        self.history, self._recent = QUndoStack(self), list[_Edit]()
        self._locate = lru_cache(maxsize=10_000)(lambda mark: Located.of(project.image, mark))
        self._segments: list[Segment] | None = None
        self._show(project, min(range(len(project.structures)), key=lambda n: project.structures[n].is_approved))
        self.saved: Project | None = project

    @classmethod
    def of(cls, image: Image, name: str, marks: Sequence[Mark] = (), **parts: Any) -> Self:
        """With one structure. `parts` are its other fields."""
        return cls(Project(image, (Structure(marks=tuple(marks), **parts),)), name)

    @property
    def home(self) -> Path | None:
        """Its own file, or else its image's."""
        return self.path or (self.project.source.path if self.project.source else None)

    @property
    def structure(self) -> Structure:
        return self.project.structures[self.active]

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.structure.marks

    @property
    def settings(self) -> Settings:
        return self.structure.settings

    @property
    def aids(self) -> Aids:
        return self.structure.aids

    @property
    def segments(self) -> list[Segment]:
        """Of every structure that has a result, as they are shown."""
        if self._segments is None:
            self._segments = self.project.segments()
        return self._segments

    @property
    def segment(self) -> Segment | None:
        return next((each for each in self.segments if each.label == self.structure.label), None)

    @property
    def is_unsaved(self) -> bool:
        return not self.saved or _work_in(self.project) != _work_in(self.saved)

    def with_cluster(self, cluster: "Result | None") -> Project:
        """The project as it looks while one cluster, if any, stands for the active structure. Nothing is changed."""
        return (
            self.project.with_structure(self.active, self.structure.with_result(cluster)) if cluster else self.project
        )

    def store_results(self, project: Project, segments: list[Segment] | None = None) -> None:
        """The same project with further results, and its `segments` if they are known."""
        self.project, self._segments = project, segments
        self.results_arrived.emit()

    def mark_saved(self, project: Project, path: Path) -> None:
        self.saved, self.path = project, path
        self.edited.emit()

    def refuse(self, why: str) -> None:
        self.refused.emit(why)

    def activate(self, number: int) -> None:
        if number != self.active:
            self._go_to(self.project, number)

    def edit(self, text: str, project: Project, active: int | None = None) -> None:
        self._recent.append(edit := _Edit(self, text, project, self.active if active is None else active))
        if len(self._recent) > EDITS_WITH_RESULTS:
            self._recent.pop(0).drop_large_results()
        self.history.push(edit)

    def may_edit(self, plane: Plane | None = None) -> bool:
        """Says why not, if the structure or this plane of it is approved."""
        if self.structure.is_approved:
            self.refuse(f"{self.structure.name} is approved. Withdraw that (Shift+A) to change it.")
        elif plane and self.is_approved(plane):
            self.refuse("This slice is approved. Withdraw that (A) to change it.")
        else:
            return True
        return False

    def is_approved(self, plane: Plane) -> bool:
        return any(each.mark.approved and each.plane == plane for each in self.located)

    def add(self, mark: Mark) -> None:
        new = self._locate(mark)
        if self.may_edit(new.plane):
            self.set_marks(f"add {mark.kind}", [*(old.mark for old in self.located if not new.replaces(old)), mark])

    def remove(self, number: int) -> None:
        if self.may_edit(self.located[number].plane if self.marks[number].approved else None):
            self.set_marks(f"remove {self.marks[number].kind}", self.marks[:number] + self.marks[number + 1 :])

    def set_marks(self, text: str, marks: Sequence[Mark]) -> None:
        """Raises `MarkError`, and changes nothing, if a mark does not fit the image."""
        place(self.image, marks)
        if tuple(marks) != self.marks:
            self._change(text, marks=tuple(marks))

    def replace_marks(self, text: str, marks: Sequence[Mark]) -> None:
        """All but those of approved slices, which stay as they are."""
        kept = [each for each in self.located if each.mark.approved]
        planes = {each.plane for each in kept}
        place(self.image, marks)
        new = [mark for mark in marks if self._locate(mark).plane not in planes]
        self.set_marks(text, [*(each.mark for each in kept), *new])

    def set_aids(self, text: str, aids: Aids) -> None:
        self._change(text, aids=aids)

    def set_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            self._change("change the settings", settings=settings)

    def set_evidence(self, evidence: Evidence) -> None:
        if evidence != self.settings.evidence:
            self.set_settings(self._settings_with(evidence=evidence, **dict.fromkeys(EVIDENCE_OF)))

    def explore(self) -> None:
        """Only the Hamiltonian sampler can, and without a length weight it has no surface to measure by slices."""
        by_slices = self.settings.by_slices and bool(self.settings.length_weight)
        self.set_settings(self._settings_with(explore=True, sampler="hamiltonian", by_slices=by_slices))

    def go_on_from(self, mask: np.ndarray) -> None:
        """Take one of several answers as the guide, and stop looking for others."""
        aids = replace(self.aids, guide=replace(self.image, values=mask))
        self._change("choose an answer", aids=aids, settings=self._settings_with(explore=False))

    def _settings_with(self, **changes: object) -> Settings:
        return Settings.model_validate(self.settings.model_dump() | changes)

    def _change(self, text: str, **parts: Any) -> None:
        if self.may_edit():
            self.edit(text, self.project.with_structure(self.active, replace(self.structure, segment=None, **parts)))

    def _show(self, project: Project, active: int) -> None:
        self.project, self.active, self._segments = project, active, None
        self.located: tuple[Located, ...] = tuple(map(self._locate, self.marks))

    def _go_to(self, project: Project, active: int) -> None:
        before = self.active, self.structure.inputs
        segments = self._segments if project is self.project else None
        self._show(project, active)
        self._segments = segments
        # Undoing can bring back a project from before its results came in.
        if before != (active, self.structure.inputs) or not project.is_sampled:
            self.inputs_changed.emit()
        self.edited.emit()


class _Edit(QUndoCommand):
    """Swaps the project with another. Undoing shows the structure that was edited."""

    def __init__(self, document: Document, text: str, project: Project, active: int) -> None:
        super().__init__(text)
        self._document, self._other, self._actives = document, project, (document.active, active)

    def redo(self) -> None:
        self._swap(self._actives[1])

    def undo(self) -> None:
        self._swap(self._actives[0])

    def drop_large_results(self) -> None:
        if sum(each.segment.histogram.size for each in self._other.structures if each.segment) > SMALL_RESULTS:
            self._other = self._other.without_results()

    def _swap(self, active: int) -> None:
        project, self._other = self._other, self._document.project
        self._document._go_to(project, active)


def _work_in(project: Project) -> list[tuple[object, ...]]:
    """All but the results that sampling would give again."""
    return [
        (each.name, each.label, each.colour, each.marks, each.settings, each.aids, each.is_approved and each.segment)
        for each in project.structures
    ]
