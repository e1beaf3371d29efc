"""One slice of the image with all that is drawn on it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Slot
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from curvecast.errors import MarkError
from curvecast.slicing import Slicing
from curvecast.units import is_seismic, units_of
from curvecast_app.editing.drawing import Drawing
from curvecast_app.running.control import RunControl
from curvecast_app.views.axes import Axis
from curvecast_app.views.frame import Frame, Picture, set_lines
from curvecast_app.views.marks_layer import MarksLayer
from curvecast_app.views.posterior_layer import PosteriorLayer
from curvecast_app.views.viewing import Viewing
from curvecast_resources import palette

Align = Qt.AlignmentFlag
EDGES = (Align.AlignLeft | Align.AlignVCenter, Align.AlignRight | Align.AlignVCenter)
EDGES_OF_LETTERS = (*EDGES, Align.AlignTop | Align.AlignHCenter, Align.AlignBottom | Align.AlignHCenter)


class Canvas(pg.GraphicsView):
    def __init__(self, slicing: Slicing, viewing: Viewing, drawing: Drawing, run: RunControl) -> None:
        super().__init__(background="black")
        self.viewing, self.drawing, self.document, self._run = viewing, drawing, drawing.document, run
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.box = pg.ViewBox(lockAspect=True, enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.invertY(not slicing.upside_down)
        self.frame = Frame(self.document.image, slicing, self.box)
        self.axes, layout = [Axis(side, self.frame) for side in ("left", "bottom")], pg.GraphicsLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for item, row, column in ((self.axes[0], 0, 0), (self.box, 0, 1), (self.axes[1], 1, 1)):
            layout.addItem(item, row, column)
        self.setCentralItem(layout)
        self.is_large = False
        self._scale: tuple[object, ...] = ()
        self.picture = Picture()
        self.frame.add(self.picture, 0)
        self.crosshair = self.frame.add_curve("#ffffff50", 1, 1)
        self.posterior, self.marks = PosteriorLayer(self.frame), MarksLayer(self.frame)
        self._crossed: object = None
        self._pictured: tuple[object, ...] = ()
        viewing.changed.connect(self.redraw)
        viewing.zoomed.connect(self._follow_zoom)
        run.updated.connect(self.redraw)
        drawing.changed.connect(self._draw_pending)
        drawing.selecting.changed.connect(self._draw_marks)
        self.redraw()
        self.fit()

    @property
    def index(self) -> int:
        return self.frame.slice_at(self.viewing.voxel)

    @property
    def letters(self) -> str:
        letters = self.frame.slicing.letters
        return letters.replace("RL", "LR") if self.viewing.is_neurological else letters

    @property
    def pixel(self) -> float:
        """The physical length of a screen pixel, along the axis on which that is least."""
        return float(min(self.box.viewPixelSize()))

    @property
    def whole(self) -> QRectF:
        shape = np.array(self.document.image.values.shape)
        return self.frame.rectangle(0 * shape, shape)

    def to_view(self, position: QPointF) -> np.ndarray:
        """A position in the widget, to a fraction of a pixel, as the view's (x, y)."""
        point = self.box.mapSceneToView(self.viewportTransform().inverted()[0].map(position))
        return np.array([point.x(), point.y()])

    def to_indices(self, position: QPointF) -> np.ndarray:
        x, y = self.to_view(position)
        return self.frame.lift(x, y, self.viewing.voxel)

    def fit(self, rectangle: QRectF | None = None) -> None:
        self.box.setRange(self.whole if rectangle is None else rectangle.intersected(self.whole), padding=0.01)

    def zoom(self, factor: float, centre: np.ndarray) -> None:
        """Magnify round the view's (x, y). The other views follow."""
        side = self.box.viewRect().width() / factor
        if side > 6 * self.frame.steps[0] if factor > 1 else side < 8 * max(self.whole.width(), self.whole.height()):
            self.box.scaleBy((1 / factor,) * 2, center=tuple(centre))
            self.viewing.share_zoom(factor, self)

    @Slot()
    def redraw(self) -> None:
        frame, viewing = self.frame, self.viewing
        self.box.invertX(frame.slicing.mirrored != (self.letters != frame.slicing.letters))
        self._draw_axes()
        self._draw_picture()
        self.posterior.draw(self._run, viewing)
        self._draw_marks()
        self._draw_crosshair()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            for shadow, colour in ((1, "black"), (0, palette.TEXT)):
                painter.setPen(QColor(colour))
                area = self.viewport().rect().adjusted(6, 3, -6, -3).translated(shadow, shadow)
                for letter, edge in zip(self.letters, EDGES_OF_LETTERS, strict=False):
                    painter.drawText(area, edge, letter)

    def _draw_picture(self) -> None:
        frame, viewing = self.frame, self.viewing
        # A level slice of a cube that is not in memory takes the whole file to read.
        is_wanted = self.is_large or frame.slicing.across != 0 or isinstance(frame.image.values, np.ndarray)
        self.picture.setVisible(is_wanted)
        if is_wanted and self._pictured[:1] != (self.index,):
            self.picture.setImage(
                frame.slicing.cut(frame.image.values, self.index).astype(np.float32),
                autoLevels=False,
                levels=viewing.greys,
            )
            self.picture.setRect(self.whole)
        if is_wanted and self._pictured != (self.index, viewing.greys, viewing.colours):
            self._pictured, (stops, is_reversed) = (self.index, viewing.greys, viewing.colours), viewing.colours
            self.picture.setLevels(viewing.greys)
            self.picture.setLookupTable(_colour_table(stops[:: (-1) ** is_reversed]))

    def _draw_axes(self) -> None:
        image, gravity = self.document.image, self.document.aids.gravity
        units = units_of(image, gravity) if is_seismic(image, gravity) else None
        stretch = self.viewing.exaggeration if units and self.frame.slicing.down == 0 else 1
        if self._scale != (units, stretch):
            self._scale = units, stretch
            for axis in self.axes:
                axis.show_units(units)
            across = self.box.viewRange()[0]
            self.box.setAspectLocked(True, 1 / stretch)
            self.box.setXRange(*across, padding=0)

    def _draw_crosshair(self) -> None:
        centre, whole = self.frame.project(self.viewing.voxel), self.whole
        lines = [[(whole.left(), centre[1]), (whole.right(), centre[1])]]
        lines += [[(centre[0], whole.top()), (centre[0], whole.bottom())]]
        is_linked = min(self.document.image.values.shape) > 1 and self.document.image.ndim == 3
        lines = lines if is_linked and not self.viewing.is_bare else []
        if self.document.image.survey:
            # A blank section is as black as what lies round it.
            corners = (whole.topLeft(), whole.topRight(), whole.bottomRight(), whole.bottomLeft(), whole.topLeft())
            lines.append([(corner.x(), corner.y()) for corner in corners])
        if lines != self._crossed:
            self._crossed = lines
            set_lines(self.crosshair, list(map(np.array, lines)))

    @Slot()
    def _draw_marks(self) -> None:
        error, selecting, located = self._run.snapshot.error, self.drawing.selecting, self.document.located
        number = selecting.number if selecting.number is not None and selecting.number < len(located) else None
        if number is not None and selecting.dragged is not None:
            located = (*located[:number], replace(located[number], indices=selecting.dragged), *located[number + 1 :])
        faulty = error.marks if isinstance(error, MarkError) else ()
        self.marks.draw(located if self.viewing.shows("marks") else (), self.index, faulty, number)

    @Slot()
    def _draw_pending(self) -> None:
        is_here = self.drawing.slicing == self.frame.slicing
        points, gesture = self.drawing.points if is_here else [], self.drawing.tool.gesture
        self.marks.draw_pending(points, gesture == "clicks", self.drawing.radius * (gesture == "brush"))

    @Slot(float, object)
    def _follow_zoom(self, factor: float, source: object) -> None:
        if source is not self:
            self.box.scaleBy((1 / factor,) * 2, center=tuple(self.frame.project(self.viewing.voxel)))

    def bring_into_sight(self) -> None:
        """Pan to the crosshair if it is out of the view."""
        seen, point = self.box.viewRect(), QPointF(*self.frame.project(self.viewing.voxel))
        if not seen.contains(point):
            self.box.translateBy(point - seen.center())


@cache
def _colour_table(stops: tuple[str, ...]) -> np.ndarray:
    return pg.ColorMap(None, stops).getLookupTable(nPts=256, alpha=False)
