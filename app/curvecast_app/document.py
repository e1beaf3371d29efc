"""An image with its marks, and the history of their edits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from curvecast import Image, Mark
from curvecast.aids import Aids
from curvecast.files.sources import Source
from curvecast.prior.placing import place
from curvecast.settings import EVIDENCE_OF, Evidence, Settings
from curvecast_app.located import Located


class Document(QObject):
    changed = Signal()
    """The marks, the aids or the settings are different, so every sample so far is out of date."""

    def __init__(
        self,
        image: Image,
        name: str,
        marks: Sequence[Mark] = (),
        settings: Settings | None = None,
        source: Source | None = None,
        aids: Aids | None = None,
    ) -> None:
        super().__init__()
        self.image, self.name, self.source = image, name, source
        self.path = source and source.path
        self.settings = settings or Settings()
        self.aids = aids or Aids()
        self.history = QUndoStack(self)
        self.located = self._locate(marks)
        self.saved_marks = self.marks

    @classmethod
    def of_demo(cls, name: str) -> Self:
        from curvecast.experiments.demos import DEMOS

        phantom = DEMOS[name]()
        return cls(phantom.image, f"Demo: {name}", phantom.marks, phantom.settings, aids=phantom.aids)

    @property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(each.mark for each in self.located)

    @property
    def has_unsaved_marks(self) -> bool:
        return bool(self.located) and self.marks != self.saved_marks

    def add(self, mark: Mark) -> None:
        new = Located.of(self.image, mark)
        self._edit(f"add {mark.kind}", (*(old for old in self.located if not new.replaces(old)), new))

    def remove(self, number: int) -> None:
        self._edit(f"remove {self.marks[number].kind}", self.located[:number] + self.located[number + 1 :])

    def replace_all(self, marks: Sequence[Mark]) -> None:
        """Raises `MarkError`, and changes nothing, if a mark does not fit the image."""
        self._edit("load marks" if marks else "remove all marks", self._locate(marks))

    @property
    def has_input(self) -> bool:
        return bool(self.located) or self.aids.place_a_body

    def set_aids(self, aids: Aids) -> None:
        self.history.push(_Edit(self, "change the start", aids=aids))

    def set_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            self.history.push(_Edit(self, "change the settings", settings=settings))

    def set_evidence(self, evidence: Evidence) -> None:
        if evidence != self.settings.evidence:
            general = self.settings.model_dump(exclude=set(EVIDENCE_OF))
            self.set_settings(Settings.model_validate(general | {"evidence": evidence}))

    def explore(self) -> None:
        self.set_settings(self.settings.model_copy(update={"explore": True, "sampler": "hamiltonian"}))

    def go_on_from(self, mask: np.ndarray) -> None:
        """Take one of several answers as the guide, and stop looking for others."""
        aids, settings = (
            replace(self.aids, guide=replace(self.image, values=mask)),
            self.settings.model_copy(update={"explore": False}),
        )
        self.history.push(_Edit(self, "choose an answer", aids=aids, settings=settings))

    def _locate(self, marks: Sequence[Mark]) -> tuple[Located, ...]:
        place(self.image, marks)
        return tuple(Located.of(self.image, mark) for mark in marks)

    def _edit(self, text: str, located: tuple[Located, ...]) -> None:
        if located != self.located:
            self.history.push(_Edit(self, text, located=located))


class _Edit(QUndoCommand):
    """Swaps some attributes of the document with other values."""

    def __init__(self, document: Document, text: str, **others: object) -> None:
        super().__init__(text)
        self._document, self._others = document, others

    def redo(self) -> None:
        for name, other in self._others.items():
            self._others[name] = getattr(self._document, name)
            setattr(self._document, name, other)
        self._document.changed.emit()

    def undo(self) -> None:
        self.redo()
