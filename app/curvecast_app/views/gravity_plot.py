"""The observed, calculated and residual gravity, above a section and on its horizontal axis."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QWidget

from curvecast import Stations
from curvecast_app.running.control import RunControl
from curvecast_app.views.axes import AXIS_WIDTH
from curvecast_app.views.canvas import Canvas
from curvecast_resources import palette


class GravityPlot(pg.GraphicsLayoutWidget):
    def __init__(self, canvas: Canvas, run: RunControl, parent: QWidget) -> None:
        super().__init__(parent)
        self._canvas, self._run = canvas, run
        self._stations: Stations | None = None
        self.setBackground("black")
        self.ci.setContentsMargins(0, 4, 0, 4)
        self.plots = [
            self._add(row, *each)
            for row, each in enumerate((("Gravity", "mGal"), ("Residual", "mGal"), ("Off line", "m")))
        ]
        self.ci.layout.setRowStretchFactor(0, 5)
        anomaly, residual, offsets = self.plots
        anomaly.addLegend(offset=(6, -2), labelTextColor=palette.TEXT, verSpacing=-6, brush="#000000b0")
        dots = {"pen": None, "symbol": "o", "symbolSize": 4, "symbolPen": None, "symbolBrush": palette.TEXT}
        self.bars = pg.ErrorBarItem(x=np.zeros(0), y=np.zeros(0), pen=palette.FAINT)
        self.edges = [pg.PlotDataItem(pen=None) for _ in range(2)]
        for item in (self.bars, pg.FillBetweenItem(*self.edges, brush=palette.BOUNDS + "90")):
            anomaly.addItem(item)
        self.observed = anomaly.plot(name="Observed", **dots)
        self.calculated = anomaly.plot(name="Calculated, with 10 to 90%", pen=pg.mkPen(palette.MEDIAN), antialias=True)
        self.regional = anomaly.plot(name="Regional", pen=pg.mkPen(palette.FAINT, style=Qt.PenStyle.DashLine))
        residual.addLine(y=0, pen=palette.FAINT)
        self.residual, self.offsets = residual.plot(**dots), offsets.plot(**dots)
        canvas.box.sigXRangeChanged.connect(self._follow)
        run.updated.connect(self._draw)
        self._draw()

    def _add(self, row: int, name: str, unit: str) -> pg.PlotItem:
        plot = self.addPlot(row, 0, enableMenu=False)
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.hideAxis("bottom")
        axis = plot.getAxis("left")
        axis.setTextPen(palette.TEXT)
        axis.setWidth(AXIS_WIDTH)
        axis.enableAutoSIPrefix(False)
        axis.setLabel(f"{name} ({unit})" if not row else f"{name}<br>({unit})")
        if row:
            plot.setFixedHeight(64)
        return plot

    @Slot()
    def _follow(self) -> None:
        left, right = np.add(self._canvas.box.viewRange()[0], self._canvas.document.image.origin[0])
        for plot in self.plots:
            plot.setXRange(left, right, padding=0)

    @Slot()
    def _draw(self) -> None:
        gravity, result = self._canvas.document.aids.gravity, self._run.snapshot.result
        self.setVisible(bool(gravity))
        if not gravity:
            return
        stations, order = gravity.stations, np.argsort(gravity.stations.x)
        if stations is not self._stations:
            self._stations, has_offsets = stations, stations.offset is not None
            self.observed.setData(stations.x, stations.gz)
            self.bars.setData(
                x=stations.x, y=stations.gz, height=2 * (0 * stations.x if stations.error is None else stations.error)
            )
            self.offsets.setData(*((stations.x, stations.offset) if has_offsets else ()))
            self.plots[2].setVisible(has_offsets)
            self.plots[2].setFixedHeight(64 * has_offsets)
            self.setFixedHeight(240 + 64 * has_offsets)
            self._follow()
        profile = result.profile if result and result.posterior.aids.gravity is gravity else None
        curves = (self.calculated, *self.edges, self.regional, self.residual)
        for number, curve in enumerate(curves):
            curve.setData(*((stations.x[order], np.asarray(profile[number])[order]) if profile else ([], [])))
