"""Gravity readings, placed along a section."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from curvecast.errors import InputError

FEWEST_STATIONS, MOST_STATIONS = 5, 5_000


@dataclass(frozen=True, eq=False, init=False)
class Stations:
    """One value for each station. Lengths are in metres, and anomalies in mGal."""

    x: np.ndarray
    """Along the section, in its physical space."""
    gz: np.ndarray
    """The downward anomaly: a light body gives a low."""
    error: np.ndarray | None
    """One standard deviation. Without it the noise level is estimated."""
    elevation: np.ndarray
    """Above depth 0."""
    offset: np.ndarray | None
    """The distance from the line, of stations that were projected onto it."""
    gx: np.ndarray | None
    """The anomaly along the section, which only the vector kernel uses."""

    def __init__(
        self,
        x: ArrayLike,
        gz: ArrayLike,
        error: ArrayLike | None = None,
        elevation: ArrayLike = 0.0,
        offset: ArrayLike | None = None,
        gx: ArrayLike | None = None,
    ) -> None:
        count = np.size(x)
        if not FEWEST_STATIONS <= count <= MOST_STATIONS:
            raise InputError(f"there are {count:,} stations; there must be from {FEWEST_STATIONS} to {MOST_STATIONS:,}")
        columns = {"x": x, "gz": gz, "error": error, "elevation": elevation, "offset": offset, "gx": gx}
        for name, given in columns.items():
            values = None if given is None else np.array(given, float)
            if values is not None and (values.shape not in ((), (count,)) or not np.isfinite(values).all()):
                raise InputError(f"{name} needs one finite number, or one for each of the {count} stations")
            object.__setattr__(self, name, None if values is None else np.broadcast_to(values, count))
        if self.error is not None and self.error.min() <= 0:
            raise InputError("a station's error must be above 0")
        if not np.ptp(self.x):
            raise InputError("all the stations are at one place along the section")
