"""All that belongs to one open image: its views, its panel, and the wiring between them."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QWidget

from curvecast_app.document import Document
from curvecast_app.drawing import Drawing
from curvecast_app.live import LiveSampler
from curvecast_app.panel import Panel
from curvecast_app.viewing import Viewing
from curvecast_app.views.board import Board

if TYPE_CHECKING:
    from curvecast.summaries.result import Place


class Workspace(QWidget):
    pointed = Signal(str)
    """What is under the pointer, in words."""
    tool_wanted = Signal(str)
    """The kind of mark that is called for."""

    def __init__(self, document: Document, sampler: LiveSampler) -> None:
        super().__init__()
        self.document, self._sampler = document, sampler
        self.viewing, self.drawing = Viewing(document.image), Drawing(document)
        self._resample()
        self.board = Board(self.viewing, self.drawing, sampler)
        self.panel = Panel(self.viewing, self.drawing, sampler)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.board, 1)
        row.addWidget(self.panel)
        document.changed.connect(self._resample)
        self.viewing.changed.connect(self._follow_slice)
        self.panel.chosen.connect(self.board.go_to)
        self.panel.advised.connect(self._follow_advice)
        for view in self.board.views:
            view.mouse.hovered.connect(self._describe)
        self.board.frame_marks()

    def undo(self) -> None:
        if not self.drawing.take_back():
            self.document.history.undo()

    @Slot()
    def _resample(self) -> None:
        document = self.document
        self._sampler.restart(document.image, document.marks, document.settings, document.aids)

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
        image, result, voxel = self.document.image, self._sampler.snapshot.result, np.rint(indices).astype(int)
        if (voxel < 0).any() or (voxel >= image.values.shape).any():
            self.pointed.emit("")
            return
        position = ", ".join(f"{value:.1f}" for value in image.to_physical(indices)) + " mm" * (image.ndim == 3)
        parts = [f"value {image.values[tuple(voxel)]:.5g}", position]
        if result is not None:
            parts.insert(0, f"inside in {result.share_at(voxel):.0%} of samples")
        self.pointed.emit(" · ".join(parts))
