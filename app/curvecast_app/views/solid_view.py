"""The median in 3D, coloured by doubt. A drag turns it, and a click on it goes there."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal, Slot
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from curvecast import Image, Segment
from curvecast.slicing import LETTERS, Slicing
from curvecast_app.running.control import RunControl
from curvecast_app.running.pool import Errand
from curvecast_resources import palette

SIDE = 280
"""Of the picture, in pixels."""
CLICK_PIXELS = 4
Align = Qt.AlignmentFlag


class SolidView(QWidget):
    chosen = Signal(object)
    """Array indices on the surface."""

    def __init__(self, run: RunControl, slicing: Slicing) -> None:
        super().__init__(toolTip="Drag to turn. Click a place to go there")
        self._run, self._has_letters = run, bool(slicing.letters)
        self._up = np.array([0, 0, -1 if run.document.image.survey else 1])
        self._angles, self._pressed, self._last = np.array([0.5, 0.35]), QPointF(), QPointF()
        self._segment: Segment | None = None
        self._artist, self._errand = _Artist(run.document.image), Errand(run.sampler.errands, self)
        self.picture: tuple[QImage, np.ndarray] | None = None
        """With the array indices at each pixel, which are NaN off the surface."""
        self._errand.done.connect(self._show)
        run.updated.connect(self._follow)

    @property
    def square(self) -> QRectF:
        side = min(self.width(), self.height())
        return QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), "black")
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            area, square = self.rect().adjusted(6, 3, -6, -3), self.square
            painter.setPen(QColor(palette.FAINT))
            if not self.picture:
                painter.drawText(area, Align.AlignCenter, "" if self._segment else "3D, once it has settled")
                return
            painter.drawImage(square, self.picture[0])
            for words, colour, edge in (
                ("sure", palette.BOUNDS, Align.AlignLeft),
                ("in doubt", palette.DOUBT, Align.AlignRight),
            ):
                painter.setPen(QColor(colour))
                painter.drawText(area, Align.AlignBottom | edge, words)
            painter.setPen(QColor(palette.TEXT))
            for (right, down, _), pair in zip(self._turn.T, LETTERS * self._has_letters, strict=False):
                for sign, letter in zip((-1, 1), pair * bool(np.hypot(right, down) > 0.75), strict=False):
                    way = sign * 0.44 * square.width() / np.hypot(right, down)
                    painter.drawText(square.translated(way * right, way * down), Align.AlignCenter, letter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._last = event.position() - self._last, event.position()
        self._angles += np.array([-moved.x(), moved.y()]) / 90
        self._angles[1] = np.clip(self._angles[1], -1.55, 1.55)
        self._draw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click, square = (event.position() - self._pressed).manhattanLength() < CLICK_PIXELS, self.square
        if is_click and self.picture and square.contains(event.position()):
            at = (event.position() - square.topLeft()) * ((SIDE - 1) / square.width())
            if np.isfinite(indices := self.picture[1][round(at.y()), round(at.x())]).all():
                self.chosen.emit(indices)

    @property
    def _turn(self) -> np.ndarray:
        """At first from the front, and a little from above and from one side."""
        around, above = self._angles
        away = np.cos(above) * np.array([-np.sin(around), np.cos(around), 0]) - np.sin(above) * self._up
        right = np.cross(away, self._up) / np.cos(above)
        return np.array([right, np.cross(away, right), away])

    @Slot()
    def _follow(self) -> None:
        """While the chains are running, they need the cores more."""
        segment = self._run.segment if self._run.document.structure.is_finished else None
        if getattr(segment, "histogram", None) is not getattr(self._segment, "histogram", None):
            self._segment, self.picture = segment, None
            self._draw()
            self.update()

    def _draw(self) -> None:
        if self._segment:
            self._errand.ask(partial(self._artist.draw, self._segment, self._turn))

    @Slot(object)
    def _show(self, drawn: tuple[Segment, tuple[QImage, np.ndarray] | None]) -> None:
        if drawn[0] is self._segment:
            self.picture = drawn[1]
            self.update()


class _Artist:
    """On a worker. It keeps the last segment's solid, so that turning it costs the rays alone."""

    def __init__(self, image: Image) -> None:
        self._image, self._segment = image, None

    def draw(self, segment: Segment, turn: np.ndarray) -> tuple[Segment, tuple[QImage, np.ndarray] | None]:
        from curvecast.summaries.solid import Solid

        if segment is not self._segment:
            self._segment, self._solid = segment, Solid.of(self._image, segment)  # type: ignore[assignment]
        if not self._solid:
            return segment, None
        light, doubt, indices = self._solid.seen(turn, SIDE)
        sure, unsure = (np.array(QColor(name).toTuple(), np.float32)[:3] for name in (palette.BOUNDS, palette.DOUBT))
        colours = (light[..., None] * (sure + doubt[..., None] ** 1.5 * (unsure - sure))).astype(np.uint8)
        picture = QImage(colours.data, SIDE, SIDE, 3 * SIDE, QImage.Format.Format_RGB888).copy()
        return segment, (picture, np.where(light[..., None] > 0, indices, np.nan))
