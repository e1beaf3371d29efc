"""The side panel: what do I have, how sure is it, and what next?"""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from curvecast.errors import InputError, MarkError, TooFewMarksError
from curvecast.slicing import slicings_of
from curvecast.summaries.wording import DISAGREEMENT, fit_words, sizes_words, status_words
from curvecast.units import is_seismic, units_of
from curvecast_app.drawing import Drawing
from curvecast_app.live import LiveSampler
from curvecast_app.located import Located
from curvecast_app.structure_bar import StructureBar
from curvecast_app.variety import Variety
from curvecast_app.viewing import OVERLAYS, Viewing
from curvecast_app.wording import sentence, side_words, slice_words
from curvecast_resources import palette

AID_NAMES = {
    "model": "a model",
    "guide": "a mask",
    "probability": "a probability map",
    "exemplars": "exemplars",
    "energy": "your energy",
    "gravity": "gravity",
}
SWATCHES = (palette.HISTOGRAM, palette.MEDIAN, palette.BOUNDS, palette.SAMPLES, palette.DOUBT, palette.MARK)


class Panel(QWidget):
    chosen = Signal(object)
    """The array indices of a mark that the user wants to see."""
    advised = Signal(object)
    """A place that the user wants to mark."""

    def __init__(self, viewing: Viewing, drawing: Drawing, sampler: LiveSampler) -> None:
        super().__init__()
        self._document, self._sampler = drawing.document, sampler
        self._slicings = slicings_of(self._document.image)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("5  Click posterior superior, sagittal 888") + 20)
        self.size_label, self.interval, self.status = _label("size"), _label("faint"), _label("status")
        self.aids, self.variety = _label("faint"), Variety(self._document, viewing, sampler)
        self.structures, self.fit = StructureBar(self._document), _label("status")
        self.progress = QProgressBar(textVisible=False)
        self.places, self.marks = QListWidget(), QListWidget()
        self.places.setFixedHeight(5 * (self.fontMetrics().height() + 4) + 6)
        self.places.itemClicked.connect(self._advise)
        self.marks.itemClicked.connect(self._choose)
        self.overlays = {name: _toggle(name, colour, viewing) for name, colour in zip(OVERLAYS, SWATCHES, strict=True)}

        self.level = QSpinBox(minimum=1, maximum=49, value=round(100 * viewing.outer_level), suffix="%")
        self.level.setToolTip("The share of the samples that may cross each confidence bound at a place")
        self.level.valueChanged.connect(viewing.set_outer_percent)
        spacing = min(self._document.image.spacing)
        self.tolerance = QDoubleSpinBox(maximum=50 * spacing, singleStep=spacing / 2)
        self.tolerance.setSpecialValueText("Exact")
        self.tolerance.setSuffix(f" {units_of(self._document.image).z}".rstrip())
        self.tolerance.setToolTip("How far the marks that you draw next may be off, as one standard deviation")
        self.tolerance.valueChanged.connect(drawing.set_tolerance)

        column = QVBoxLayout(self)
        column.setSpacing(4)
        rows = (
            self.structures,
            self.size_label,
            self.interval,
            self.status,
            self.progress,
            self.fit,
            self.aids,
            self.variety,
            _label("heading", "Check next (n)"),
            self.places,
        )
        for widget in (*rows, _label("heading", "Show (g hides all)"), *self.overlays.values()):
            column.addWidget(widget)
        column.addLayout(_row("Beyond each bound", self.level))
        column.addWidget(_label("heading", "Marks"))
        column.addWidget(self.marks, 1)
        column.addLayout(_row("Tolerance", self.tolerance))
        sampler.updated.connect(self._show_snapshot)
        self._document.changed.connect(self._list_marks)
        self._document.edited.connect(self._show_snapshot)
        self._list_marks()
        self._show_snapshot()

    def go_to_next(self) -> None:
        if self.places.count():
            self.places.setCurrentRow((self.places.currentRow() + 1) % self.places.count())
            self._advise()

    def remove_selected(self) -> None:
        if self.marks.selectedItems():
            self._document.remove(self.marks.currentRow())

    @Slot()
    def _advise(self) -> None:
        self.advised.emit(self._sampler.snapshot.places[self.places.currentRow()])

    @Slot(QListWidgetItem)
    def _choose(self, item: QListWidgetItem) -> None:
        self.chosen.emit(np.array(item.data(Qt.ItemDataRole.UserRole)))

    @Slot()
    def _show_snapshot(self) -> None:
        result, error = self._sampler.snapshot.result, self._sampler.snapshot.error
        document, profile = self._document, result.profile if result else None
        segment, units = document.segment, units_of(document.image, document.aids.gravity)
        size, interval = sizes_words(segment.size, units, document.settings) if segment else ("–", "")
        self.fit.setText(f"{fit_words(profile)}." if profile else "")
        self.fit.setStyleSheet(f"color: {palette.FAINT if not profile or profile.is_fitted else palette.FAULT}")
        self.fit.setVisible(bool(profile))
        self.size_label.setText(size)
        self.interval.setText(interval)
        text, is_fault = self._status()
        self.status.setText(text)
        self.status.setStyleSheet(f"color: {palette.FAULT}" if is_fault else "")
        is_running = not (document.structure.is_finished or error)
        self.progress.setValue(round(5 + 95 * (result.progress if result else 0)) if is_running else 0)

        row = self.places.currentRow()
        self.places.clear()
        for rank, place in enumerate(() if document.structure.is_approved else self._sampler.snapshot.places, 1):
            image = document.image
            where = self._where(image.other_order(place.axis), image.to_indices(place.point)).lower()
            if result and place.kind == "boundary" and self._slicings[0].letters:
                where = f"{side_words(result, place.point)}, {where}"
            deed = f"{'Outline' if place.kind == 'outline' else 'Click'} {where}"
            item = QListWidgetItem(f"{rank}  {f'A well at {place.point[0]:,.0f} m' if profile else deed}", self.places)
            item.setToolTip(f"Expected to remove {place.gain:.0%} of the error")
        self.places.setCurrentRow(row)
        for number in range(self.marks.count()):
            is_faulty = isinstance(error, MarkError) and number in error.marks
            self.marks.item(number).setForeground(QColor(palette.FAULT if is_faulty else palette.TEXT))

    def _status(self) -> tuple[str, bool]:
        result, error = self._sampler.snapshot.result, self._sampler.snapshot.error
        structure, image = self._document.structure, self._document.image
        if structure.is_approved:
            return "Approved. It will not move.", False
        if not structure.has_input and is_seismic(image, structure.aids.gravity):
            lines = " on a few inlines and crosslines" * (image.ndim == 3)
            return f"Pick top salt{lines}, or import it, to begin.", False
        if not structure.has_input:
            planes = " on three planes" if len(self._slicings) > 1 else ", or a part of it,"
            return f"Outline the structure{planes} to begin.", False
        if isinstance(error, InputError):
            return sentence(str(error)), not isinstance(error, TooFewMarksError)
        if error:
            return f"Sampling failed: {error!r}. Your marks are safe; undo the last one to go on.", True
        if (
            structure.segment
            and structure.is_finished
            and not self._sampler.snapshot.is_done
            and (not result or result.status == "settling")
        ):
            return structure.segment.status.capitalize(), False
        if result is None:
            return (
                "Settling" if self._sampler.is_ready else "Getting ready. The first start takes longer; keep drawing.",
                False,
            )
        return (
            (f"Chains disagree. {DISAGREEMENT}", True)
            if result.status == "chains disagree"
            else (status_words(result), False)
        )

    @Slot()
    def _list_marks(self) -> None:
        names = [words for name, words in AID_NAMES.items() if getattr(self._document.aids, name)]
        self.aids.setText(f"With {' and '.join(names)}")
        self.aids.setVisible(bool(names))
        self.marks.clear()
        for number, located in enumerate(self._document.located, 1):
            item = QListWidgetItem(f"{number}  {self._describe(located)}", self.marks)
            item.setData(Qt.ItemDataRole.UserRole, located.indices.mean(0).tolist())
        self.marks.scrollToBottom()

    def _describe(self, located: Located) -> str:
        mark, axis = located.mark, located.plane.axis if located.plane else self._slicings[0].across
        where = f", {self._where(axis, located.indices[0]).lower()}" if len(self._slicings) > 1 else ""
        return (
            mark.kind.capitalize()
            + where
            + (f" ± {mark.tolerance:g}" if mark.tolerance else " ✓" * bool(mark.approved))
        )

    def _where(self, axis: int | None, indices: np.ndarray) -> str:
        if len(self._slicings) == 1 or axis is None:
            return "At " + ", ".join(f"{value:.0f}" for value in self._document.image.to_physical(indices))
        slicing = next(each for each in self._slicings if each.across == axis)
        return slice_words(self._document.image, slicing, round(indices[axis]))


def _label(role: str, text: str = "") -> QLabel:
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setObjectName(role)
    return label


def _toggle(overlay: str, colour: str, viewing: Viewing) -> QCheckBox:
    swatch = QPixmap(16, 6)
    swatch.fill(QColor(colour))
    box = QCheckBox(OVERLAYS[overlay])
    box.setIcon(QIcon(swatch))
    box.setChecked(overlay in viewing.overlays)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.toggled.connect(partial(viewing.show, overlay))
    return box


def _row(text: str, field: QWidget) -> QFormLayout:
    row = QFormLayout()
    row.addRow(text, field)
    return row
