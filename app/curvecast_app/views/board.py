"""The linked views together: one large, and the others beside it."""

import numpy as np
from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from curvecast.placing import Plane
from curvecast.slicing import slicings_of
from curvecast.units import is_seismic
from curvecast_app.editing.drawing import Drawing
from curvecast_app.running.control import RunControl
from curvecast_app.theme import icon
from curvecast_app.views.canvas import Canvas
from curvecast_app.views.gravity_plot import GravityPlot
from curvecast_app.views.mouse import Mouse
from curvecast_app.views.section_bar import SectionBar
from curvecast_app.views.solid_view import SolidView
from curvecast_app.views.strip import Strip
from curvecast_app.views.viewing import Viewing
from curvecast_app.wording import slice_words

FRAMING_VOXELS = 100_000
"""About how many of a mask's are looked at to find its extent."""


class SliceView(QWidget):
    """A canvas, with its name, its slice slider and a button that enlarges it."""

    enlarged = Signal(object)

    def __init__(self, canvas: Canvas, run: RunControl) -> None:
        super().__init__()
        self.canvas, self.mouse = canvas, Mouse(canvas)
        self.label, self.slider, self.button = (
            QLabel(),
            Strip(run, canvas.frame.slicing.across or 0),
            QToolButton(),
        )
        self.button.setIcon(icon("arrow-expand"))
        self.button.setToolTip("Make this the large view (m)")
        self.button.clicked.connect(self._enlarge)
        bar = QWidget()
        row = QHBoxLayout(bar)
        row.setContentsMargins(6, 1, 2, 1)
        for widget in (self.label, self.slider, self.button):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(widget, widget is self.slider)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(canvas, 1)
        column.addWidget(bar)

        slicing = canvas.frame.slicing
        self._count = 1 if slicing.across is None else canvas.document.image.values.shape[slicing.across]
        bar.setVisible(self._count > 1)
        self.label.setMinimumWidth(
            self.fontMetrics().horizontalAdvance(f"{slicing.name} {self._count}/{self._count} ✓ ")
        )
        self._show_slice()
        self.slider.valueChanged.connect(self._go_to_slice)
        canvas.viewing.changed.connect(self._show_slice)
        run.document.edited.connect(self._show_slice)

    @Slot()
    def _enlarge(self) -> None:
        self.enlarged.emit(self)

    @Slot(int)
    def _go_to_slice(self, index: int) -> None:
        self.canvas.viewing.go_to_slice(self.canvas.frame.slicing.across or 0, index)

    @Slot()
    def _show_slice(self) -> None:
        self.slider.setValue(self.canvas.index)
        document, slicing, index = self.canvas.document, self.canvas.frame.slicing, self.canvas.index
        is_approved = slicing.across is not None and document.is_approved(Plane(slicing.across, index))
        count = f"/{self._count}" * (not document.image.survey)
        self.label.setText(slice_words(document.image, slicing, index) + count + " ✓" * is_approved)


class Board(QWidget):
    def __init__(self, viewing: Viewing, drawing: Drawing, run: RunControl) -> None:
        super().__init__()
        self._viewing, self._document = viewing, drawing.document
        slicings = slicings_of(drawing.document.image)
        self.views = [SliceView(Canvas(slicing, viewing, drawing, run), run) for slicing in slicings]
        self.solid, self._is_alone = (
            SolidView(run, slicings[0]) if len(slicings) > 1 else None,
            False,
        )
        if self.solid:
            self.solid.chosen.connect(self.go_to)
            for view in self.views:
                run.updated.connect(view.slider.follow)
        self._grid, column, self.section_bar = QGridLayout(), QVBoxLayout(self), SectionBar(viewing)
        self._grid.setSpacing(3)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        if self._document.image.ndim == 2:
            self.gravity = GravityPlot(self.views[0].canvas, run, self)
            column.addWidget(self.gravity)
        column.addLayout(self._grid, 1)
        column.addWidget(self.section_bar)
        self._document.inputs_changed.connect(self._show_bar)
        self._show_bar()
        for view in self.views:
            view.enlarged.connect(self.enlarge)
        self.enlarge(self.views[0])

    @Slot(object)
    def enlarge(self, large: SliceView) -> None:
        self.large = large
        for view in self.views:
            self._grid.removeWidget(view)
            view.button.setVisible(view is not large)
            view.canvas.is_large = view is large
            view.canvas.redraw()
        small: list[QWidget] = [*(view for view in self.views if view is not large), *filter(None, [self.solid])]
        self._grid.addWidget(large, 0, 0, max(1, len(small)), 1)
        large.show()
        for row, widget in enumerate(small):
            self._grid.addWidget(widget, row, 1)
            self._grid.setRowStretch(row, 1)
            widget.setVisible(not self._is_alone)
        self._grid.setColumnStretch(0, 7)
        self._grid.setColumnStretch(1, 3 * bool(small and not self._is_alone))

    def toggle_alone(self) -> None:
        """Give the view under the pointer all the room, or bring the others back."""
        self._is_alone = not self._is_alone
        self.enlarge(self.pointed)

    @property
    def pointed(self) -> SliceView:
        """The view under the pointer, or else the large one."""
        return next((view for view in self.views if view.underMouse()), self.large)

    def take_view(self, other: "Board") -> None:
        """Look at this image as another case was looked at: in the same view and, with no marks to go to, place."""
        names = [view.canvas.frame.slicing.name for view in self.views]
        if (name := other.large.canvas.frame.slicing.name) in names:
            self.enlarge(self.views[names.index(name)])
        if not self._document.structure.has_input and [view.canvas.frame.slicing for view in self.views] == [
            view.canvas.frame.slicing for view in other.views
        ]:
            shift = (np.subtract(self._document.image.values.shape, other._document.image.values.shape)) / 2
            self._viewing.go_to(other._viewing.voxel + shift)
            for view, old in zip(self.views, other.views, strict=True):
                view.canvas.fit(old.canvas.box.viewRect().translated(*view.canvas.frame.project(shift)))

    @Slot()
    def _show_bar(self) -> None:
        self.section_bar.setVisible(is_seismic(self._document.image, self._document.aids.gravity))

    def enlarge_pointed(self) -> None:
        """The view under the pointer, or the next one if that is large already."""
        following = self.views[(self.views.index(self.large) + 1) % len(self.views)]
        self.enlarge(following if self.pointed is self.large else self.pointed)

    def reset(self) -> None:
        self._viewing.set_greys(*self._viewing.first_greys)
        for view in self.views:
            view.canvas.fit()

    def go_to(self, indices: np.ndarray) -> None:
        self._viewing.go_to(indices)
        for view in self.views:
            view.canvas.bring_into_sight()

    def find_structure(self) -> None:
        """Go to the active structure, unless the large view shows the whole of a slice through it."""
        points, canvas = self._extent(), self.large.canvas
        if len(points):
            first, last, across = points.min(0), points.max(0), canvas.frame.slicing.across
            is_cut = across is None or first[across] - 0.5 <= canvas.index <= last[across] + 0.5
            if not is_cut or not canvas.box.viewRect().contains(canvas.frame.rectangle(first, last + 1)):
                self.frame_marks()

    def frame_marks(self) -> None:
        """Zoom to the marks and any imported mask, with room round them."""
        points, image = self._extent(), self._document.image
        if not len(points):
            return
        middle = (points.min(0) + points.max(0)) / 2
        # Off the middle, where the traces usually are, there is something left to judge.
        is_traced = len(self.views) > 1 and len(self._document.marks) > 1
        self._viewing.go_to(middle + is_traced * np.ptp(points, axis=0) / 4)
        if len(self.views) > 1 and not image.survey:
            half = max(0.85 * (np.ptp(points, axis=0) * image.array_spacing).max(), 30 * min(image.spacing))
            for view in self.views:
                reach = half / image.array_spacing
                view.canvas.fit(view.canvas.frame.rectangle(middle - reach, middle + reach))

    def _extent(self) -> np.ndarray:
        """Array indices (n, ndim) that span the active structure's marks and any imported mask."""
        document = self._document
        points = [each.indices for each in document.located if each.mark.kind != "empty"]
        if given := document.aids.guide or document.aids.probability:
            stride = max(1, round((given.values.size / FRAMING_VOXELS) ** (1 / given.ndim)))
            held = stride * np.argwhere(given.values[(slice(None, None, stride),) * given.ndim] > 0.5)
            points.append(document.image.to_indices(given.to_physical(held)))
        return np.vstack([np.zeros((0, document.image.ndim)), *points])
