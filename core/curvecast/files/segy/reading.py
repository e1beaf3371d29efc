"""SEG-Y lines and cubes."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
from segyio import BinField, TraceField

from curvecast.errors import InputError, UnclearError, naming
from curvecast.files.access import PathLike
from curvecast.files.segy import geometry as segy_geometry
from curvecast.files.segy.coordinates import Coordinates, varies
from curvecast.files.segy.geometry import Geometry, line_bytes
from curvecast.files.segy.layout import SegyLayout
from curvecast.files.segy.text import domain_in, speaks_of_feet
from curvecast.files.segy.traces import FORMATS, LONG_INTERVAL, Head, Headers, TraceFile
from curvecast.image import Image
from curvecast.lazy import LazyTraces
from curvecast.survey import Survey

FIRST_TRACES = 1000
TIME_CODE, DEPTH_CODE = 1, 25
"""Of a trace's identification. Before revision 2, the first meant any seismic data."""
UNITS = {1: "m", 2: "ft"}


@dataclass(frozen=True)
class SegyDescription:
    text: str
    """The text header and any extended ones, as lines of up to 80 columns."""
    layout: SegyLayout
    """As it would be used. Given back as overrides, it reads the same image."""
    facts: dict[str, str]
    """Words under their headings, in the order to show them."""
    problem: str | None = None
    """Why the file cannot be read with this layout."""


def has_segy_header(path: Path) -> bool:
    """Whether there is a binary header with a known sample format and a trace length."""
    try:
        head = Head.of(path)
    except (InputError, OSError):
        return False
    return head.code in FORMATS and head.samples > 0


def describe_segy(path: PathLike, **overrides: Any) -> SegyDescription:
    """What the headers say, without reading a sample. `overrides` are the fields of `SegyLayout`.

    Raises `InputError` only for a bad override, or a file that has no headers to show.
    """
    with naming(path):
        reading = _Reading(Path(path), SegyLayout.of(**overrides))
        try:
            reading.plan()
        except InputError as error:
            return SegyDescription(reading.text, reading.layout, reading.facts, str(error))
        return SegyDescription(reading.text, reading.layout, reading.facts)


def read_segy(path: Path, layout: SegyLayout) -> Image:
    """A section (samples, traces) or a cube (samples, inlines, crosslines), with NaN where nothing was recorded."""
    image = _Reading(path, layout).plan()
    if image.ndim == 3 and image.values.size * image.values.dtype.itemsize > segy_geometry.LARGE:
        # What goes wrong from here on happens far from `read_image`.
        lazy = cast(LazyTraces, image.values)
        return replace(image, values=cast(np.ndarray, replace(lazy, read=naming(path)(lazy.read))))
    return replace(image, values=np.asarray(image.values))


class _Reading:
    """Fills in the layout and gathers the facts step by step, so that they outlast a step that fails."""

    def __init__(self, path: Path, layout: SegyLayout) -> None:
        self.head, self.layout, self.facts = Head.of(path), layout, dict[str, str]()
        self.text, self.is_top_given = self.head.text(), layout.first_sample is not None

    def plan(self) -> Image:
        """The image, with no sample read yet."""
        file = TraceFile.of(self.head)
        self.facts |= {
            "Format": f"{FORMATS[self.head.code][1]}, {'big' if self.head.order == '>' else 'little'}-endian",
            "Traces": f"{file.count:,}, of {file.samples:,} sample{'s' * (file.samples > 1)}",
        }
        first = file.headers(np.arange(min(file.count, FIRST_TRACES)))
        self._find_units(first)
        geometry = self._find_geometry(file, first)
        interval = self.layout.sample_interval or _interval(self.head, first, self.layout)
        top, samples, is_ragged = self._find_extent(file, geometry.delays, interval)

        read = file.read if self.is_top_given else partial(_read_aligned, file, top, interval)
        spread, domain = geometry.spread, self.layout.domain
        scale, unit = (self.layout.metres, " m") if domain == "depth" else (1, " ms" if domain else "")
        self.facts["Vertical axis"] = (
            f"{domain or 'time or depth (the file does not say)'}, {top * scale:g} to "
            f"{(top + (samples - 1) * interval) * scale:g}{unit}, every {interval * scale:g}{unit}"
            + "; the traces start at different places"
            * is_ragged
        )
        world = spread.points if geometry.coordinates.is_map else None
        across = spread.traces.ndim
        return Image(
            cast(np.ndarray, LazyTraces(spread.traces, samples, file.dtype, read)),
            (*map(float, geometry.spacing or (1,) * across), interval * scale),
            (*(0.0,) * across, top * scale),
            tuple(np.eye(across + 1).ravel().tolist()),
            Survey(domain, world, spread.lines, geometry.spacing is not None, self.text),
        )

    def _find_units(self, first: Headers) -> None:
        codes = first.field(TraceField.TraceIdentificationCode, "i2")
        is_time = self.head.revision == 2 and TIME_CODE in codes
        self.layout = self.layout.filled(
            domain="depth" if DEPTH_CODE in codes else domain_in(self.text, "time" if is_time else None),
            length_unit=UNITS.get(self.head.field(BinField.MeasurementSystem))
            or ("ft" if speaks_of_feet(self.text) else "m"),
        )

    def _find_geometry(self, file: TraceFile, first: Headers) -> Geometry:
        try:
            geometry = Geometry.of(file, first, self.layout)
        except InputError:
            coordinates, (inline, crossline) = Coordinates.of(first, self.layout), line_bytes(self.layout)
            self.layout = coordinates.layout.filled(inline_byte=inline, crossline_byte=crossline)
            self.facts["First coordinates"] = coordinates.words
            raise
        self.layout = geometry.layout
        self.facts |= _geometry_facts(geometry)
        return geometry

    def _find_extent(self, file: TraceFile, delays: np.ndarray, interval: float) -> tuple[float, int, bool]:
        """Where the earliest trace starts, the samples from there to the end of the latest, and whether they differ."""
        given = self.layout.first_sample
        self.layout = self.layout.filled(sample_interval=interval)
        if file.samples < 2:
            raise InputError("its traces hold a single sample, and a section needs at least two")
        if given is not None:
            return given, file.samples, False
        if not varies(delays):
            self.layout = self.layout.filled(first_sample=float(delays[0]))
        more = round(np.ptp(delays) / interval)
        if more > max(10 * file.samples, 10_000):
            raise InputError(f"its traces start anywhere from {delays.min():g} to {delays.max():g}; give first_sample")
        return float(delays.min()), file.samples + more, varies(delays)


def _interval(head: Head, first: Headers, layout: SegyLayout) -> float:
    """In milliseconds or the length unit, of which the headers hold thousandths."""
    if 1e-3 <= (exact := head.newer_field(LONG_INTERVAL, "f8")) <= 1e9:
        return exact / 1000
    stated = {head.field(BinField.Interval), *first.field(TraceField.TRACE_SAMPLE_INTERVAL, "i2").tolist()} - {0}
    usable = sorted(each / 1000 for each in stated if each > 0)
    if len(usable) > 1:
        cause, choices = "its headers disagree about the sample interval", usable[:8]
    elif usable and layout.domain == "depth" and usable[0] <= 0.05:
        cause, choices = "its depth interval may be in whole units or in thousandths", [usable[0] * 1000, usable[0]]
    elif usable:
        return usable[0]
    elif overflowed := [each % 2**16 / 1000 for each in stated if each % 2**16 % 10 == 0]:
        cause, choices = "its sample interval is negative, or too large for its field", overflowed[:8]
    else:
        raise InputError("its headers give no sample interval above 0; give sample_interval")
    raise UnclearError(cause, "sample_interval", [f"{each:g}" for each in choices])


def _read_aligned(
    file: TraceFile, top: float, interval: float, traces: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """Samples that count from `top`, with each trace moved down by its delay, to the nearest sample."""
    shifts = np.rint((file.headers(traces).delays() - top) / interval).astype(int)
    if not shifts.any() and stop <= file.samples:
        return file.read(traces, start, stop)
    values = np.full((len(traces), stop - start), np.nan, file.dtype)
    for shift in np.unique(shifts).tolist():
        low, high = max(start, shift), min(stop, shift + file.samples)
        if low < high:
            chosen = shifts == shift
            values[chosen, low - start : high - start] = file.read(traces[chosen], low - shift, high - shift)
    return values


def _geometry_facts(geometry: Geometry) -> dict[str, str]:
    spread, spacing = geometry.spread, geometry.spacing
    kind = "a 2D line" + (f", {(len(spread.traces) - 1) * spacing[0]:,.0f} m long" if spacing else "")
    if spread.traces.ndim == 2 and spread.lines is not None:
        (inline, crossline), (last_inline, last_crossline) = spread.lines[0, 0], spread.lines[-1, -1]
        kind = f"a cube: inlines {inline} to {last_inline}, crosslines {crossline} to {last_crossline}"
    if empty := np.count_nonzero(spread.traces < 0):
        kind += f"; no trace at {empty:,} of its {spread.traces.size:,} places"
    ways = (" along an inline", " between inlines") if spread.traces.ndim == 2 else ("",)
    apart = ", ".join(f"{step:.4g} m{way}" for step, way in zip(spacing, ways, strict=True)) if spacing else "unknown"
    return {
        "Geometry": kind,
        "Trace spacing": "; ".join(filter(None, (apart, spread.remark))),
        "First coordinates": geometry.coordinates.words,
    }
