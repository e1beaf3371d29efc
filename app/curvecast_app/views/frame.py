"""The coordinates of a view: physical lengths along the two array axes that it shows."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QGraphicsItem

from curvecast import Image
from curvecast.slicing import Slicing


class Picture(pg.ImageItem):
    """Qt scales a picture smoothly several times faster in this format than in those that pyqtgraph makes."""

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")

    qimage: QImage | None

    def render(self) -> None:
        super().render()
        if self.qimage is not None:
            self.qimage = self.qimage.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    slicing: Slicing
    box: pg.ViewBox

    @property
    def axes(self) -> list[int]:
        return [self.slicing.right, self.slicing.down]

    @property
    def steps(self) -> np.ndarray:
        return self.image.array_spacing[self.axes]

    def slice_at(self, voxel: np.ndarray) -> int:
        return 0 if self.slicing.across is None else int(voxel[self.slicing.across])

    def project(self, indices: np.ndarray) -> np.ndarray:
        """Array indices (..., ndim) as the view's (x, y)."""
        return indices[..., self.axes] * self.steps

    def lift(self, x: float, y: float, voxel: np.ndarray) -> np.ndarray:
        """The view's (x, y) as array indices on the slice through `voxel`."""
        indices = voxel.astype(float)
        indices[self.axes] = np.array([x, y]) / self.steps
        return indices

    def rectangle(self, first: np.ndarray, stop: np.ndarray) -> QRectF:
        """Round the voxels from indices `first` up to `stop`."""
        return QRectF(*self.project(first - 0.5), *self.project(stop - first))

    def add(self, item: QGraphicsItem, height: int) -> None:
        item.setZValue(height)
        self.box.addItem(item, ignoreBounds=True)

    def add_curve(self, colour: str, width: float, height: int, **pen: object) -> pg.PlotCurveItem:
        """A line that breaks at NaN."""
        curve = pg.PlotCurveItem(pen=pg.mkPen(colour, width=width, **pen), connect="finite", antialias=True)
        curve.setSegmentedLineMode("off" if pen else "on")
        self.add(curve, height)
        return curve


def set_lines(curve: pg.PlotCurveItem, lines: list[np.ndarray]) -> None:
    """Show polylines (n, 2) as one curve."""
    gap = np.full((1, 2), np.nan)
    parts = [part for line in lines if len(line) > 1 for part in (gap, line)][1:]
    curve.setData(*(np.vstack(parts) if parts else gap[:0]).T, connect="finite")
