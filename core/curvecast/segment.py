"""A named structure's result, as it is shown, stored and exported."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from curvecast.grid import Box

COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#d55e00", "#0072b2")
"""Okabe and Ito's, which colour-blind readers can tell apart."""


def colour_for(number: int) -> str:
    """For the nth structure, from 0, as #rrggbb."""
    return COLOURS[number % len(COLOURS)]


def free_label(taken: Collection[int]) -> int:
    return next(label for label in count(1) if label not in taken)


class Size(NamedTuple):
    """Percentiles of the samples' volume or area, in the physical unit cubed or squared."""

    p10: float
    p50: float
    p90: float


@dataclass(frozen=True, eq=False)
class Segment:
    """A structure's histogram image within a box of the image, in NumPy's axis order, with its name and size."""

    name: str
    label: int
    """Its value in a label image, from 1 to 65535."""
    colour: str
    """As #rrggbb."""
    box: Box
    """The part of the image outside which it has nothing."""
    histogram: np.ndarray
    """Within `box`: the share of the samples that hold each voxel."""
    size: Size
    status: str
    """'approved', or that of the run."""

    @cached_property
    def doubt(self) -> float:
        """The voxels that the median is expected to get wrong, as a share of the structure's."""
        return float(
            np.minimum(self.histogram, 1 - self.histogram).sum(dtype=float) / max(self.histogram.sum(dtype=float), 1)
        )

    def share_at(self, voxel: np.ndarray) -> float:
        """The histogram image at one voxel, given by its array indices."""
        within = voxel - [part.start for part in self.box]
        return float(self.histogram[tuple(within)]) if ((within >= 0) & (within < self.histogram.shape)).all() else 0.0

    def on_grid(self, shape: tuple[int, ...], level: float | None = None) -> np.ndarray:
        """On the image's whole grid: the histogram image, or the mask of the voxels whose share is above `level`."""
        whole = np.zeros(shape, np.float32 if level is None else bool)
        whole[self.box] = self.histogram if level is None else self.histogram > level
        return whole
