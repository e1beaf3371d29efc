"""The part of the panel that says what is drawn over the image. It is also the legend."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QPushButton, QSlider, QSpinBox, QWidget

from curvecast_app.theme import icon
from curvecast_app.views.viewing import OVERLAYS, Viewing


class OverlayBox(QWidget):
    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self.toggles = {name: _toggle(name, viewing) for name in OVERLAYS}
        self.level = QSpinBox(minimum=1, maximum=49, value=round(100 * viewing.outer_level), suffix="%")
        self.level.setToolTip("The share of the samples that may cross each confidence bound at a place")
        self.level.valueChanged.connect(viewing.set_outer_percent)
        self.opacity = QSlider(Qt.Orientation.Horizontal)
        self.opacity.setRange(0, 100)
        self.opacity.setValue(viewing.opacity)
        self.opacity.setToolTip("Of the histogram image and the doubt")
        self.opacity.valueChanged.connect(viewing.set_opacity)
        self.play = QPushButton(icon("play"), "Play the samples (p)")
        self.play.setCheckable(True)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        cells = (*self.toggles.values(), QLabel("Beyond each bound"), self.level, QLabel("Opacity"), self.opacity)
        for number, widget in enumerate(cells):
            grid.addWidget(widget, *divmod(number, 2))
        grid.addWidget(self.play, grid.rowCount(), 0, 1, 2)
        for widget in (self.opacity, self.play):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def _toggle(name: str, viewing: Viewing) -> QCheckBox:
    swatch, overlay = QPixmap(14, 6), OVERLAYS[name]
    swatch.fill(QColor(overlay.colour))
    box = QCheckBox(overlay.title)
    box.setIcon(QIcon(swatch))
    box.setToolTip(overlay.meaning)
    box.setChecked(name in viewing.overlays)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.toggled.connect(partial(viewing.show, name))
    return box
