"""The side panel: what do I have, how sure is it, and what next?"""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import (
    QLabel,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from curvecast.crashes import crash_words
from curvecast.errors import InputError, TooFewMarksError
from curvecast.slicing import slicings_of
from curvecast.summaries.wording import DISAGREEMENT, fit_words, interval_words, status_words
from curvecast.units import is_seismic, units_of
from curvecast_app.editing.drawing import Drawing
from curvecast_app.panel.hints import hint_for, loss_words
from curvecast_app.panel.mark_list import MarkList
from curvecast_app.panel.overlay_box import OverlayBox
from curvecast_app.panel.structure_bar import StructureBar
from curvecast_app.panel.variety import Variety
from curvecast_app.running.control import RunControl
from curvecast_app.theme import label
from curvecast_app.views.viewing import Viewing
from curvecast_app.wording import place_words, sentence, side_words
from curvecast_resources import palette

if TYPE_CHECKING:
    from curvecast.summaries.result import Place

AID_NAMES = {
    "model": "a model",
    "guide": "a mask",
    "probability": "a probability map",
    "exemplars": "exemplars",
    "energy": "your energy",
    "gravity": "gravity",
}


class Panel(QScrollArea):
    advised = Signal(object)
    """A place that the user wants to mark."""

    def __init__(self, viewing: Viewing, drawing: Drawing, run: RunControl) -> None:
        super().__init__()
        self._document, self._viewing, self._run = drawing.document, viewing, run
        self._slicings = slicings_of(self._document.image)
        self.size_label, self.interval, self.status = label("size"), label("faint"), label("status")
        self.aids, self.variety = label("faint"), Variety(viewing, run)
        self.structures, self.fit = StructureBar(self._document), label("status")
        self.hint, self.loss = label("hint"), label("fault")
        self.hint.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._listed: tuple[Place, ...] = ()
        self.progress = QProgressBar(textVisible=False)
        self.places, self.overlays, self.marks = QListWidget(), OverlayBox(viewing), MarkList(drawing, run)
        self.places.setFixedHeight(5 * (self.fontMetrics().height() + 1) + 6)
        self.places.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.places.itemClicked.connect(self._advise)
        self.setWidget(page := QWidget())
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.overlays.sizeHint().width() + 32)
        column = QVBoxLayout(page)
        column.setSpacing(4)
        rows = (
            self.structures,
            self.size_label,
            self.interval,
            self.status,
            self.progress,
            self.loss,
            self.fit,
            self.aids,
            self.hint,
            label("heading", "Check next (n)"),
            self.places,
            self.variety,
        )
        for widget in (*rows, label("heading", "Show (g hides all)"), self.overlays, label("heading", "Marks")):
            column.addWidget(widget)
        column.addWidget(self.marks, 1)
        viewing.changed.connect(self._show_hint)
        run.updated.connect(self._show_snapshot)
        self._show_snapshot()

    def go_to_next(self) -> None:
        if self.places.count():
            self.places.setCurrentRow((self.places.currentRow() + 1) % self.places.count())
            self._advise()

    @Slot()
    def _advise(self) -> None:
        self.advised.emit(self._run.snapshot.places[self.places.currentRow()])

    @Slot()
    def _show_hint(self) -> None:
        self.hint.setText(hint_for(self._document, self._run.snapshot, self._viewing.is_bare))

    @Slot()
    def _show_snapshot(self) -> None:
        result, error = self._run.snapshot.result, self._run.snapshot.error
        document, profile = self._document, result.profile if result else None
        segment, units = self._run.segment, units_of(document.image, document.aids.gravity)
        size, interval = interval_words(segment.size, units, document.settings) if segment else ("–", "")
        self.fit.setText(f"{fit_words(profile)}." if profile else "")
        _colour(self.fit, palette.FAINT if not profile or profile.is_fitted else palette.FAULT)
        self.fit.setVisible(bool(profile))
        self.loss.setText(loss := loss_words(document))
        self.loss.setVisible(bool(loss))
        for of_samples in (self.variety, self.overlays.play):
            of_samples.setEnabled(not document.structure.is_approved)
        self._show_hint()
        self.size_label.setText(size)
        self.interval.setText(interval)
        text, is_fault = self._status()
        self.status.setText(text)
        _colour(self.status, palette.FAULT if is_fault else palette.TEXT)
        is_running = not (document.structure.is_finished or error)
        # A new value would have the whole window painted there and then.
        self.progress.setUpdatesEnabled(False)
        self.progress.setValue(round(5 + 95 * (result.progress if result else 0)) if is_running else 0)
        self.progress.setUpdatesEnabled(True)
        self._list_places(() if document.structure.is_approved else self._run.snapshot.places)
        names = [words for name, words in AID_NAMES.items() if getattr(document.aids, name)]
        self.aids.setText(f"With {' and '.join(names)}")
        self.aids.setVisible(bool(names))

    def _list_places(self, places: "tuple[Place, ...]") -> None:
        if places == self._listed:
            return
        self._listed, row = places, self.places.currentRow()
        image, result = self._document.image, self._run.snapshot.result
        self.places.clear()
        for rank, place in enumerate(places, 1):
            where = place_words(image, image.other_order(place.axis), image.to_indices(place.point))
            if result and place.kind == "boundary" and self._slicings[0].letters:
                where = f"{side_words(result, place.point)}, {where}"
            deed = f"{'Outline' if place.kind == 'outline' else 'Click'} {where}"
            item = QListWidgetItem(
                f"{rank}  {f'A well at {place.point[0]:,.0f} m' if result and result.response else deed}", self.places
            )
            item.setToolTip(f"Expected to remove {place.gain:.0%} of the error")
        self.places.setCurrentRow(row)

    def _status(self) -> tuple[str, bool]:
        result, error = self._run.snapshot.result, self._run.snapshot.error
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
            return f"Sampling failed: {crash_words(error)}. Your marks are safe; undo the last one to go on.", True
        # A stored result is shown while its run catches up.
        is_catching_up = not self._run.snapshot.is_done and (not result or result.status == "settling")
        if structure.segment and structure.is_finished and is_catching_up:
            return structure.segment.status.capitalize(), False
        if result is None:
            return (
                "Settling"
                if self._run.sampler.is_ready
                else "Getting ready. The first start takes longer; keep drawing.",
                False,
            )
        return (
            (f"Chains disagree. {DISAGREEMENT}", True)
            if result.status == "chains disagree"
            else (status_words(result), False)
        )


def _colour(text: QLabel, colour: str) -> None:
    """Only if it differs: a new style sheet lays the whole panel out again."""
    if text.styleSheet() != (style := f"color: {colour}"):
        text.setStyleSheet(style)
