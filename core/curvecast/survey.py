"""What a seismic image knows beyond its grid: what its vertical axis measures, and where its traces are."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Domain = Literal["time", "depth"]
EQUATOR_RADIUS, ECCENTRICITY_SQUARED = 6_378_137.0, 6.69438e-3
"""Of the WGS 84 ellipsoid."""


@dataclass(frozen=True, eq=False)
class Survey:
    """The image's first array axis runs down the traces: (samples, traces), or (samples, inlines, crosslines).

    Its physical points are (distance, z) or (along an inline, across the inlines, z). Distances are metres from the
    first trace. z is two-way milliseconds or metres of depth.
    """

    domain: Domain | None = None
    """None if neither the file nor the user has said."""
    world: np.ndarray | None = None
    """(*traces, 2): the easting and northing of each trace, in metres."""
    lines: np.ndarray | None = None
    """(*traces, 2): the inline and crossline number of each trace."""
    has_distances: bool = True
    """False if nothing says how far apart the traces are, so that the horizontal unit is one trace."""
    text: str = ""
    """The file's text header."""


def on_a_plane(degrees: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Longitudes and latitudes as metres east and north, on the plane that touches the ellipsoid at `centre`."""
    (east, north), middle = np.radians(degrees - (centre[0], 0)).T, np.radians(centre[1])
    radius = EQUATOR_RADIUS / np.sqrt(1 - ECCENTRICITY_SQUARED * np.sin(north) ** 2)
    outward, polar = radius * np.cos(north), radius * (1 - ECCENTRICITY_SQUARED) * np.sin(north)
    return np.column_stack([outward * np.sin(east), polar * np.cos(middle) - outward * np.cos(east) * np.sin(middle)])
