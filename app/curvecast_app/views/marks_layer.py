"""The marks on one slice, the places where those of other planes cross it, and the mark being drawn."""

from collections.abc import Collection, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from curvecast.editing.located import Located
from curvecast.editing.retouching import nearest_on
from curvecast.placing import CURVES
from curvecast.summaries.contours import contour_lines
from curvecast_app.views.frame import Frame, set_lines
from curvecast_resources import palette

SYMBOLS = {"inside": "+", "outside": "x"}


class MarksLayer:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.halo = frame.add_curve("#ffffffa0", 6, 9)
        self.solid = frame.add_curve(palette.MARK, 2, 10)
        self.dashed = frame.add_curve(palette.MARK, 1, 10, style=Qt.PenStyle.DashLine)
        self.empty = frame.add_curve(palette.MARK_OUTSIDE, 1, 10, style=Qt.PenStyle.DashLine)
        self.outside = frame.add_curve(palette.MARK_OUTSIDE, 2, 10)
        self.faulty = frame.add_curve(palette.FAULT, 2.5, 11)
        self.pending, self.brush = frame.add_curve("white", 1.8, 12), frame.add_curve("white", 1, 12, cosmetic=False)
        self.dots, self.pending_dots = pg.ScatterPlotItem(), pg.ScatterPlotItem(size=7, brush="white", pen="black")
        frame.add(self.dots, 13)
        frame.add(self.pending_dots, 13)
        self._seen: list[tuple[np.ndarray, np.ndarray]] = []
        self._drawn: tuple[object, ...] = ()

    def draw(self, marks: Sequence[Located], index: int, faulty: Collection[int], selected: int | None) -> None:
        if self._drawn == (marks, index, faulty, selected):
            return
        frame, self._drawn = self.frame, (marks, index, faulty, selected)
        seen = [mark.seen_in(frame.slicing, index, frame.image.values.shape) for mark in marks]
        self._seen = [(frame.project(line), frame.project(dots)) for line, dots in seen]
        curves = {"sketch": self.dashed, "picks": self.dashed, "empty": self.empty, "outside": self.outside}
        lines: dict[pg.PlotCurveItem, list[np.ndarray]] = {
            c: [] for c in (self.solid, self.faulty, self.halo, *curves.values())
        }
        spots = []
        for number, (located, (line, dots)) in enumerate(zip(marks, self._seen, strict=True)):
            kind, parts = located.mark.kind, [line]
            if located.is_region:
                parts, dots = self._round(dots), dots[:0]
            lines[self.faulty if number in faulty else curves.get(kind, self.solid)] += parts
            lines[self.halo] += parts * (number == selected)
            colour = palette.FAULT if number in faulty else palette.MARK_OUTSIDE if kind == "outside" else palette.MARK
            look = {
                "brush": colour,
                "symbol": SYMBOLS.get(kind, "o"),
                "pen": "white" if number == selected else "black",
            }
            size = (14 if kind in SYMBOLS else 7 if kind in CURVES else 10) + 3 * (number == selected)
            spots += [{"pos": dot, "size": size, **look} for dot in dots]
        for curve, parts in lines.items():
            set_lines(curve, parts)
        self.dots.setData(spots)

    def draw_pending(self, points: Sequence[np.ndarray], has_dots: bool, radius: float = 0.0) -> None:
        """With a radius, as the sweep of a brush."""
        line = self.frame.project(np.reshape(points, (-1, self.frame.image.ndim)))
        set_lines(self.pending, [] if radius else [line])
        set_lines(self.brush, [line] if radius else [])
        self.brush.setPen(
            QPen(QColor(255, 255, 255, 90), 2 * radius, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        )
        self.pending_dots.setData(pos=line if has_dots else line[:1])

    def mark_near(self, point: np.ndarray, within: float) -> int | None:
        """The number of the shown mark that is nearest to the view's (x, y), if it is near enough."""
        distances = [
            min(nearest_on(line, point)[0], np.linalg.norm(dots - point, axis=1).min(initial=np.inf) / 1.5)
            for line, dots in self._seen
        ]
        return int(np.argmin(distances)) if min(distances, default=np.inf) <= within else None

    def _round(self, dots: np.ndarray) -> list[np.ndarray]:
        """The lines round the voxels at these places."""
        if not len(dots):
            return []
        voxels = np.rint(dots / self.frame.steps).astype(int)
        region = np.zeros(np.ptp(voxels, axis=0) + 1)
        region[tuple((voxels - voxels.min(0)).T)] = 1
        return [(line + voxels.min(0)) * self.frame.steps for line in contour_lines(region.T, 0.5)]
