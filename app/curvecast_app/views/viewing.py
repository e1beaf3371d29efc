"""What the linked views share: the crosshair, the grey scale, and which overlays are on."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from curvecast import Image
from curvecast.slicing import grey_range
from curvecast_app.memory import Memory
from curvecast_resources import palette


class Overlay(NamedTuple):
    title: str
    colour: str
    meaning: str


OVERLAYS = {
    "histogram": Overlay("Histogram image", palette.HISTOGRAM, "The share of the samples that hold each voxel"),
    "median": Overlay("Median", palette.MEDIAN, "What more than half of the samples hold: the exported mask"),
    "bounds": Overlay("Confidence bounds", palette.BOUNDS, "Few samples cross these lines at any one place"),
    "doubt": Overlay("Doubt", palette.DOUBT, "Where the samples are split, and the places to check"),
    "likely": Overlay("Most likely samples", palette.SAMPLES, "The three that suit the evidence best"),
    "marks": Overlay("Marks", palette.MARK, "What you have drawn"),
}
COLOUR_MAPS = {
    "Grey": ("#000000", "#ffffff"),
    "Red, white, blue": ("#67001f", "#d6604d", "#f7f7f7", "#4393c3", "#053061"),
    "Red, white, black": ("#b2182b", "#ffffff", "#1a1a1a"),
    "Purple to green": ("#40004b", "#9970ab", "#f7f7f7", "#5aae61", "#00441b"),
}
EXAGGERATIONS = np.array([0.1, 0.2, 0.5, 1, 1.5, 2, 3, 5, 10, 20, 50])


class Viewing(QObject):
    changed = Signal()
    zoomed = Signal(float, object)
    """A factor, and the view that was zoomed by it."""

    def __init__(self, image: Image, memory: Memory) -> None:
        super().__init__()
        self._last = np.subtract(image.values.shape, 1)
        self.voxel: np.ndarray = (self._last + 1) // 2
        self.first_greys = self.greys = grey_range(image)
        self._image, self.colours = image, (COLOUR_MAPS["Grey"], image.is_inverted)
        """The colour map's stops, and whether it is turned round."""
        self.exaggeration = _filling(image) if image.survey else 1.0
        self._memory, self.is_bare = memory, False
        self.sample: tuple[int, np.ndarray] | None = None
        """The one that is being played: the number of its run, and its mask within the result's box."""
        self.outer_level = 0.1
        self.mode: np.ndarray | None = None
        """The level set of the principal mode that is being explored, within the result's box."""

    @property
    def overlays(self) -> set[str]:
        return self._memory.overlays

    @property
    def opacity(self) -> int:
        """In percent."""
        return self._memory.opacity

    @property
    def is_neurological(self) -> bool:
        """Whether the patient's left is on the left."""
        return self._memory.is_neurological

    def shows(self, overlay: str) -> bool:
        return overlay in self.overlays and not self.is_bare

    def go_to(self, indices: Iterable[float]) -> None:
        voxel = np.clip(np.rint(list(indices)), 0, self._last).astype(int)
        if (voxel != self.voxel).any():
            self.voxel = voxel
            self.changed.emit()

    def go_to_slice(self, axis: int, index: int) -> None:
        self.go_to(np.where(np.arange(len(self.voxel)) == axis, index, self.voxel))

    def share_zoom(self, factor: float, view: object) -> None:
        self.zoomed.emit(factor, view)

    def set_greys(self, black: float, white: float) -> None:
        self.greys = black, white
        self.changed.emit()

    def set_clip(self, percent: float) -> None:
        self.set_greys(*grey_range(self._image, percent))

    def set_colours(self, name: str, is_reversed: bool) -> None:
        self.colours = COLOUR_MAPS[name], is_reversed
        self.changed.emit()

    def set_exaggeration(self, factor: float) -> None:
        self.exaggeration = factor
        self.changed.emit()

    def drag_greys(self, right: float, down: float) -> None:
        """Dragging right, in screen pixels, widens the window; dragging down darkens the image."""
        level, window = np.mean(self.greys), np.ptp(self.greys)
        first = np.ptp(self.first_greys)
        level, window = level + down * window / 400, np.clip(window * np.exp(right / 250), first / 1e3, first * 1e3)
        self.set_greys(float(level - window / 2), float(level + window / 2))

    def show(self, overlay: str, is_shown: bool) -> None:
        (self.overlays.add if is_shown else self.overlays.discard)(overlay)
        self.is_bare = False
        self.changed.emit()

    def show_mode(self, level_set: np.ndarray | None) -> None:
        if level_set is not None or self.mode is not None:
            self.mode = level_set
            self.changed.emit()

    def toggle_bare(self) -> None:
        self.is_bare = not self.is_bare
        self.changed.emit()

    def toggle_neurological(self) -> None:
        self._memory.is_neurological = not self.is_neurological
        self.changed.emit()

    def set_opacity(self, percent: int) -> None:
        self._memory.opacity = percent
        self.changed.emit()

    def show_sample(self, sample: tuple[int, np.ndarray] | None) -> None:
        self.sample = sample
        self.changed.emit()

    def set_outer_percent(self, percent: int) -> None:
        self.outer_level = percent / 100
        self.changed.emit()


def _filling(image: Image) -> float:
    """A round vertical exaggeration with which a section about fills its view. It is 1 if that will do."""
    extents = np.multiply(image.size, image.spacing)
    wanted = extents[0] / extents[-1] / 1.7
    return 1.0 if 0.5 < wanted < 1.5 else float(EXAGGERATIONS[max(0, np.searchsorted(EXAGGERATIONS, wanted) - 1)])
