"""All that belongs to one open image: its views, its panel, and the wiring between them."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QHBoxLayout, QWidget

from curvecast_app.document import Document
from curvecast_app.editing.drawing import Drawing
from curvecast_app.memory import Memory
from curvecast_app.panel.panel import Panel
from curvecast_app.running.control import RunControl
from curvecast_app.running.live import LiveSampler
from curvecast_app.views.board import Board
from curvecast_app.views.player import Player
from curvecast_app.views.viewing import Viewing
from curvecast_app.wording import position_words

if TYPE_CHECKING:
    from curvecast.summaries.result import Place


class Workspace(QWidget):
    pointed = Signal(str)
    """What is under the pointer, in words."""
    tool_wanted = Signal(str)
    """The kind of mark that is called for."""

    def __init__(self, document: Document, sampler: LiveSampler, memory: Memory) -> None:
        super().__init__()
        self.document, self.run = document, RunControl(document, sampler, self)
        self.viewing, self.drawing = Viewing(document.image, memory), Drawing(document)
        self.board = Board(self.viewing, self.drawing, self.run)
        self.panel = Panel(self.viewing, self.drawing, self.run)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.board, 1)
        row.addWidget(self.panel)
        self.viewing.changed.connect(self._follow_slice)
        self.panel.marks.chosen.connect(self.board.go_to)
        self.panel.overlays.play.toggled.connect(Player(self.viewing, self.run, self).play)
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
        if not (text := self.document.history.redoText()):
            return "There is nothing to redo"
        if self.drawing.points:
            return "Finish the mark (Enter) or cancel it (Esc) first"
        self.document.history.redo()
        return f"Redone: {text}"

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
        image, segment, voxel = self.document.image, self.run.segment, np.rint(indices).astype(int)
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
