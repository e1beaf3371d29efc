"""The traces of a cube, placed by their inline and crossline numbers."""

import numpy as np

from curvecast.errors import InputError
from curvecast.files.segy.coordinates import Coordinates, varies
from curvecast.files.segy.lines import MOST_PLACES_A_TRACE, Spread
from curvecast.files.segy.traces import Headers, TraceFile

LONGEST_SKIP = 128
"""The traces between two headers that a skim reads."""


def skim(file: TraceFile, first: Headers, places: tuple[int, int]) -> np.ndarray | None:
    """Traces between which the line numbers run evenly, so that the other headers need not be read.

    A stretch whose ends do not fit is halved, which finds the ends of lines and the holes. None if the `first`
    headers show no such run.
    """
    step = np.median(np.diff(first.pair(places), axis=0), axis=0)
    if np.count_nonzero(step) != 1:
        return None
    traces = np.unique(np.r_[: file.count : LONGEST_SKIP, file.count - 1])
    lines = file.headers(traces).pair(places)
    while True:
        skips = np.diff(traces)
        unsure = np.flatnonzero((skips > 1) & (np.diff(lines, axis=0) != skips[:, None] * step).any(1))
        if not len(unsure):
            return traces
        middles = traces[unsure] + skips[unsure] // 2
        traces = np.insert(traces, unsure + 1, middles)
        lines = np.insert(lines, unsure + 1, file.headers(middles).pair(places), axis=0)


def spread_cube(headers: Headers, places: tuple[int, int], coordinates: Coordinates) -> Spread | None:
    """Line numbers rise along both axes. None if they do not cover an area. `headers` may be those of a skim."""
    seen = headers.pair(places)
    if not (varies(seen[:, 0]) and varies(seen[:, 1])):
        return None
    traces = np.arange(headers.traces[-1] + 1)
    lines = np.column_stack([np.rint(np.interp(traces, headers.traces, each)).astype(np.int64) for each in seen.T])
    # Padding traces have zeros for both numbers, where a cube that counts from 0 has whole lines of that number.
    is_numbered = lines.any(1) | (lines.all(1) != lines.any(1)).any()
    traces, lines = traces[is_numbered], lines[is_numbered]
    if not _cover_an_area(lines):
        return None

    low = lines.min(0)
    step = np.gcd.reduce(lines - low)
    cells = (lines - low) // step
    shape = (cells.max(0) + 1).tolist()
    where = f"at bytes {places[0]} and {places[1]}"
    if shape[0] * shape[1] > MOST_PLACES_A_TRACE * len(traces):
        raise InputError(
            f"the line numbers {where} span {shape[0]:,} × {shape[1]:,} places for {len(traces):,} traces; "
            "give inline_byte and crossline_byte"
        )
    grid = np.full(shape, -1)
    grid[tuple(cells.T)] = traces
    if len(twice := lines[grid[tuple(cells.T)] != traces]):
        raise InputError(
            f"several traces have inline {twice[0, 0]} and crossline {twice[0, 1]} {where}; "
            "stack them, or give inline_byte and crossline_byte"
        )

    every = np.moveaxis(np.indices(shape), 0, -1)
    bins = _fit_bins((seen - low) / step, is_numbered[headers.traces], coordinates)
    if bins is None:
        remark = "" if coordinates.points is None else "the coordinates do not form a regular grid"
        return Spread(grid, lines=low + every * step, remark=remark)
    spacing = tuple(np.linalg.norm(bins[1::-1], axis=1).tolist())
    return Spread(grid, spacing, every @ bins[:2] + bins[2], low + every * step)


def _cover_an_area(lines: np.ndarray) -> bool:
    """A line that was cut across a cube also changes in both numbers, but has few squares of four neighbours."""
    (inlines, rows), (crosslines, columns) = (np.unique(each, return_inverse=True) for each in lines.T)
    width = len(crosslines) + 1
    cells = np.sort(rows * width + columns)
    cells = cells[np.diff(cells, prepend=-1) > 0]
    if min(len(inlines), len(crosslines)) < 2:
        return False
    if len(cells) >= 0.75 * len(inlines) * len(crosslines):
        return True
    return bool(np.all([np.isin(cells + corner, cells) for corner in (1, width, width + 1)], axis=0).mean() >= 0.2)


def _fit_bins(cells: np.ndarray, is_numbered: np.ndarray, coordinates: Coordinates) -> np.ndarray | None:
    """Rows: the map's step to the next inline, to the next crossline, and the first cell's position."""
    if coordinates.points is None:
        return None
    known = is_numbered & np.isfinite(coordinates.points[:, 0])
    terms, points = np.column_stack([cells, np.ones(len(cells))])[known], coordinates.points[known]
    if len(points) < 3:
        return None
    fitting = np.ones(len(points), bool)
    # A few wild coordinates must not tilt the grid.
    for _ in range(3):
        bins, _, rank, _ = np.linalg.lstsq(terms[fitting], points[fitting])
        misses = np.linalg.norm(terms @ bins - points, axis=1)
        fitting = misses <= 3 * np.median(misses) + coordinates.rounding
    sides = np.linalg.norm(bins[:2], axis=1)
    is_grid = rank == 3 and sides.min() > 1e-3 * sides.max() and abs(np.linalg.det(bins[:2])) > 0.5 * sides.prod()
    return bins if is_grid and np.quantile(misses, 0.9) <= sides.min() / 2 + coordinates.rounding else None
