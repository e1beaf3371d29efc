"""Following a reflector from pick to pick.

A path is an offset from a first curve at each of a row of stations. Its cost is a sum over its steps and its bends, so
the forward-backward recursion gives the exact distribution of the offset at each station.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import ndimage

from curvecast.grid import Grid, unit
from curvecast.image import Image
from curvecast.placing import Placed, voxel_grid
from curvecast.polylines import spread_evenly
from curvecast.prior.reflections import Look, Reflections, normals_of

STRIDE = 4
"""Voxels between stations."""
MOVES = np.arange(-10, 11)
"""The changes of offset that one step may make, in voxels."""
WIDEST = 80
"""The largest offset, in voxels."""
NEIGHBOURS = 2.0
"""The look that a path should have is a mean over about this many picks to each side."""

# The costs of one step.
WAVEFORM = 1.6
"""For the correlation with the picks' waveform."""
DIP = 2.1
"""For crossing the layers."""
FAINTNESS = 1.0
"""For each factor e by which the energy is below the picks'."""
TEXTURE = 0.6
"""For having the quiet side on the same hand as the picks have it."""
STRAYING = 0.6
"""For being far from the first curve. It levels off, since a boundary that leaves a spline may go far."""
BENDING = 1.0
"""For a change of 1 in the slope."""
OFF_IMAGE = 1.5
"""For leaving the image where the first curve does not."""

CAUTION = 1.1
"""Widens the spread, for what no path can show: overhangs, and a hand that is rough between stations."""

TURNS = np.exp(-BENDING * np.abs(MOVES[:, None] - MOVES) / STRIDE)


def track(image: Image, mark: Placed, curve: np.ndarray, picks: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Positions (m, ndim) along the reflector, and for each the vector by which it may be off: one standard deviation.

    `curve` (n, ndim) is the first guess, on the mark's plane, and `picks` are the rising indices of its points that are
    known. Before the first and after the last the path is free. None if there is nothing to follow.
    """
    voxels, across = voxel_grid(image), mark.across
    places = voxels.indices(curve)[:, across]
    ends = np.unique(np.r_[0, picks, len(curve) - 1])
    gaps = [Gap.along(places[first : last + 1], first in picks, last in picks) for first, last in pairwise(ends)]
    widest = max(gap.width for gap in gaps)
    if not widest or not (seen := Reflections.around(image, mark, places, widest)):
        return None
    wanted = _look_at_picks(seen, places[picks], normals_of(np.gradient(places, axis=0))[picks])
    plane = Grid(np.zeros(2), np.ones(2), tuple(voxels.shape[axis] for axis in across))
    found = [(places[:1], np.zeros((1, 2)))]
    for gap, pair in zip(gaps, pairwise(np.searchsorted(picks, ends).clip(max=len(picks) - 1)), strict=True):
        offsets, spreads = gap.offsets(seen, Look(*(part[list(pair)] for part in wanted)), plane)
        found[-1] = found[-1][0][:-1], found[-1][1][:-1]
        found.append((gap.stations + offsets[:, None] * gap.aside, spreads[:, None] * gap.aside))
    path, spread = map(np.vstack, zip(*found, strict=True))
    points, doubts = np.repeat(curve[:1], len(path), axis=0), np.zeros((len(path), voxels.ndim))
    points[:, across], doubts[:, across] = path * voxels.step[across], spread * voxels.step[across]
    return points, doubts


def _look_at_picks(seen: Reflections, picks: np.ndarray, normals: np.ndarray) -> Look:
    # The layers' normal is the better one, unless the boundary cuts across them.
    layers = seen.layers(picks)[0]
    agreement = (layers * normals).sum(1, keepdims=True)
    look = seen.look(picks, unit(0.3 * normals + layers * agreement * np.abs(agreement)))

    def shared(values: np.ndarray) -> np.ndarray:
        return ndimage.gaussian_filter1d(values, NEIGHBOURS, axis=0)

    return Look(shared(look.waveform), look.strength, shared(look.contrast))


@dataclass(frozen=True, eq=False)
class Gap:
    """Stations (n, 2) on the first curve, in voxels. Offsets up to `width` all run one way, so they never cross."""

    stations: np.ndarray
    aside: np.ndarray
    length: float
    width: int
    held: tuple[bool, bool]
    """Whether each end is a pick."""

    @classmethod
    def along(cls, curve: np.ndarray, starts_held: bool, ends_held: bool) -> Self:
        length = float(np.linalg.norm(np.diff(curve, axis=0), axis=1).sum())
        stations = spread_evenly(curve, curve, max(1, round(length / STRIDE)) + 1)
        # A free end is as far from a pick as the middle of a gap twice as long.
        length *= 1 if starts_held and ends_held else 2
        width = int(min(0.6 * length, max(30, length / 4), WIDEST)) if len(stations) > 2 else 0
        return cls(stations, normals_of(curve[-1] - curve[0]), length, width, (starts_held, ends_held))

    def offsets(self, seen: Reflections, wanted: Look, plane: Grid) -> tuple[np.ndarray, np.ndarray]:
        """The median at each station, and the standard deviation of the normal that is as far off on average."""
        if not self.width:
            return np.zeros(len(self.stations)), np.zeros(len(self.stations))
        chances = _marginals(np.exp(-self._costs(seen, wanted, plane)), self.held)
        offsets, below = np.arange(-self.width, self.width + 1), chances.cumsum(1)
        middle = (below < 0.5).sum(1)
        rows = np.arange(len(middle))
        medians = offsets[middle] + 0.5 - (below[rows, middle] - 0.5) / chances[rows, middle]
        return medians, CAUTION * np.sqrt(np.pi / 2) * (chances * np.abs(offsets - medians[:, None])).sum(1)

    def _costs(self, seen: Reflections, wanted: Look, plane: Grid) -> np.ndarray:
        """(steps, offsets, moves). A step is judged at its middle."""
        offsets = np.arange(-self.width + MOVES[0] // 2, self.width + MOVES[-1] // 2 + 1)
        places = (self.stations[1:, None] + self.stations[:-1, None]) / 2 + offsets[:, None] * self.aside
        share = ((np.arange(len(places)) + 0.5) / len(places))[:, None]
        waveform, strength, contrast = ((1 - share) * first + share * last for first, last in wanted)
        layers, coherence = seen.layers(places)
        look = seen.look(places, layers)
        # The layers' normal has no sign of its own, so the odd part of a likeness turns with the step.
        forward, backward = (np.einsum("sol,sl->so", look.waveform, each) for each in (waveform, waveform[:, ::-1]))
        odd = WAVEFORM * (forward - backward) / 2 + TEXTURE * look.contrast * contrast
        even = (
            FAINTNESS * np.maximum(strength - look.strength, 0)
            - WAVEFORM * (forward + backward) / 2
            + STRAYING * np.tanh(8 * np.abs(offsets) / self.length)
            + OFF_IMAGE * (~plane.holds(places) & plane.holds(places[:, [len(offsets) // 2]]))
        )
        steps = np.diff(self.stations, axis=0)[:, None] + MOVES[:, None] * self.aside
        lengths, normals = np.linalg.norm(steps, axis=-1)[:, None] / STRIDE, normals_of(steps)
        cosines = layers @ normals.transpose(0, 2, 1)
        costs = lengths[..., [-MOVES[0]]] * (even[..., None] - odd[..., None] * cosines)
        costs += 2 * DIP * lengths * coherence[..., None] * (1 - cosines**2)
        middles, moves = np.arange(2 * self.width + 1)[:, None] + (MOVES - MOVES[0]) / 2, np.arange(len(MOVES))
        return (costs[:, np.floor(middles).astype(int), moves] + costs[:, np.ceil(middles).astype(int), moves]) / 2


def _marginals(weights: np.ndarray, held: tuple[bool, bool]) -> np.ndarray:
    """The chance of each offset at each station, given the weight (steps, offsets, moves) of each step."""
    count, moves = weights.shape[1], np.arange(len(MOVES))
    # A step that starts or ends beyond the strip looks up a row of zeros.
    sources, targets = (np.arange(count)[:, None] + sign * MOVES for sign in (-1, 1))
    sources, targets = (np.where((rows >= 0) & (rows < count), rows, count) for rows in (sources, targets))
    first, last = (
        np.outer(np.arange(count) == count // 2 if is_held else np.ones(count), np.sqrt(TURNS[-MOVES[0]]))
        for is_held in held
    )
    padded, ahead = np.zeros((count + 1, len(MOVES))), [first]
    for weight in weights:
        padded[:-1] = ahead[-1] * weight
        ahead.append(padded[sources, moves] @ TURNS / padded.sum())
    chances, behind = [(padded[sources, moves] * last).sum(1)], last
    for weight, before in zip(weights[::-1], ahead[-2::-1], strict=True):
        padded[:-1] = behind / behind.sum()
        onward = padded[targets, moves] * weight
        chances.append((before * onward).sum(1))
        behind = onward @ TURNS
    stacked = np.array(chances[::-1])
    return stacked / stacked.sum(1, keepdims=True)
