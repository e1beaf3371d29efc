"""A horizon's points, as marks on a section or on a few planes of a cube."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import Delaunay, KDTree, QhullError

from curvecast.image import Image, are_within
from curvecast.marks import MOST_POINTS, Kind, Mark
from curvecast.seismic.projection import onto_line

NEIGHBOURS = 24
"""The points around each trace that are looked at."""
DENSE_STEP = (16, 4)
"""The samples and traces that the usual step of a stroke spans at most."""
STROKE_GAP, PICKS_GAP, GRID_GAP = 2.5, 5.0, 1.3
"""A step or a triangle this many times the usual one crosses a gap."""


class Horizon:
    """Points (n, 2) on a map, each with a height that is NaN where the horizon is absent."""

    def __init__(self, points: np.ndarray, heights: np.ndarray) -> None:
        self.points, self.heights = points, heights
        self.tree = KDTree(points, balanced_tree=False, compact_nodes=False)

    def along(self, traces: np.ndarray, corridor: float) -> np.ndarray:
        """(n, 2): height and trace index, where the horizon meets a line of traces (m, 2).

        A surface is interpolated. Points that were picked along lines count if they lie within the corridor.
        """
        near = np.unique(self.tree.query(traces, min(NEIGHBOURS, len(self.points)))[1])
        points, heights = self.points[near], self.heights[near]
        along, offset = onto_line(traces, points)
        surface = _interpolated(points - traces[0], heights, offset, traces - traces[0])
        if surface is not None:
            return np.column_stack([surface, np.arange(len(traces))])
        trace = np.clip(np.rint(along), -1, len(traces)).astype(int) + 1
        nearest = np.full(len(traces) + 2, np.inf)
        np.minimum.at(nearest, trace, offset)
        kept = offset <= np.minimum(nearest[trace] + corridor / 5, corridor)
        return np.column_stack([heights, along])[kept]


def section_marks(curve: np.ndarray, image: Image, tolerance: float | None) -> list[Mark]:
    """Marks for a curve (n, 2) of continuous array indices, whose sample is NaN where it is absent."""
    return [_mark(kind, piece, image, tolerance) for kind, piece in _pieces(curve, image.values.shape)]


def cube_marks(
    traces: np.ndarray, samples: np.ndarray, image: Image, planes: int, tolerance: float | None
) -> list[Mark]:
    """Marks for points with continuous trace indices (n, 2) and sample indices (n,)."""
    shape, horizon, marks = image.values.shape, Horizon(traces, samples), []
    within = traces[image.holds(np.column_stack([samples, traces]))]
    for axis in (0, 1):
        count = shape[2 - axis]
        for plane in _planes(np.rint(within[:, axis]).astype(int), planes) if count > 1 else ():
            line = np.insert(np.arange(count, dtype=float)[:, None], axis, plane, axis=1)
            for kind, piece in _pieces(horizon.along(line, 0.5), (shape[0], count)):
                marks.append(_mark(kind, np.insert(piece, axis + 1, plane, axis=1), image, tolerance))
    return marks


def _planes(indices: np.ndarray, most: int) -> np.ndarray:
    """Evenly chosen among the planes that hold a fair share of points."""
    planes, counts = np.unique(indices, return_counts=True)
    planes = planes[4 * counts >= counts.max(initial=0)]
    return planes if len(planes) <= most else planes[((np.arange(most) + 0.5) * len(planes) / most).astype(int)]


def _interpolated(points: np.ndarray, heights: np.ndarray, offset: np.ndarray, traces: np.ndarray) -> np.ndarray | None:
    """The height at each trace, or None if the points form lines rather than a surface."""
    distinct = np.unique(points, axis=0)
    if len(distinct) < 4:
        return None
    step = np.median(KDTree(distinct).query(distinct, 2)[0][:, 1])
    if np.quantile(offset, 0.9) < step / 4:
        return None
    try:
        mesh = Delaunay(points)
    except QhullError:
        return None
    sides = points[mesh.simplices] - points[np.roll(mesh.simplices, 1, axis=1)]
    longest = np.linalg.norm(sides, axis=2).max(1)
    usual = np.median(longest)
    if usual > 5 * step or np.median(abs(np.linalg.det(sides[:, :2])) / longest**2) < 0.1:
        return None
    # Scattered points make triangles of many sizes, and a grid all of one.
    widest = GRID_GAP * usual + 6 * (usual - np.quantile(longest, 0.25))
    found = np.full(len(traces), np.nan)
    # A trace on the edge of a hole may fall into the hole's triangle, so its close surroundings are tried too.
    for nudge in step / 50 * np.array([[0, 0], *([np.cos(turn), np.sin(turn)] for turn in 0.3 + np.arange(8) * 0.785)]):
        triangle = mesh.find_simplex(traces + nudge)
        weights = np.einsum("nij,nj->ni", mesh.transform[triangle, :2], traces - mesh.transform[triangle, 2])
        values = (heights[mesh.simplices[triangle]] * np.column_stack([weights, 1 - weights.sum(1)])).sum(1)
        found = np.where(np.isnan(found) & (triangle >= 0) & (longest[triangle] <= widest), values, found)
    return found


def _pieces(curve: np.ndarray, shape: tuple[int, ...]) -> Iterator[tuple[Kind, np.ndarray]]:
    curve = min(curve, curve[curve[:, 1].argsort(kind="stable")], key=_length)  # An overhang keeps its order.
    curve = curve[np.diff(curve, axis=0, prepend=np.inf).any(1)]
    kept = np.flatnonzero(are_within(curve, shape))
    if not len(kept):
        return
    steps = abs(np.diff(curve[kept], axis=0))
    usual = np.median(steps, axis=0) if len(steps) else np.zeros(2)
    dense = (usual <= DENSE_STEP).all()
    widest = STROKE_GAP * max(usual[1], 1) if dense else PICKS_GAP * max(usual[1], usual[0], DENSE_STEP[1])
    runs = np.split(curve[kept], np.flatnonzero((np.diff(kept) > 1) | (steps[:, 1] > widest)) + 1)
    for run in runs:
        if len(run) > 1:
            yield "stroke" if dense else "picks", run
    if lone := [run for run in runs if len(run) == 1]:
        yield "boundary", np.concatenate(lone)


def _length(curve: np.ndarray) -> float:
    return float(np.linalg.norm(np.diff(curve[np.isfinite(curve[:, 0])], axis=0), axis=1).sum())


def _mark(kind: Kind, indices: np.ndarray, image: Image, tolerance: float | None) -> Mark:
    points = image.to_physical(indices[:: 1 + len(indices) // MOST_POINTS]).round(6)
    return Mark(kind=kind if np.ptp(points, axis=0).any() else "boundary", points=points.tolist(), tolerance=tolerance)
