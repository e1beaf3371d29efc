"""A volume's median as a shaded picture, with the doubt at each place on it. It needs no graphics card."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import ndimage

from curvecast.compiling import kernel
from curvecast.grid import Grid
from curvecast.image import Image
from curvecast.interpolating import value_at
from curvecast.segment import Segment

MOST_CELLS = 150_000


class Rays(NamedTuple):
    """Over the pixels. Where a ray meets nothing, `light` is 0."""

    light: np.ndarray
    doubt: np.ndarray
    """From 0 to 1, where 1 is about the most that the surface has."""
    indices: np.ndarray
    """(rows, columns, 3): where the ray meets the surface, as continuous array indices of the image."""


@dataclass(frozen=True, eq=False)
class Solid:
    """Cell n of its arrays lies at the image's indices `corner + n * strides`."""

    image: Image
    shares: np.ndarray
    doubt: np.ndarray
    corner: np.ndarray
    strides: np.ndarray

    @classmethod
    def of(cls, image: Image, segment: Segment) -> Self | None:
        skips = np.maximum(1, np.array(segment.histogram.shape) // 96)
        histogram = segment.histogram[tuple(slice(None, None, skip) for skip in skips)]
        if not (found := ndimage.find_objects((histogram > 0.02).view(np.uint8))):
            return None
        shares = np.pad(histogram[found[0]], 2)
        voxels = Grid(np.zeros(3), image.array_spacing * skips, shares.shape)
        step = max(voxels.step.min() / 2, (voxels.end.prod() / MOST_CELLS) ** (1 / 3))
        cells = Grid(np.zeros(3), np.full(3, step), tuple((voxels.end // step + 1).astype(int).tolist()))
        width = np.maximum(0.8 * step, 0.4 * voxels.step) / step
        doubt = ndimage.gaussian_filter(voxels.resample(np.minimum(shares, 1 - shares), cells), 2 + width)
        shares = ndimage.gaussian_filter(voxels.resample(shares, cells), width)
        on_surface = doubt[np.abs(shares - 0.5) < 0.3]
        most = max(np.quantile(on_surface, 0.98) if on_surface.size else 0, 0.05)
        corner = [part.start for part in segment.box] + (np.array([part.start for part in found[0]]) - 2) * skips
        return cls(image, shares, (doubt / most).astype(np.float32), corner, step / image.array_spacing)

    def seen(self, turn: np.ndarray, side: int) -> Rays:
        """On a square of pixels. The rows of `turn` are the physical directions right, down and away."""
        steps, shape = self.strides[:, None] * self.image.steps, np.array(self.shares.shape)
        radius = 0.5 * np.linalg.norm(np.abs(steps).T @ shape)
        moves = turn @ np.linalg.inv(steps)
        moves *= np.array([1.5 * radius / side] * 2 + [0.8 / np.linalg.norm(moves[2])])[:, None]
        count = int(2 * radius / np.linalg.norm(moves[2] @ steps))
        sight = Rays(*(np.zeros((side, side, *more), np.float32) for more in ((), (), (3,))))
        lamp = np.array([-0.35, -0.45, -0.82]) @ turn @ np.linalg.inv(steps)
        start = (shape - 1) / 2 - np.array([side / 2, side / 2, count / 2]) @ moves
        _cast(self.shares, self.doubt, start, moves, count, lamp / np.linalg.norm(lamp), sight)
        return sight._replace(indices=self.corner + sight.indices * self.strides)


@kernel
def _cast(
    shares: np.ndarray,
    doubt: np.ndarray,
    start: np.ndarray,
    moves: np.ndarray,
    count: int,
    lamp: np.ndarray,
    sight: Rays,
) -> None:
    """`moves` are the steps, in cells, to the next column, to the next row and along a ray."""
    (depth, height, width), (dz, dy, dx) = shares.shape, moves[2]
    for row in range(sight.light.shape[0]):
        for column in range(sight.light.shape[1]):
            z = start[0] + column * moves[0, 0] + row * moves[1, 0]
            y = start[1] + column * moves[0, 1] + row * moves[1, 1]
            x = start[2] + column * moves[0, 2] + row * moves[1, 2]
            for _ in range(count):
                z, y, x = z + dz, y + dy, x + dx
                is_within = 0 <= z < depth - 1 and 0 <= y < height - 1 and 0 <= x < width - 1
                if is_within and shares[int(z + 0.5), int(y + 0.5), int(x + 0.5)] > 0.1:
                    share = value_at(shares, z, y, x)
                    if share > 0.5:
                        back = min(1.0, (share - 0.5) / max(share - value_at(shares, z - dz, y - dy, x - dx), 1e-6))
                        z, y, x = z - back * dz, y - back * dy, x - back * dx
                        a = value_at(shares, z - 1, y, x) - value_at(shares, z + 1, y, x)
                        b = value_at(shares, z, y - 1, x) - value_at(shares, z, y + 1, x)
                        c = value_at(shares, z, y, x - 1) - value_at(shares, z, y, x + 1)
                        facing = (a * lamp[0] + b * lamp[1] + c * lamp[2]) / np.sqrt(a * a + b * b + c * c + 1e-12)
                        sight.light[row, column] = 0.3 + 0.7 * max(facing, 0.0)
                        sight.doubt[row, column] = min(value_at(doubt, z, y, x), 1.0)
                        found = sight.indices[row, column]
                        found[0], found[1], found[2] = z, y, x
                        break
