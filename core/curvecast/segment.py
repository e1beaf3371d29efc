"""A named structure's result, as it is shown, stored and exported."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from curvecast.grid import Box


class Size(NamedTuple):
    """Percentiles of the samples' volume or area, in the physical unit cubed or squared."""

    p10: float
    p50: float
    p90: float


@dataclass(frozen=True, eq=False)
class Segment:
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

    def on_grid(self, shape: tuple[int, ...], level: float | None = None) -> np.ndarray:
        """On the image's whole grid: the histogram image, or the mask of the voxels whose share is above `level`."""
        whole = np.zeros(shape, np.float32 if level is None else bool)
        whole[self.box] = self.histogram if level is None else self.histogram > level
        return whole
