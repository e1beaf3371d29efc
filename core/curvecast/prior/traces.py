"""Every curve that the marks draw, as close-set points with normals."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial import KDTree

from curvecast.grid import Grid
from curvecast.image import Image
from curvecast.placing import Placed
from curvecast.polylines import on_border, spread_evenly, walk
from curvecast.prior.cross_sections import CrossSection
from curvecast.prior.tracking import track

SLACK_BETWEEN_PICKS = 0.1
"""The spline's standard deviation, as a share of the distance to the nearest pick."""
SPLINE_POINTS = 16
"""From one pick to the next."""


@dataclass(frozen=True, eq=False)
class Trace:
    """Positions (n, ndim) along one mark, their unit normals in its plane, and a standard deviation for each.

    The normals of an outline point outward. Those of another curve point to one hand of it.
    """

    mark: Placed
    points: np.ndarray
    normals: np.ndarray
    slack: np.ndarray
    polygon: np.ndarray | None
    """Corners (m, ndim) round one side of the curve, if it is closed or runs from border to border."""
    is_tracked: bool = False
    """Whether the points follow the image between picks, so that it has had its say there."""


def traces_of(
    marks: list[Placed], sections: list[CrossSection], voxels: Grid, image: Image | None = None
) -> list[Trace]:
    """Picks follow the image if there is one, and a spline if not."""
    traces = [
        Trace(mark, points, normals, np.full(len(points), mark.tolerance), mark.points)
        for section in sections
        for mark, points, normals in section.curves
        if len(points)
    ]
    for mark in marks:
        in_plane = voxels.ndim == 2 or mark.plane is not None
        if mark.kind in ("stroke", "picks") and in_plane and np.ptp(mark.points, axis=0).any():
            traces.append(_open_trace(mark, voxels, image))
    return traces


def spans(points: np.ndarray, mark: Placed, voxels: Grid) -> bool:
    """Whether a curve on the mark's plane runs from border to border."""
    return bool(on_border(points[[0, -1]], mark.across, voxels, within=3).all())


def _open_trace(mark: Placed, voxels: Grid, image: Image | None) -> Trace:
    corners = mark.points[np.r_[True, np.diff(mark.points, axis=0).any(1)]]
    is_closed = len(corners) > 3 and np.allclose(corners[0], corners[-1])
    curve, tracked = corners, None
    if mark.kind == "picks":
        curve = _spline(corners, is_closed)
        tracked = track(image, mark, curve, SPLINE_POINTS * np.arange(len(corners))) if image else None
    points, normals = walk(tracked[0] if tracked else curve, mark.across, voxels)
    slack = np.full(len(points), mark.tolerance)
    if tracked:
        slack = np.hypot(slack, (spread_evenly(*tracked, len(points)) * normals).sum(1))
    elif mark.kind == "picks":
        slack += SLACK_BETWEEN_PICKS * KDTree(corners).query(points)[0]
    if is_closed:
        return Trace(mark, points, normals, slack, points, bool(tracked))
    divides = voxels.ndim == 2 and spans(corners, mark, voxels)
    return Trace(mark, points, normals, slack, _closed_beyond(points, voxels) if divides else None, bool(tracked))


def _closed_beyond(points: np.ndarray, voxels: Grid) -> np.ndarray:
    """A 2D curve with both ends at the image's border, and an arc outside the image that joins them."""
    middle = (voxels.start + voxels.end) / 2
    last, first = (np.arctan2(*(end - middle)) for end in points[[-1, 0]])
    turn = np.linspace(last, first, 16)
    return np.vstack([points, middle + np.linalg.norm(voxels.end) * np.c_[np.sin(turn), np.cos(turn)]])


def _spline(picks: np.ndarray, is_closed: bool) -> np.ndarray:
    # Centripetal knots keep the curve from looping where the picks are unevenly spaced.
    knots = np.r_[0, np.sqrt(np.linalg.norm(np.diff(picks, axis=0), axis=1)).cumsum()]
    values = np.vstack([picks[:-1], picks[:1]]) if is_closed else picks
    curve = CubicSpline(knots, values, bc_type="periodic" if is_closed else "natural")
    return curve(
        np.interp(np.arange(SPLINE_POINTS * (len(picks) - 1) + 1) / SPLINE_POINTS, np.arange(len(picks)), knots)
    )
