"""Points on a map, moved onto a section's line or into a cube's grid."""

from typing import NamedTuple

import numpy as np
from skimage.measure import approximate_polygon

from curvecast.errors import InputError
from curvecast.survey import on_a_plane


class Projected(NamedTuple):
    along: np.ndarray
    offset: np.ndarray
    """The distance from the line, in the map's unit."""


def trace_spacing(traces: np.ndarray) -> float:
    """The mean distance between a section's traces (n, 2) on the map."""
    return float(np.linalg.norm(np.diff(traces, axis=0), axis=1).mean())


def onto_line(traces: np.ndarray, points: np.ndarray) -> Projected:
    """Points (n, 2) as continuous trace indices. The line may be crooked, and goes on straight beyond its ends."""
    spacing = trace_spacing(traces)
    if not spacing > 0:
        raise InputError("the section's coordinates do not make a line")
    # Rounded coordinates make a line jitter, which would throw distant points far along it.
    corners = approximate_polygon(traces - traces[0], spacing / 8) + traces[0]
    stops = np.maximum.accumulate(_onto_corners(corners, traces).along)
    along, offset = _onto_corners(corners, points)
    beyond = along - np.clip(along, stops[0], stops[-1])
    indices = np.interp(along, stops, np.arange(len(stops))) + beyond * (len(stops) - 1) / np.ptp(stops)
    return Projected(indices, offset)


def onto_own_line(points: np.ndarray) -> Projected:
    """Points (n, 2) as distances along the line that fits them best, from the end that is nearer the first."""
    centred = points - points.mean(0)
    across, along = (centred @ np.linalg.eigh(centred.T @ centred).eigenvectors).T
    along = -along if along[0] > 0 else along
    return Projected(along - along.min(), abs(across))


def into_cube(traces: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Points (n, 2) as continuous (inline, crossline) indices of a regular grid of traces (inlines, crosslines, 2)."""
    known = np.isfinite(traces).all(-1)
    indices, places = np.argwhere(known), traces[known]
    steps = np.linalg.lstsq(indices - indices.mean(0), places - places.mean(0))[0]
    if np.linalg.matrix_rank(steps, rtol=1e-6) < 2:
        raise InputError("the cube's coordinates do not make a grid")
    return (points - places.mean(0)) @ np.linalg.inv(steps) + indices.mean(0)


def local_metres(degrees: np.ndarray) -> np.ndarray:
    """Longitudes and latitudes (n, 2) as metres east and north of the first, for a survey of modest size."""
    if (abs(degrees) > (360, 90)).any():
        raise InputError("longitudes and latitudes must be decimal degrees, up to 360 and 90")
    points = on_a_plane(degrees, degrees[len(degrees) // 2])
    return points - points[0]


def _onto_corners(corners: np.ndarray, points: np.ndarray) -> Projected:
    along, offset, nearest = np.zeros(len(points)), np.zeros(len(points)), np.full(len(points), np.inf)
    legs, start = np.diff(corners, axis=0), 0.0
    for number, (corner, leg) in enumerate(zip(corners, legs, strict=False)):
        length = float(np.hypot(*leg))
        ahead, aside = ((points - corner) @ np.array([[leg[0], -leg[1]], [leg[1], leg[0]]]) / (length or 1)).T
        distance = np.hypot(ahead - np.clip(ahead, 0, length), aside)
        foot = np.clip(ahead, 0 if number else -np.inf, length if number < len(legs) - 1 else np.inf)
        nearer = distance < nearest
        along[nearer], offset[nearer] = start + foot[nearer], np.hypot(ahead - foot, aside)[nearer]
        nearest, start = np.minimum(nearest, distance), start + length
    return Projected(along, offset)
