"""The map positions in a SEG-Y file's trace headers, in metres."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from segyio import TraceField

from curvecast.files.segy.layout import SegyLayout
from curvecast.files.segy.traces import Headers, factors, is_scalar
from curvecast.survey import EQUATOR_RADIUS, on_a_plane

USUAL_BYTES = (TraceField.CDP_X, TraceField.SourceX, TraceField.GroupX)
ANGLES = {2: "seconds of arc", 3: "degrees", 4: "degrees, minutes and seconds"}


@dataclass(frozen=True, eq=False)
class Coordinates:
    layout: SegyLayout
    """With the bytes and the scalar that were used."""
    words: str
    """The first trace's coordinates, or why there are none."""
    points: np.ndarray | None = None
    """(traces, 2) in metres, with NaN for a trace that has none. None if they are of no use."""
    rounding: float = 0.0
    """The metres in one unit of the stored integers."""
    is_map: bool = False
    """False for angles, whose points lie on a local plane and give only distances."""

    @classmethod
    def of(cls, headers: Headers, layout: SegyLayout) -> Self:
        x_byte = layout.x_byte or (layout.y_byte and max(1, layout.y_byte - 4))
        usual = (byte for byte in USUAL_BYTES if varies(headers.pair((byte, byte + 4))))
        x_byte = x_byte or next(usual, USUAL_BYTES[0])
        y_byte = layout.y_byte or min(237, x_byte + 4)
        stored, layout = headers.pair((x_byte, y_byte)), layout.filled(x_byte=x_byte, y_byte=y_byte)
        known = ~_are_blank(stored)
        if not known.any() or not varies(stored[known]):
            return cls(layout, f"none that differ between traces, at bytes {x_byte} and {y_byte}")

        scalars = headers.field(TraceField.SourceGroupScalar, "i2")
        if layout.scalar is not None:
            scalars[:] = layout.scalar
        elif len(odd := scalars[known & ~is_scalar(scalars)]):
            return cls(layout, f"not used, since their scalar is {odd[0]}; give scalar")
        elif not varies(scalars[known]):
            layout = layout.filled(scalar=int(scalars[known][0]))
        points = np.where(known[:, None], stored * factors(scalars)[:, None], np.nan)
        found = cls(layout, "{:.10g}, {:.10g}".format(*points[known][0]), points, factors(scalars[known]).max())
        return found._in_metres(points, known, int(headers.field(TraceField.CoordinateUnits, "i2")[known][0]))

    def _in_metres(self, points: np.ndarray, known: np.ndarray, unit: int) -> Self:
        degrees = _degrees(points, unit)
        could_be_angles = (np.abs(degrees[known]) <= (360, 90)).all()
        if unit in ANGLES:
            if not could_be_angles:
                return type(self)(self.layout, f"{self.words}: not used, since they cannot be {ANGLES[unit]}")
            rounding = np.radians(self.rounding / (1 if unit == 3 else 3600)) * EQUATOR_RADIUS
            local = on_a_plane(degrees, degrees[known][known.sum() // 2])
            return replace(self, words=f"{self.words} {ANGLES[unit]}", points=local, rounding=rounding)
        if could_be_angles and np.median(gaps(points[known])) < 0.01:
            return type(self)(self.layout, f"{self.words}: not used, since they look like degrees")
        metres, words = self.layout.metres, f"{self.words} {self.layout.length_unit}"
        return replace(self, words=words, points=points * metres, rounding=self.rounding * metres, is_map=True)


def varies(values: np.ndarray) -> bool:
    return bool((values != values[0]).any())


def gaps(points: np.ndarray) -> np.ndarray:
    """From each point to the next."""
    return np.linalg.norm(np.diff(points, axis=0), axis=1)


def _are_blank(stored: np.ndarray) -> np.ndarray:
    """Zeros stand for no coordinates, unless the other traces come close to the origin."""
    is_zero = np.count_nonzero(stored, axis=1) == 0
    others = stored[~is_zero].astype(float)
    steps = gaps(others)
    is_far = steps.any() and np.linalg.norm(others, axis=1).min() > 5 * np.median(steps[steps > 0])
    return is_zero & bool(is_far or (is_zero.sum() > 1 and not steps.any()))


def _degrees(points: np.ndarray, unit: int) -> np.ndarray:
    if unit == 4:
        size = np.abs(points)
        return np.sign(points) * (size // 10000 + size // 100 % 100 / 60 + size % 100 / 3600)
    return points / 3600 if unit == 2 else points
