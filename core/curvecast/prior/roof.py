"""Top salt: the line in each column of a section above which there is no body.

It holds at the image's own resolution. On the chains' coarser grid, the slack in it would absorb the gravity signal.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from curvecast.grid import Grid

DEVIATIONS = 2.5
"""How far an uncertain top may stray."""


@dataclass(frozen=True, eq=False)
class Roof:
    """Arrays over the image's columns. `depths` is infinite where there is no body."""

    voxels: Grid
    depths: np.ndarray
    is_drawn: np.ndarray
    """Where a mark says that the body begins at that depth."""
    modes: np.ndarray
    """(modes, columns): the last coefficients of a sample move the top by these."""
    buried: tuple[np.ndarray, ...] = ()
    """The depths of further tops under this one. They do not move."""

    def over(self, lower: "Roof") -> "Roof":
        """The roof of two layers together."""
        is_own = self.columns & (self.depths <= lower.depths)
        depths, is_drawn = np.minimum(self.depths, lower.depths), np.where(is_own, self.is_drawn, lower.is_drawn)
        buried = np.where(is_own & lower.is_drawn, lower.depths, np.inf)
        return Roof(self.voxels, depths, is_drawn, self.modes * is_own, (*self.buried, buried))

    @property
    def columns(self) -> np.ndarray:
        return np.isfinite(self.depths)

    @property
    def runs(self) -> list[slice]:
        """The columns of each top."""
        return [run for (run,) in ndimage.find_objects(ndimage.label(self.columns)[0])]

    @property
    def play(self) -> np.ndarray:
        return DEVIATIONS * np.linalg.norm(self.modes, axis=0)

    @property
    def room(self) -> Grid:
        """The part of the image that lies under it."""
        corners = np.c_[self.depths - self.play, self.voxels.axes[1]][self.columns]
        return self.voxels.around(np.vstack([corners, [self.voxels.end[0], corners[0, 1]]]), 0)

    def covers(self, points: np.ndarray) -> bool:
        """Whether all but a few of some positions lie in its columns."""
        return not len(points) or self.columns[self.voxels.nearest(points)[1]].mean() > 0.8

    def below(self, box: Grid) -> np.ndarray:
        """How far under the top each voxel of a part of the image lies."""
        return box.axes[0][:, None] - self.depths[self.voxels.box_of(box)[1]]

    def sides_in(self, box: Grid) -> np.ndarray:
        """+1 above the top, -1 in the skin that a drawn top has under it wherever it strays, and otherwise 0."""
        below, part = self.below(box), self.voxels.box_of(box)[1]
        skin = np.where(self.is_drawn, box.step[0] + self.play, 0)[part]
        sides = np.where(below <= 0, 1, np.where(below <= skin, -1, 0)).astype(np.int8)
        for depths in self.buried:
            rows = np.ceil((box.axes[0][:, None] - depths[part]) / box.step[0])
            sides[rows == 0], sides[rows == 1] = 1, -1
        return sides

    def line_in(self, box: Grid) -> np.ndarray:
        """The first voxel under the top, in each column."""
        return ((below := self.below(box)) > 0) & (below <= box.step[0])

    def modes_in(self, box: Grid) -> np.ndarray:
        return self.modes[:, self.voxels.box_of(box)[1]]

    def depths_on(self, grid: Grid) -> np.ndarray:
        return self.depths[self.voxels.nearest(np.c_[0 * grid.axes[1], grid.axes[1]])[1]]

    def level_set(self, grid: Grid) -> np.ndarray:
        """Negative under the top, on any grid."""
        return np.clip(self.depths_on(grid) - grid.axes[0][:, None], -np.inf, 2 * grid.step[0]).astype(np.float32)


def ceiling(roof: Roof | None, voxels: Grid, ground: np.ndarray) -> Roof:
    """A mere limit, for a body whose own prior has any tops in it: those, and elsewhere the ground's depths."""
    if roof is None:
        return Roof(voxels, ground, np.zeros(len(ground), bool), np.zeros((0, len(ground))))
    depths = np.where(roof.is_drawn, roof.depths - roof.play, ground)
    return Roof(voxels, depths, roof.is_drawn & (roof.play == 0), roof.modes[:0])
