"""The mark that is being drawn: presses and drags in, finished marks out."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from curvecast import InputError, Mark
from curvecast.editing.located import Located
from curvecast.editing.retouching import brushed, corrected, swept
from curvecast.marks import FEWEST_POINTS
from curvecast.placing import Plane
from curvecast.slicing import Slicing
from curvecast_app.document import Document
from curvecast_app.editing.selecting import DRAG_PIXELS, Selecting
from curvecast_app.editing.tools import TOOLS, Tool
from curvecast_app.wording import sentence

CLOSING_PIXELS = 10


class Drawing(QObject):
    """Points are continuous array indices. `pixel` is the physical length of a screen pixel in the view."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.tool = TOOLS[0]
        self.selecting = Selecting(document)
        self.tolerance, self.radius, self._pixel = 0.0, 4 * min(document.image.spacing), 0.0
        self.slicing: Slicing | None = None
        self._parts: list[list[np.ndarray]] = []

    @property
    def points(self) -> list[np.ndarray]:
        return [point for part in self._parts for point in part]

    def choose(self, tool: Tool) -> None:
        self.finish()
        self.tool = tool
        self.changed.emit()

    def set_tolerance(self, tolerance: float) -> None:
        self.tolerance = tolerance

    def set_radius(self, radius: float) -> None:
        self.radius = radius

    def press(self, slicing: Slicing, point: np.ndarray) -> None:
        if slicing != self.slicing:
            self.finish()
        if not self.document.may_edit(
            None if slicing.across is None else Plane(slicing.across, round(point[slicing.across]))
        ):
            return
        if self._parts or self.tool.gesture not in ("click", "brush") or np.array_equal(point, self._within(point)):
            self.slicing = slicing
            self._parts.append([self._within(point)])
            self.changed.emit()

    def drag(self, point: np.ndarray, pixel: float) -> None:
        if self._parts and self.tool.gesture in ("loop", "drag", "brush"):
            part, point = self._parts[-1], self._within(point)
            if self._distance(point, part[-1]) >= pixel * (DRAG_PIXELS if len(part) == 1 else 2):
                part.append(point)
                self.changed.emit()

    def release(self, pixel: float) -> None:
        points, gesture, self._pixel = self.points, self.tool.gesture, pixel
        if not points:
            return
        was_dragged = len(self._parts[-1]) > 1
        from_start = [self._distance(point, points[0]) for point in points]
        near = min(CLOSING_PIXELS * pixel * (3 if was_dragged else 1), max(from_start) / 3)
        is_back = len(points) > 3 and from_start[-1] < near
        if is_back and not was_dragged:
            self._parts[-1] = [points[0]] if self.tool.kind in ("picks", "stroke") else []
        if is_back or gesture in ("click", "brush") or (gesture == "drag" and was_dragged and len(self._parts) == 1):
            self.finish()

    def finish(self) -> None:
        """Make a mark of what is drawn, if it is enough for one."""
        points, slicing, kind, image = self.points, self.slicing, self.tool.kind, self.document.image
        self.cancel()
        if kind is None or slicing is None or len({tuple(point) for point in points}) < FEWEST_POINTS.get(kind, 1):
            return
        axis = image.other_order(slicing.across) if kind == "empty" and slicing.across is not None else None
        fields = {"kind": kind, "points": image.to_physical(points), "tolerance": self.tolerance or None, "axis": axis}
        try:
            self._add(Mark.model_validate(fields), slicing, np.array(points))
        except InputError as error:
            self.document.refuse(sentence(str(error)))

    def _add(self, mark: Mark, slicing: Slicing, points: np.ndarray) -> None:
        document, image, kind, near = self.document, self.document.image, mark.kind, CLOSING_PIXELS * self._pixel
        if self.tool.gesture == "brush" and len(points) > 1:
            voxels = swept(image, slicing, points, self.radius)
            document.set_marks(f"brush {kind}", list(brushed(image, document.located, mark, voxels)))
        elif kind == "stroke" and (marks := corrected(image, document.located, Located.of(image, mark), slicing, near)):
            document.set_marks("correct a curve", marks)
        else:
            document.add(mark)

    def follow_slice(self, voxel: np.ndarray) -> None:
        """Leaving the slice ends the mark on it."""
        across = self.slicing.across if self.slicing else None
        if self._parts and across is not None and self._parts[0][0][across] != voxel[across]:
            self.finish()

    def take_back(self) -> bool:
        """Forget the last click or drag. Returns whether there was one."""
        had_parts = bool(self._parts)
        del self._parts[-1:]
        self.changed.emit()
        return had_parts

    def cancel(self) -> None:
        self._parts, self.slicing = [], None
        self.changed.emit()

    def _within(self, point: np.ndarray) -> np.ndarray:
        return np.clip(point, -0.5, np.subtract(self.document.image.values.shape, 0.5))

    def _distance(self, first: np.ndarray, second: np.ndarray) -> float:
        return float(np.linalg.norm((first - second) * self.document.image.array_spacing))
