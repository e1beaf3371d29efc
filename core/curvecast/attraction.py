"""The forward model: the gravity of a section's voxels at the stations.

A voxel is a prism of the strike's length. Near a station its attraction is exact, and farther off it is that of a line
through its centre.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from curvecast.compiling import kernel
from curvecast.gravity import Gravity
from curvecast.grid import Grid
from curvecast.image import Image

G = 6.6743e-11 * 1e5
"""In mGal, with kilograms and metres."""
NEAR = 8
"""In voxels. Beyond that, a line is within 0.1% of a prism."""
INFINITE, FINITE, SLICE_DOWN, SLICE_ALONG = range(4)


class Shares(NamedTuple):
    """Voxel n gives `1 - upper[n]` of its attraction to cell `lower[n]` along an axis, and the rest to the next."""

    lower: np.ndarray
    upper: np.ndarray
    cells: int


@dataclass(frozen=True, eq=False)
class Attraction:
    """A *reading* is one component at one station: every gz, and then with the vector kernel every gx."""

    gravity: Gravity
    origin: np.ndarray
    """The depth and distance of the first voxel."""
    metres: np.ndarray
    """In a unit of each array axis."""

    @classmethod
    def on(cls, image: Image, gravity: Gravity) -> Self:
        metres = np.array([gravity.metres_per_unit(image), 1.0])
        return cls(gravity, metres * image.origin[::-1], metres)

    @property
    def components(self) -> list[np.ndarray]:
        stations = self.gravity.stations
        has_both = self.gravity.kernel == "vector" and stations.gx is not None
        return [part for part in (stations.gz, stations.gx if has_both else None) if part is not None]

    def ground(self, voxels: Grid) -> np.ndarray:
        """The stations' level in each column, as a position. No body lies above it."""
        stations, order = self.gravity.stations, np.argsort(self.gravity.stations.x)
        heights = np.interp(self.origin[1] + voxels.axes[1], stations.x[order], stations.elevation[order])
        return (-heights - self.origin[0]) / self.metres[0]

    def of(self, cover: np.ndarray, box: Grid) -> np.ndarray:
        """The readings, in mGal, of a body that covers this share of each voxel of a part of the image's grid."""
        return self._shared(cover, box, *(Shares(np.zeros(n, int), np.zeros(n), 1) for n in box.shape))[:, 0, 0]

    def by_cell(self, cover: np.ndarray, box: Grid, cells: Grid) -> np.ndarray:
        """(readings, *cells.shape): the same, shared among the cells of a coarser grid as `Grid.pool` does."""
        shares = []
        for along, start, step, count in zip(box.axes, cells.start, cells.step, cells.shape, strict=True):
            indices = np.clip((along - start) / step, 0, count - 1)
            shares.append(Shares(indices.astype(int), indices % 1, count))
        return self._shared(cover, box, *shares)

    def _shared(self, cover: np.ndarray, box: Grid, rows: Shares, columns: Shares) -> np.ndarray:
        gravity, stations, count = self.gravity, self.gravity.stations, len(self.components)
        (depth, x), step = self.origin + self.metres * box.start, self.metres * box.step
        masses = (cover * gravity.contrast_at(depth + step[0] * np.arange(box.shape[0]))[:, None]).astype(np.float32)
        kinds = [SLICE_DOWN, SLICE_ALONG] if gravity.kernel == "vector" else [FINITE if gravity.strike else INFINITE]
        corners, held = np.c_[depth + stations.elevation, x - stations.x], masses != 0
        spans = np.c_[held.argmax(1), (box.shape[1] - held[:, ::-1].argmax(1)) * held.any(1)]
        readings = np.zeros((count, len(corners), rows.cells + 1, columns.cells + 1), np.float32)
        for kind, out in zip(kinds, readings, strict=False):
            _attract(kind, (gravity.strike or 0.0) / 2, corners, step, masses, spans, rows, columns, out)
        return np.float32(G) * np.concatenate(readings)[:, :-1, :-1]


@kernel
def _attract(
    kind: int,
    half: float,
    corners: np.ndarray,
    step: np.ndarray,
    masses: np.ndarray,
    spans: np.ndarray,
    rows: Shares,
    columns: Shares,
    out: np.ndarray,
) -> None:
    """`corners` is the first voxel as seen from each station, and `spans` the columns of each row that have mass."""
    height, width = masses.shape
    xs, line = np.empty(width, np.float32), np.empty(width, np.float32)
    pooled, near = np.empty((rows.cells + 1, width), np.float32), NEAR * max(step[0], step[1])
    for station in range(len(corners)):
        pooled[:] = 0
        for column in range(width):
            xs[column] = corners[station, 1] + column * step[1]
        for row in range(height):
            z, (first, stop) = corners[station, 0] + row * step[0], spans[row]
            _lines(kind, half, xs[first:stop], z, line[first:stop])
            if abs(z) < near:
                for column in range(first, stop):
                    if abs(xs[column]) < near:
                        line[column] = _prism(kind, half, corners[station, 1] + column * step[1], z, step)
            lower, upper = pooled[rows.lower[row], first:stop], pooled[rows.lower[row] + 1, first:stop]
            pulls, mass, share = line[first:stop], masses[row, first:stop], np.float32(rows.upper[row])
            for n in range(len(pulls)):
                upper[n] += pulls[n] * mass[n] * share
                lower[n] += pulls[n] * mass[n] * (np.float32(1) - share)
        for row in range(rows.cells):
            for column in range(width):
                pull = pooled[row, column] * step[0] * step[1]
                out[station, row, columns.lower[column]] += pull * (1 - columns.upper[column])
                out[station, row, columns.lower[column] + 1] += pull * columns.upper[column]


@kernel
def _lines(kind: int, half_strike: float, xs: np.ndarray, depth: float, out: np.ndarray) -> None:
    """The attraction, over G, of a unit of density and area at each x and a depth from the station."""
    half, z = np.float32(half_strike), np.float32(depth)
    if kind == INFINITE:
        for n in range(len(xs)):
            out[n] = (z + z) / (xs[n] * xs[n] + z * z)
        return
    beside = half * half if kind == FINITE else np.float32(0)
    for n in range(len(xs)):
        square, toward = xs[n] * xs[n] + z * z, xs[n] if kind == SLICE_ALONG else z
        out[n] = (half + half) * toward / (square * np.sqrt(square + beside))


@kernel
def _prism(kind: int, half: float, x: float, z: float, step: np.ndarray) -> float:
    """The mean of `_lines` over the voxel at (x, z), from its antiderivative at the four corners."""
    total = 0.0
    for right in (-1, 1):
        for down in (-1, 1):
            u, v = x + right * step[1] / 2, z + down * step[0] / 2
            # A station on a corner makes 0 times log 0. On a thin slice itself, the attraction has no limit.
            least = step[0] * (1e-9 if kind in (INFINITE, FINITE) else 0.1)
            u, v = u or 1e-9 * step[1], v or 1e-9 * step[0]
            if kind == INFINITE:
                value = u * np.log(u * u + v * v) + 2 * v * np.arctan(u / v)
            elif kind == FINITE:
                angle = np.arctan(u * half / (v * np.sqrt(u * u + v * v + half * half)))
                value = 2 * (
                    v * angle - u * np.arcsinh(half / np.hypot(u, v)) - half * np.arcsinh(u / np.hypot(v, half))
                )
            else:
                u, v = (u, v) if kind == SLICE_DOWN else (v, u)
                value = -2 * half * np.arcsinh(u / max(abs(v), least))
            total += right * down * value
    return total / (step[0] * step[1])
