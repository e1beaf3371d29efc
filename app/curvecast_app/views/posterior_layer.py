"""The posterior on one slice: histogram image, bounds, likely samples and doubt."""

from collections.abc import Callable
from itertools import zip_longest
from operator import is_

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor
from scipy.special import expit

from curvecast import Segment
from curvecast.grid import Box
from curvecast.summaries.contours import contour_lines
from curvecast_app.running.control import RunControl
from curvecast_app.running.snapshot import Snapshot
from curvecast_app.views.frame import Frame, Picture, set_lines
from curvecast_app.views.viewing import OVERLAYS, Viewing
from curvecast_resources import palette

RING = 0.2
"""The radius of the ring round a doubtful place, as a share of the body's."""


class PosteriorLayer:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.tint = Picture()
        frame.add(self.tint, 1)
        self.likely = frame.add_curve(palette.SAMPLES, 1, 2)
        self.sample = frame.add_curve(palette.SAMPLES, 2, 5)
        self.bounds = frame.add_curve(palette.BOUNDS, 1.2, 3)
        self.median = frame.add_curve(palette.MEDIAN, 1.8, 4)
        self.mode = frame.add_curve(palette.MODE, 2.2, 5)
        self.rings = frame.add_curve(palette.DOUBT, 2, 5)
        self.others: list[pg.PlotCurveItem] = []
        self._drawn: tuple[object, ...] = ()
        self.numbers: list[pg.TextItem] = []

    def draw(self, run: RunControl, viewing: Viewing) -> None:
        """The histogram image and the bounds come from the segments, and the rest from the snapshot."""
        document, snapshot = run.document, run.snapshot
        shown = snapshot.result, snapshot.places, run.segments, document.structure, viewing.sample, viewing.mode
        look = (
            self.frame.slice_at(viewing.voxel),
            [*map(viewing.shows, OVERLAYS)],
            viewing.outer_level,
            viewing.opacity,
            viewing.exaggeration,
            viewing.is_bare,
        )
        if self._drawn and all(map(is_, shown, self._drawn)) and self._drawn[-1] == look:
            return
        self._drawn = (*shown, look)
        snapshot = Snapshot(snapshot.run) if document.structure.is_approved else snapshot
        frame, segment, result, outer = self.frame, run.segment, snapshot.result, viewing.outer_level

        def contours(
            box: Box, values: np.ndarray, *levels: float, shape: Callable[[np.ndarray], np.ndarray] = np.asarray
        ) -> list[np.ndarray]:
            if (plane := self._cut(box, values, viewing)) is None:
                return []
            lines = [line for level in levels for line in contour_lines(shape(plane), level)]
            return [line * frame.steps + frame.project(np.array([part.start for part in box])) for line in lines]

        self._draw_places(snapshot, viewing)
        self._draw_tint(segment, viewing)
        for curve, name, levels in ((self.median, "median", [0.5]), (self.bounds, "bounds", [outer, 1 - outer])):
            set_lines(
                curve, contours(segment.box, segment.histogram, *levels) if segment and viewing.shows(name) else []
            )
        others = [each for each in run.segments if each is not segment and viewing.shows("median")]
        while len(self.others) < len(others):
            self.others.append(frame.add_curve("white", 1.8, 2))
        for curve, other in zip_longest(self.others, others):
            set_lines(curve, contours(other.box, other.histogram, 0.5) if other else [])
            if other:
                curve.setPen(pg.mkPen(other.colour, width=1.8))

        masks, mode = snapshot.likely if viewing.shows("likely") else (), viewing.mode
        set_lines(self.likely, [line for mask in masks if result for line in contours(result.box, mask, 0.5)])
        # Exploring changes the box within a run.
        played = [mask for of, mask in filter(None, [viewing.sample]) if of == snapshot.run and not viewing.is_bare]
        fits = [mask for mask in played if result and mask.size == result.histogram.size]
        set_lines(self.sample, [line for mask in fits if result for line in contours(result.box, mask, 0.5)])
        if result and mode is not None and snapshot.modes and not viewing.is_bare:
            set_lines(self.mode, contours(result.box, mode, 0.5, shape=lambda level: expit(-level / frame.steps.max())))
        else:
            set_lines(self.mode, [])

    def _cut(self, box: Box, values: np.ndarray, viewing: Viewing) -> np.ndarray | None:
        """This slice of an array within a box, if it passes through that."""
        across = self.frame.slicing.across
        index = 0 if across is None else int(viewing.voxel[across]) - box[across].start
        return self.frame.slicing.cut(values, index) if across is None or 0 <= index < values.shape[across] else None

    def _draw_tint(self, segment: Segment | None, viewing: Viewing) -> None:
        plane = self._cut(segment.box, segment.histogram, viewing) if segment else None
        self.tint.setVisible(plane is not None)
        if segment and plane is not None:
            self.tint.setImage(_tint(plane, viewing), levels=None, autoLevels=False)
            self.tint.setRect(self.frame.rectangle(*np.array([(part.start, part.stop) for part in segment.box]).T))

    def _draw_places(self, snapshot: Snapshot, viewing: Viewing) -> None:
        frame, result, rings = self.frame, snapshot.result, []
        hidden = set(self.numbers)
        for rank, place in enumerate(snapshot.places if viewing.shows("doubt") else []):
            assert result is not None
            indices, radius = frame.image.to_indices(place.point), RING * result.prior.guide.size
            offset = np.delete((indices - viewing.voxel) * frame.image.array_spacing, frame.axes)
            if np.abs(offset).sum() > 0.7 * radius:
                continue
            turn = np.linspace(0, 2 * np.pi, 41)
            stretch = viewing.exaggeration if frame.slicing.down == 0 else 1
            ring = frame.project(indices) + radius * np.c_[np.cos(turn), np.sin(turn) / stretch]
            # A well comes down from the surface.
            rings.append(frame.project(indices) * [(1, 0), (1, 1)] if result.response else ring)
            while rank >= len(self.numbers):
                label = pg.TextItem(str(len(self.numbers) + 1), "black", anchor=(0.5, 0.5), fill=palette.DOUBT)
                frame.add(label, 6)
                label.hide()
                self.numbers.append(label)
            # The number stands on the side away from the body, where it hides no boundary.
            middle = frame.project(np.array([(part.start + part.stop) / 2 for part in result.box]))
            self.numbers[rank].setPos(
                *rings[-1][0 if result.response else np.linalg.norm(rings[-1] - middle, axis=1).argmax()]
            )
            self.numbers[rank].setAnchor((0.5, 0 if result.response else 0.5))
            self.numbers[rank].show()
            hidden.discard(self.numbers[rank])
        for number in hidden:
            number.hide()
        set_lines(self.rings, rings)


def _tint(plane: np.ndarray, viewing: Viewing) -> np.ndarray:
    """RGBA: the histogram image as a wash, under a glow where the samples are split."""
    shares = np.linspace(0, 1, 256)[:, None]
    wash = 0.0056 * viewing.opacity * shares * viewing.shows("histogram")
    glow = 0.008 * viewing.opacity * (4 * shares * (1 - shares)) ** 2 * viewing.shows("doubt")
    opacity = glow + wash * (1 - glow)
    blue, orange = (np.array(QColor(name).toTuple())[:3] for name in (palette.HISTOGRAM, palette.DOUBT))
    colours = (glow * orange + (opacity - glow) * blue) / np.maximum(opacity, 1e-9)
    table = np.hstack([colours, 255 * opacity]).astype(np.uint8)
    return table.take(np.rint(255 * plane).astype(np.uint8), 0)
