"""The marks on one slice, the places where those of other planes cross it, and the mark being drawn."""

from collections.abc import Collection, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from curvecast.prior.placing import CURVES
from curvecast_app.located import Located
from curvecast_app.views.frame import Frame, set_lines
from curvecast_resources import palette

SYMBOLS = {"inside": "+", "outside": "x"}


class MarksLayer:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.solid = frame.add_curve(palette.MARK, 2, 10)
        self.dashed = frame.add_curve(palette.MARK, 1, 10, style=Qt.PenStyle.DashLine)
        self.empty = frame.add_curve(palette.MARK_OUTSIDE, 1, 10, style=Qt.PenStyle.DashLine)
        self.faulty = frame.add_curve(palette.FAULT, 2.5, 11)
        self.pending = frame.add_curve("white", 1.8, 12)
        self.dots, self.pending_dots = (
            pg.ScatterPlotItem(pen="black"),
            pg.ScatterPlotItem(size=7, brush="white", pen="black"),
        )
        frame.add(self.dots, 13)
        frame.add(self.pending_dots, 13)
        self._seen: list[tuple[np.ndarray, np.ndarray]] = []

    def draw(self, marks: Sequence[Located], index: int, faulty: Collection[int]) -> None:
        frame = self.frame
        seen = (mark.seen_in(frame.slicing, index, frame.image.values.shape) for mark in marks)
        self._seen = [(frame.project(line), frame.project(dots)) for line, dots in seen]
        curves = {"sketch": self.dashed, "picks": self.dashed, "empty": self.empty}
        lines: dict[pg.PlotCurveItem, list[np.ndarray]] = {c: [] for c in (self.solid, self.faulty, *curves.values())}
        spots = []
        for number, (located, (line, dots)) in enumerate(zip(marks, self._seen, strict=True)):
            kind = located.mark.kind
            lines[self.faulty if number in faulty else curves.get(kind, self.solid)].append(line)
            colour = palette.FAULT if number in faulty else palette.MARK_OUTSIDE if kind == "outside" else palette.MARK
            size = 14 if kind in SYMBOLS else 7 if kind in CURVES else 10
            spots += [{"pos": dot, "brush": colour, "symbol": SYMBOLS.get(kind, "o"), "size": size} for dot in dots]
        for curve, parts in lines.items():
            set_lines(curve, parts)
        self.dots.setData(spots)

    def draw_pending(self, points: list[np.ndarray], has_dots: bool) -> None:
        line = self.frame.project(np.reshape(points, (-1, self.frame.image.ndim)))
        set_lines(self.pending, [line])
        self.pending_dots.setData(pos=line if has_dots else line[:1])

    def mark_near(self, point: np.ndarray, within: float) -> int | None:
        """The number of the shown mark that is nearest to the view's (x, y), if it is near enough."""
        distances = [min(_to_line(point, line), _to_dots(point, dots) / 1.5) for line, dots in self._seen]
        return int(np.argmin(distances)) if min(distances, default=np.inf) <= within else None


def _to_dots(point: np.ndarray, dots: np.ndarray) -> float:
    return float(np.linalg.norm(dots - point, axis=1).min(initial=np.inf))


def _to_line(point: np.ndarray, line: np.ndarray) -> float:
    moves = np.diff(line, axis=0)
    shares = ((point - line[:-1]) * moves).sum(1) / np.maximum((moves**2).sum(1), 1e-18)
    return _to_dots(point, line[:-1] + shares.clip(0, 1)[:, None] * moves)
