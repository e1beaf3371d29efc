"""How a seismic image is shown: colour map, clip, polarity and vertical exaggeration."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QHBoxLayout, QLabel, QWidget

from curvecast_app.views.viewing import COLOUR_MAPS, Viewing


class SectionBar(QWidget):
    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self._viewing, self.colours, self.polarity = viewing, QComboBox(), QCheckBox("Reverse polarity")
        self.colours.addItems(list(COLOUR_MAPS))
        self.clip = QDoubleSpinBox(minimum=50, maximum=100, decimals=1, suffix="%")
        self.clip.setToolTip("The share of the amplitudes that the colours span")
        self.clip.setValue(99)
        self.exaggeration = QDoubleSpinBox(minimum=0.01, maximum=1000, suffix="×")
        self.exaggeration.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.exaggeration.setToolTip("On a time section, 1× gives a millisecond the length of a metre")
        self.exaggeration.setValue(viewing.exaggeration)
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 2, 6, 2)
        for widget in (
            self.colours,
            QLabel("Clip"),
            self.clip,
            self.polarity,
            QLabel("Vertical exaggeration"),
            self.exaggeration,
        ):
            row.addWidget(widget)
        for widget in (self.colours, self.polarity):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for box in (self.clip, self.exaggeration):
            box.setKeyboardTracking(False)
        row.addStretch()
        self.colours.currentTextChanged.connect(self._set_colours)
        self.polarity.toggled.connect(self._set_colours)
        self.clip.valueChanged.connect(viewing.set_clip)
        self.exaggeration.valueChanged.connect(viewing.set_exaggeration)

    @Slot()
    def _set_colours(self) -> None:
        self._viewing.set_colours(self.colours.currentText(), self.polarity.isChecked())
