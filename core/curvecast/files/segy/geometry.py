"""Whether a SEG-Y file is a line, a cube or gathers, from as few of its trace headers as will tell."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from segyio import TraceField

from curvecast.errors import InputError
from curvecast.files.segy.coordinates import Coordinates, varies
from curvecast.files.segy.cubes import skim, spread_cube
from curvecast.files.segy.layout import SegyLayout
from curvecast.files.segy.lines import Spread, spread_line
from curvecast.files.segy.traces import Headers, TraceFile

LARGE = 256 * 2**20
"""The bytes above which a cube is not read whole."""
OLDER_BYTES = ((9, 21), (5, 21), (221, 21), (9, 13), (17, 13), (17, 21))
"""Where writers put inline and crossline before the standard had a place for them."""


@dataclass(frozen=True, eq=False)
class Geometry:
    spread: Spread
    coordinates: Coordinates
    layout: SegyLayout
    delays: np.ndarray
    """Of the traces whose headers were read."""

    @classmethod
    def of(cls, file: TraceFile, first: Headers, layout: SegyLayout) -> Self:
        """`first` holds the headers of the first traces. Raises `InputError`."""
        places = line_bytes(layout)
        if file.count < 2:
            raise InputError("it holds a single trace, and a section needs at least two")
        _refuse_gathers(first, places)
        if file.count * file.trace_bytes > LARGE and (traces := skim(file, first, places)) is not None:
            headers = file.headers(traces)
            if not varies(headers.delays()) and (cube := cls._cube(headers, places, Coordinates.of(headers, layout))):
                return cube

        headers = file.headers(np.arange(file.count))
        _refuse_gathers(headers, places)
        coordinates = Coordinates.of(headers, layout)
        if cube := cls._cube(headers, places, coordinates):
            return cube
        # These bytes have other uses too, so they count only if the coordinates bear them out.
        for older in OLDER_BYTES if not (layout.inline_byte or layout.crossline_byte) else ():
            with suppress(InputError):
                if (cube := cls._cube(headers, older, coordinates)) and cube.spread.spacing:
                    return cube
        lines = headers.pair(places)
        spread = spread_line(file.count, coordinates, lines if varies(lines) else None)
        return cls._with(spread, headers, places, coordinates)

    @classmethod
    def _cube(cls, headers: Headers, places: tuple[int, int], coordinates: Coordinates) -> Self | None:
        spread = spread_cube(headers, places, coordinates)
        return cls._with(spread, headers, places, coordinates) if spread else None

    @classmethod
    def _with(cls, spread: Spread, headers: Headers, places: tuple[int, int], coordinates: Coordinates) -> Self:
        layout = coordinates.layout.filled(inline_byte=places[0], crossline_byte=places[1])
        return cls(spread, coordinates, layout, headers.delays()[np.isin(headers.traces, spread.traces)])

    @property
    def spacing(self) -> tuple[float, ...] | None:
        """Metres between traces, along an inline first."""
        given = self.layout.trace_spacing
        return (given * self.layout.metres,) * self.spread.traces.ndim if given else self.spread.spacing


def line_bytes(layout: SegyLayout) -> tuple[int, int]:
    return layout.inline_byte or TraceField.INLINE_3D, layout.crossline_byte or TraceField.CROSSLINE_3D


def _refuse_gathers(headers: Headers, places: tuple[int, int]) -> None:
    """Gathers are runs of traces that share a bin, a midpoint or a shot, and differ in offset."""
    lines, midpoints = headers.pair(places), headers.field(TraceField.CDP)[:, None]
    shots = headers.field(TraceField.FieldRecord)[:, None]
    # A stacked line may number its shot points where a cube has its lines, so each midpoint counts apart.
    keys = np.column_stack([lines, midpoints])
    if not varies(keys) and varies(shots):
        keys = shots
    offsets, order = headers.field(TraceField.offset), np.lexsort(keys.T)
    is_fold = ~np.diff(keys[order], axis=0).any(1) & (np.diff(offsets[order]) != 0)
    if keys.any() and is_fold.sum() >= len(keys) / 4:
        raise InputError(
            f"it holds prestack gathers, with offsets from {offsets.min()} to {offsets.max()}; stack them first"
        )
