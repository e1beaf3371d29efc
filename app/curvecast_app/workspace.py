"""All that belongs to one open image: its views, its panel, and the wiring between them."""

import numpy as np
from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QWidget

from curvecast_app.document import Document
from curvecast_app.drawing import Drawing
from curvecast_app.live import LiveSampler
from curvecast_app.panel import Panel
from curvecast_app.viewing import Viewing
from curvecast_app.views.board import Board


class Workspace(QWidget):
    pointed = Signal(str)
    """What is under the pointer, in words."""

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
        for view in self.board.views:
            view.mouse.hovered.connect(self._describe)
        self.board.frame_marks()

    def undo(self) -> None:
        if not self.drawing.take_back():
            self.document.history.undo()

    @Slot()
    def _resample(self) -> None:
        self._sampler.restart(self.document.image, self.document.marks, self.document.settings)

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
