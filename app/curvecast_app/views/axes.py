"""The distance and depth axes of a seismic view."""

import pyqtgraph as pg

from curvecast.units import Units
from curvecast_app.views.frame import Frame
from curvecast_resources import palette

AXIS_WIDTH = 70


class Axis(pg.AxisItem):
    """The view's coordinates start at the first voxel, and these at the image's origin."""

    def __init__(self, side: str, frame: Frame) -> None:
        self._origin = 0.0
        super().__init__(side, pen=palette.FAINT, textPen=palette.TEXT)
        self._axis = frame.slicing.down if side == "left" else frame.slicing.right
        self._origin = frame.image.origin[frame.image.other_order(self._axis)]
        self.enableAutoSIPrefix(False)
        self.linkToView(frame.box)
        if side == "left":
            self.setWidth(AXIS_WIDTH)

    def setRange(self, start: float, end: float) -> None:
        super().setRange(start + self._origin, end + self._origin)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value + 0:,.10g}" for value in values]

    def show_units(self, units: Units | None) -> None:
        """With none, the axis takes no room."""
        if units:
            self.setLabel(units.across_label if self._axis else units.z_label)
        self.setVisible(bool(units))
