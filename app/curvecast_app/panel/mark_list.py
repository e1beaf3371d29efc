"""The part of the panel that lists the marks, and sets what the next ones are like."""

import numpy as np
from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QListWidget, QSizePolicy, QVBoxLayout, QWidget

from curvecast.editing.located import Located
from curvecast.errors import MarkError
from curvecast.slicing import slicings_of
from curvecast.units import units_of
from curvecast_app.editing.drawing import Drawing
from curvecast_app.running.control import RunControl
from curvecast_app.wording import place_words
from curvecast_resources import palette


class MarkList(QWidget):
    chosen = Signal(object)
    """The array indices of a mark that the user wants to see."""

    def __init__(self, drawing: Drawing, run: RunControl) -> None:
        super().__init__()
        self._drawing, self._document, self._run = drawing, drawing.document, run
        self._first_axis = slicings_of(self._document.image)[0].across
        self.list = QListWidget()
        self.list.setMinimumHeight(2 * self.fontMetrics().height() + 8)
        self.list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setToolTip("Click a mark to go to it. Del removes it")
        self.tolerance = self._length(0, "How far the marks that you draw next may be off, as one standard deviation")
        self.tolerance.setSpecialValueText("Exact")
        self.radius = self._length(drawing.radius, "Of the brush with which Inside and Outside are dragged ([ and ])")
        column, rows = QVBoxLayout(self), QFormLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.list, 1)
        column.addLayout(rows)
        rows.addRow("Tolerance", self.tolerance)
        rows.addRow("Brush radius", self.radius)
        self._rows = rows
        self.tolerance.valueChanged.connect(drawing.set_tolerance)
        self.radius.valueChanged.connect(drawing.set_radius)
        self.list.itemClicked.connect(self._choose)
        self._document.inputs_changed.connect(self._fill)
        run.updated.connect(self._show_faults)
        for signal in (drawing.changed, drawing.selecting.changed):
            signal.connect(self._follow)
        self._fill()

    def _length(self, value: float, tip: str) -> QDoubleSpinBox:
        spacing = min(self._document.image.spacing)
        box = QDoubleSpinBox(maximum=100 * spacing, singleStep=spacing / 2 if not value else spacing)
        box.setValue(value)
        box.setSuffix(f" {units_of(self._document.image).z}".rstrip())
        box.setToolTip(tip)
        return box

    @Slot()
    def _fill(self) -> None:
        self.list.clear()
        self.list.addItems([f"{n}  {self._describe(each)}" for n, each in enumerate(self._document.located, 1)])
        self.list.scrollToBottom()

    @Slot()
    def _follow(self) -> None:
        number = self._drawing.selecting.number
        self.list.setCurrentRow(-1 if number is None else number)
        self._rows.setRowVisible(self.radius, self._drawing.tool.gesture == "brush")

    @Slot()
    def _show_faults(self) -> None:
        error = self._run.snapshot.error
        for number in range(self.list.count()):
            is_faulty = isinstance(error, MarkError) and number in error.marks
            self.list.item(number).setForeground(QColor(palette.FAULT if is_faulty else palette.TEXT))

    @Slot()
    def _choose(self) -> None:
        indices = self._document.located[number := self.list.currentRow()].indices
        self._drawing.selecting.select(number)
        is_flat = self._document.located[number].plane is not None
        self.chosen.emit(indices.mean(0) if is_flat else indices[len(indices) // 2])

    def _describe(self, located: Located) -> str:
        mark, axis = located.mark, located.plane.axis if located.plane else self._first_axis
        image, kind = self._document.image, mark.kind.capitalize() + " region" * located.is_region
        where = f", {place_words(image, axis, np.asarray(located.indices[0]))}" * (len(image.long_axes) > 2)
        return kind + where + (f" ± {mark.tolerance:g}" if mark.tolerance else " ✓" * bool(mark.approved))
