"""All that belongs to one open image: its views, its panel, and the wiring between them."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QHBoxLayout, QWidget

from curvecast import Structure
from curvecast_app.document import Document
from curvecast_app.editing.drawing import Drawing
from curvecast_app.memory import Memory
from curvecast_app.panel.panel import Panel
from curvecast_app.running.live import LiveSampler, Shown
from curvecast_app.views.board import Board
from curvecast_app.views.player import Player
from curvecast_app.views.viewing import Viewing
from curvecast_app.wording import position_words

if TYPE_CHECKING:
    from curvecast.summaries.result import Place, Result


class Workspace(QWidget):
    pointed = Signal(str)
    """What is under the pointer, in words."""
    tool_wanted = Signal(str)
    """The kind of mark that is called for."""

    def __init__(self, document: Document, sampler: LiveSampler, memory: Memory) -> None:
        super().__init__()
        self.document, self._sampler = document, sampler
        self.viewing, self.drawing = Viewing(document.image, memory), Drawing(document)
        # Connected first, so that the views draw what the document has kept.
        sampler.updated.connect(self._keep)
        sampler.other_sampled.connect(self._keep_other)
        self._resample()
        self.board = Board(self.viewing, self.drawing, sampler)
        self.panel = Panel(self.viewing, self.drawing, sampler)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.board, 1)
        row.addWidget(self.panel)
        document.changed.connect(self._resample)
        document.edited.connect(self.viewing.changed)
        self.viewing.changed.connect(self._follow_slice)
        self.panel.marks.chosen.connect(self.board.go_to)
        self.panel.overlays.play.toggled.connect(Player(self.viewing, sampler, self).play)
        self.panel.advised.connect(self._follow_advice)
        for view in self.board.views:
            view.mouse.hovered.connect(self._describe)
        self.panel.structures.chosen.connect(self.activate)
        for box in self.findChildren(QAbstractSpinBox):
            box.installEventFilter(_LettersPass(box))
        self.board.frame_marks()

    def take_view(self, other: "Workspace") -> None:
        self.board.take_view(other.board)
        self.panel.overlays.level.setValue(other.panel.overlays.level.value())

    @Slot(int)
    def activate(self, number: int) -> None:
        """The mark in hand stays with the structure that it was begun for."""
        self.drawing.finish()
        self.document.activate(number % len(self.document.project.structures))
        self.board.find_structure()

    def undo(self) -> str | None:
        """Returns what to tell the user, as what is undone may be out of sight."""
        if self.drawing.take_back():
            return None
        text = self.document.history.undoText()
        self.document.history.undo()
        return f"Undone: {text}" if text else "There is nothing to undo"

    def redo(self) -> str:
        text = self.document.history.redoText()
        self.drawing.cancel()
        self.document.history.redo()
        return f"Redone: {text}" if text else "There is nothing to redo"

    @Slot()
    def _resample(self) -> None:
        document = self.document
        self.pointed.emit("")
        # A stored result stays as it is. The run is then only for the advice and the curves.
        self._is_stored = document.structure.is_finished
        self._kept: Result | None = None
        self._sampler.restart(document.project, document.active)

    @Slot()
    def _keep(self) -> None:
        result, document = self._sampler.snapshot.result, self.document
        if not result or result is self._kept or result.image is not document.image or document.structure.is_approved:
            return
        self._is_stored &= not result.whole
        self._kept = result
        if not self._is_stored and not self._take(self._sampler.snapshot.shown):
            document.keep(result)

    @Slot(object, object, object)
    def _keep_other(self, before: Structure, after: Structure, shown: Shown) -> None:
        project = self.document.project
        if before in project.structures:
            if not self._take(shown):
                self.document.take(project.with_structure(project.structures.index(before), after))
            self._sampler.updated.emit()

    def _take(self, shown: Shown | None) -> bool:
        """Unless the project has changed since it was made."""
        if not shown or shown.before() is not self.document.project:
            return False
        self.document.take(shown.project, shown.segments)
        return True

    @Slot(object)
    def _follow_advice(self, place: "Place") -> None:
        image = self.document.image
        for view in self.board.views:
            if view.canvas.frame.slicing.across == image.other_order(place.axis):
                self.board.enlarge(view)
        self.board.go_to(image.to_indices(place.point))
        self.tool_wanted.emit(place.kind)

    @Slot()
    def _follow_slice(self) -> None:
        self.drawing.follow_slice(self.viewing.voxel)

    @Slot(object)
    def _describe(self, indices: np.ndarray) -> None:
        image, segment, voxel = self.document.image, self.document.segment, np.rint(indices).astype(int)
        if (voxel < 0).any() or (voxel >= image.values.shape).any():
            self.pointed.emit("")
            return
        parts = [f"value {image.values[tuple(voxel)]:.5g}", position_words(image, indices, self.document.aids.gravity)]
        if segment:
            parts.insert(0, f"inside in {segment.share_at(voxel):.0%} of samples")
        self.pointed.emit(" · ".join(parts))


class _LettersPass(QObject):
    """A box for a number leaves the letters, and so Ctrl+Z, to the window's commands."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        is_editing = any(map(event.matches, (QKeySequence.StandardKey.SelectAll, QKeySequence.StandardKey.Paste)))
        return Qt.Key.Key_A <= event.key() <= Qt.Key.Key_BracketRight and not is_editing
