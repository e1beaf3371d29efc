"""A slice slider under a strip that shows, slice by slice, the doubt and the marks."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Slot
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSlider

from curvecast_app.running.control import RunControl
from curvecast_resources import palette

MARGIN, HEIGHT = 5, 26
MOST_ACROSS = 64
"""Voxels along each axis within a slice that its doubt is read from."""


class Strip(QAbstractSlider):
    def __init__(self, run: RunControl, axis: int) -> None:
        super().__init__()
        self._run, self._axis, self._count = run, axis, run.document.image.values.shape[axis]
        self.doubt, self._histogram = np.zeros(self._count), np.zeros(0)
        self.setRange(0, self._count - 1)
        self.setPageStep(1)
        self.setFixedHeight(HEIGHT)
        self.setToolTip("The doubt on each slice. Diamonds are marked slices, and squares approved ones")
        self.valueChanged.connect(self.follow)

    @property
    def marked(self) -> dict[int, bool]:
        """The slices that have marks of their own, and whether each is approved."""
        slices: dict[int, bool] = {}
        for each in self._run.document.located:
            is_own = each.plane.axis == self._axis if each.plane else np.ptp(each.indices[:, self._axis]) < 1
            if is_own:
                index = round(each.indices[0, self._axis])
                slices[index] = slices.get(index, False) or bool(each.mark.approved)
        return slices

    @Slot()
    def follow(self) -> None:
        segment = self._run.segment
        if not segment:
            self.doubt, self._histogram = np.zeros(self._count), np.zeros(0)
        elif segment.histogram is not self._histogram:
            self.doubt, self._histogram = np.zeros(self._count), segment.histogram
            shares = np.moveaxis(segment.histogram, self._axis, 0)
            shares = shares[:, :: 1 + shares.shape[1] // MOST_ACROSS, :: 1 + shares.shape[2] // MOST_ACROSS]
            self.doubt[segment.box[self._axis]] = np.minimum(shares, 1 - shares).sum((1, 2))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setValue(int((event.position().x() - MARGIN) // self._pitch))

    mouseMoveEvent = mousePressEvent

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch, floor, heights = self._pitch, HEIGHT - 5, (HEIGHT - 8) * self.doubt / (self.doubt.max() or 1)
        with QPainter(self) as painter:
            painter.fillRect(QRectF(MARGIN, floor, pitch * self._count, 2), QColor(palette.FAINT).darker(150))
            for index in np.flatnonzero(heights > 0.5).tolist():
                bar = QRectF(
                    MARGIN + index * pitch, floor - heights[index], max(1, pitch - (pitch > 5)), heights[index]
                )
                painter.fillRect(bar, QColor(palette.DOUBT).darker(115))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(MARGIN + (self.value() + 0.5) * pitch - 1.5, 0, 3, HEIGHT), QColor(palette.TEXT))
            painter.setPen(Qt.GlobalColor.black)
            painter.setBrush(QColor(palette.MARK))
            for index, is_approved in self.marked.items():
                corners = [(-4, -4), (4, -4), (4, 4), (-4, 4)] if is_approved else [(-5, 0), (0, -5), (5, 0), (0, 5)]
                painter.drawPolygon([QPointF(MARGIN + (index + 0.5) * pitch + x, floor + y) for x, y in corners])

    @property
    def _pitch(self) -> float:
        return max(1, self.width() - 2 * MARGIN) / self._count
