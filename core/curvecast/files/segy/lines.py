"""The traces of a 2D line, placed at their distances along it."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from curvecast.errors import InputError
from curvecast.files.segy.coordinates import Coordinates, gaps
from curvecast.image import interpolate

MOST_PLACES_A_TRACE = 20
ADVICE = "give inline_byte and crossline_byte for a cube, or x_byte and y_byte or trace_spacing for a line"


@dataclass(frozen=True, eq=False)
class Spread:
    """Traces on an even grid, of one axis for a line and two for a cube."""

    traces: np.ndarray
    """The trace at each place, or -1."""
    spacing: tuple[float, ...] | None = None
    """Metres, along an inline first."""
    points: np.ndarray | None = None
    lines: np.ndarray | None = None
    """These two are (*places, 2)."""
    remark: str = ""


def spread_line(count: int, coordinates: Coordinates, lines: np.ndarray | None) -> Spread:
    """Nearly even traces stay as they are. Otherwise each place takes the nearest trace, and gaps stay empty."""
    as_stored = np.arange(count)
    if coordinates.points is None:
        return Spread(as_stored, lines=lines)
    points = _filled_in(coordinates.points)
    distances = _distances(points, coordinates.rounding)
    steps, length = np.diff(distances), distances[-1]
    usual = np.quantile(steps, 0.5, method="lower")
    problem = _problem(points, steps, usual, coordinates.rounding)
    if coordinates.layout.trace_spacing:
        return Spread(as_stored, None, None if problem else points, lines)
    if problem:
        raise InputError(f"{problem}; {ADVICE}")

    even, slack = length / (count - 1), 1.5 * coordinates.rounding
    drift, allowed = np.abs(distances - even * as_stored).max(), np.clip(0.015 * length, even / 2, 3 * even)
    if drift <= allowed + slack and steps.max() <= 1.5 * usual + slack:
        remark = f"a little uneven, so distances are off by up to {drift:.3g} m" if drift > even / 2 + slack else ""
        return Spread(as_stored, (even,), points, lines, remark)

    places = np.linspace(0, length, round(length / steps[np.abs(steps - usual) <= usual / 4 + slack].mean()) + 1)
    between = np.interp(places, distances, as_stored)
    nearest = np.rint(between).astype(int)
    nearby = np.median(sliding_window_view(np.pad(steps, 2, constant_values=usual), 5), axis=1)
    reach = 0.75 * np.maximum(nearby[np.minimum(between.astype(int), count - 2)], places[1])
    return Spread(
        np.where(np.abs(distances[nearest] - places) <= reach, nearest, -1),
        (places[1],),
        interpolate(points, between[:, None]),
        None if lines is None else lines[nearest],
        f"the traces are {steps.min():.4g} to {steps.max():.4g} m apart, so each place shows the nearest",
    )


def _filled_in(points: np.ndarray) -> np.ndarray:
    """A trace with no position, or with that of the one before, goes in line with its neighbours."""
    known = np.flatnonzero(np.isfinite(points[:, 0]))
    known = known[np.r_[True, gaps(points[known]) > 0]]
    if len(known) < 2:
        raise InputError(f"its traces all lie in one place; {ADVICE}")
    traces = np.arange(len(points))
    before = np.clip(np.searchsorted(known, traces) - 1, 0, len(known) - 2)
    return interpolate(points[known], (before + (traces - known[before]) / np.diff(known)[before])[:, None])


def _distances(points: np.ndarray, rounding: float) -> np.ndarray:
    """Each step counts along the line's heading, since rounded coordinates zigzag and would lengthen it."""
    span, traces = int(np.ceil(10 * rounding / gaps(points).mean())), np.arange(len(points) - 1)
    headings = points[np.minimum(traces + span, len(traces))] - points[np.maximum(traces + 1 - span, 0)]
    along = (np.diff(points, axis=0) * headings).sum(1) / np.maximum(np.linalg.norm(headings, axis=1), 1e-12)
    return np.r_[0, np.abs(along).cumsum()]


def _problem(points: np.ndarray, steps: np.ndarray, usual: float, rounding: float) -> str | None:
    moves, lengths = np.diff(points, axis=0), gaps(points)
    turns_back = (moves[1:] * moves[:-1]).sum(1) < -0.5 * lengths[1:] * lengths[:-1]
    if (jumps := turns_back & (lengths[1:] > 1.5 * (usual + rounding))).any():
        return f"its coordinates jump back at trace {jumps.argmax() + 3:,}, so its traces do not follow one line"
    if steps.sum() >= MOST_PLACES_A_TRACE * len(points) * usual:
        return f"its coordinates jump by {steps.max():,.0f} m at trace {steps.argmax() + 2:,}"
    return None
