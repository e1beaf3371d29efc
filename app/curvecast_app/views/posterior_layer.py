"""The posterior on one slice: histogram image, bounds, likely samples and doubt."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor
from scipy.special import expit

from curvecast.summaries.contours import contour_lines
from curvecast_app.live import Snapshot
from curvecast_app.viewing import Viewing
from curvecast_app.views.frame import Frame, set_lines
from curvecast_resources import palette

RING = 0.2
"""The radius of the ring round a doubtful place, as a share of the body's."""


class PosteriorLayer:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.tint = pg.ImageItem(axisOrder="row-major")
        frame.add(self.tint, 1)
        self.likely = frame.add_curve(palette.SAMPLES, 1, 2)
        self.bounds = frame.add_curve(palette.BOUNDS, 1.2, 3)
        self.median = frame.add_curve(palette.MEDIAN, 1.8, 4)
        self.mode = frame.add_curve(palette.MODE, 2.2, 5)
        self.rings = frame.add_curve(palette.DOUBT, 2, 5)
        self.numbers: list[pg.TextItem] = []

    def draw(self, snapshot: Snapshot, viewing: Viewing) -> None:
        self._draw_places(snapshot, viewing)
        frame, result, across = self.frame, snapshot.result, self.frame.slicing.across
        if result is None or not (
            across is None or result.box[across].start <= viewing.voxel[across] < result.box[across].stop
        ):
            self.tint.hide()
            for curve in (self.likely, self.bounds, self.median, self.mode):
                set_lines(curve, [])
            return
        first, stop = np.array([(part.start, part.stop) for part in result.box]).T
        index = frame.slice_at(viewing.voxel - first)
        plane = frame.slicing.cut(result.in_box(result.histogram), index)
        self.tint.setImage(_tint(plane, viewing), levels=None, autoLevels=False)
        self.tint.setRect(frame.rectangle(first, stop))
        self.tint.show()

        def contours(values: np.ndarray, *levels: float) -> list[np.ndarray]:
            lines = [line for level in levels for line in contour_lines(values, level)]
            return [line * frame.steps + frame.project(first) for line in lines]

        outer, masks = viewing.outer_level, snapshot.likely if viewing.shows("likely") else ()
        set_lines(self.median, contours(plane, 0.5) if viewing.shows("median") else [])
        set_lines(self.bounds, contours(plane, outer, 1 - outer) if viewing.shows("bounds") else [])
        mode = viewing.mode if snapshot.modes and not viewing.is_bare else None
        set_lines(
            self.mode, [] if mode is None else contours(expit(-frame.slicing.cut(mode, index) / frame.steps.max()), 0.5)
        )
        set_lines(self.likely, [line for mask in masks for line in contours(frame.slicing.cut(mask, index), 0.5)])

    def _draw_places(self, snapshot: Snapshot, viewing: Viewing) -> None:
        frame, result, rings = self.frame, snapshot.result, []
        for number in self.numbers:
            number.hide()
        for rank, place in enumerate(snapshot.places if viewing.shows("doubt") else []):
            assert result is not None
            indices, radius = frame.image.to_indices(place.point), RING * result.prior.guide.size
            offset = np.delete((indices - viewing.voxel) * frame.image.array_spacing, frame.axes)
            if np.abs(offset).sum() > 0.7 * radius:
                continue
            turn = np.linspace(0, 2 * np.pi, 41)
            rings.append(frame.project(indices) + radius * np.c_[np.cos(turn), np.sin(turn)])
            while rank >= len(self.numbers):
                label = pg.TextItem(str(len(self.numbers) + 1), "black", anchor=(0.5, 0.5), fill=palette.DOUBT)
                frame.add(label, 6)
                label.hide()
                self.numbers.append(label)
            # The number stands on the side away from the body, where it hides no boundary.
            middle = frame.project(np.array([(part.start + part.stop) / 2 for part in result.box]))
            self.numbers[rank].setPos(*rings[-1][np.linalg.norm(rings[-1] - middle, axis=1).argmax()])
            self.numbers[rank].show()
        set_lines(self.rings, rings)


def _tint(plane: np.ndarray, viewing: Viewing) -> np.ndarray:
    """RGBA: the histogram image as a wash, under a glow where the samples are split."""
    shares = np.linspace(0, 1, 256)[:, None]
    wash = 0.28 * shares * viewing.shows("histogram")
    glow = 0.4 * (4 * shares * (1 - shares)) ** 2 * viewing.shows("doubt")
    opacity = glow + wash * (1 - glow)
    blue, orange = (np.array(QColor(name).toTuple())[:3] for name in (palette.HISTOGRAM, palette.DOUBT))
    colours = (glow * orange + (opacity - glow) * blue) / np.maximum(opacity, 1e-9)
    return np.hstack([colours, 255 * opacity]).astype(np.uint8)[np.rint(255 * plane).astype(np.uint8)]
