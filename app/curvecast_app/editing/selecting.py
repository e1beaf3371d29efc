"""The selected mark, and dragging it."""

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from curvecast import InputError
from curvecast.editing.retouching import with_points
from curvecast_app.document import Document

DRAG_PIXELS = 4
"""A press that moves less than this is a click."""


class Selecting(QObject):
    """Points are continuous array indices. A pick moves by itself, and any other mark as a whole."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._from, self._moves = document, np.zeros(0), np.zeros(0)
        self.number: int | None = None
        self.dragged: np.ndarray | None = None
        """Where the mark's points would be if it were let go now."""
        document.inputs_changed.connect(self._forget)

    def select(self, number: int | None) -> None:
        self.number, self.dragged = number, None
        self.changed.emit()

    def grab(self, number: int, point: np.ndarray) -> None:
        self.select(number)
        located, spacing = self._document.located[number], self._document.image.array_spacing
        distances = np.linalg.norm((located.indices - point) * spacing, axis=1)
        self._from = point
        self._moves = (distances == distances.min()) | (located.mark.kind not in ("picks", "boundary"))

    def drag(self, point: np.ndarray, pixel: float) -> None:
        image, move = self._document.image, point - self._from
        is_far = self.dragged is not None or np.linalg.norm(move * image.array_spacing) > DRAG_PIXELS * pixel
        if self.number is not None and is_far:
            self.dragged = self._document.located[self.number].indices + np.outer(self._moves, move)
            self.changed.emit()

    def release(self) -> None:
        document, number, dragged = self._document, self.number, self.dragged
        if number is not None and dragged is not None:
            old = document.located[number]
            if document.may_edit(old.plane if old.mark.approved else None):
                try:
                    moved = with_points(document.image, old.mark, dragged)
                    document.set_marks(
                        f"move {moved.kind}", [*document.marks[:number], moved, *document.marks[number + 1 :]]
                    )
                except (InputError, ValueError):
                    document.refuse("The mark cannot go there")
            self.select(number)

    def remove(self) -> None:
        if self.number is not None:
            self._document.remove(self.number)

    @Slot()
    def _forget(self) -> None:
        self.select(None)
