"""New marks from old ones: a curve redrawn in part, and regions of known side brushed over each other."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial import KDTree
from skimage.measure import points_in_poly

from curvecast.editing.located import Located
from curvecast.image import Image
from curvecast.marks import MOST_POINTS, Mark
from curvecast.slicing import Slicing


def nearest_on(line: np.ndarray, point: np.ndarray) -> tuple[float, float]:
    """The distance from a point to a polyline (n, 2), and how far along that is, counted in corners."""
    if len(line) < 2:
        return np.inf, 0.0
    moves = np.diff(line, axis=0)
    shares = (((point - line[:-1]) * moves).sum(1) / np.maximum((moves**2).sum(1), 1e-18)).clip(0, 1)
    distances = np.linalg.norm(line[:-1] + shares[:, None] * moves - point, axis=1)
    return float(distances.min()), float(distances.argmin() + shares[distances.argmin()])


def with_points(image: Image, mark: Mark, indices: np.ndarray) -> Mark:
    return Mark.model_validate(mark.model_dump() | {"points": image.to_physical(indices)})


def corrected(
    image: Image, marks: Sequence[Located], stroke: Located, slicing: Slicing, near: float
) -> list[Mark] | None:
    """The marks, if a stroke meets an outline or a stroke twice, with the part between the two redrawn.

    It meets one where it crosses it, or ends within `near` of it.
    """
    axes, spacing = [slicing.right, slicing.down], image.array_spacing
    drawn, found = (stroke.indices * spacing)[:, axes], []
    for number, old in enumerate(marks):
        is_closed = old.mark.kind == "outline"
        if old.plane != stroke.plane or not (is_closed or old.mark.kind == "stroke"):
            continue
        path = np.vstack([old.indices, old.indices[: int(is_closed)]])
        line = (path * spacing)[:, axes]
        meets = [end for end in (0, len(drawn) - 1) if nearest_on(line, drawn[end])[0] < near]
        meets += np.flatnonzero(np.diff(points_in_poly(drawn, line)) & is_closed).tolist()
        if len(set(meets)) > 1:
            part = slice(min(meets), max(meets) + 1)
            (first, start), (second, end) = (nearest_on(line, point) for point in drawn[part][[0, -1]])
            if np.linalg.norm(drawn[part][0] - drawn[part][-1]) > near:
                found.append(
                    (first + second, number, _spliced(path, line, stroke.indices[part], start, end, is_closed))
                )
    if not found:
        return None
    _, number, indices = min(found, key=lambda each: each[0])
    return [with_points(image, old.mark, indices) if n == number else old.mark for n, old in enumerate(marks)]


def _spliced(
    path: np.ndarray, line: np.ndarray, part: np.ndarray, start: float, end: float, is_closed: bool
) -> np.ndarray:
    """Of a closed curve, the shorter way between the two places goes."""
    part, (start, end) = part if start < end else part[::-1], sorted((start, end))
    lengths = np.r_[0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()]
    before, between, after = np.split(path, [int(start) + 1, int(end) + 1])
    if is_closed and np.ptp(np.interp([start, end], np.arange(len(line)), lengths)) > lengths[-1] / 2:
        return np.vstack([between, part[::-1]])
    return np.vstack([before, part, after[: len(after) - is_closed]])


def swept(image: Image, slicing: Slicing, path: np.ndarray, radius: float) -> np.ndarray:
    """The voxels (n, ndim) of a slice that a round brush covers along a path, and always those of the path itself."""
    axes, spacing = [slicing.right, slicing.down], image.array_spacing
    along = np.r_[0, np.abs(np.diff(path, axis=0)).sum(1).cumsum()]
    stops = np.linspace(0, along[-1], int(2 * along[-1]) + 2)
    path = np.column_stack([np.interp(stops, along, each) for each in path.T])
    reach, last = np.isin(np.arange(image.ndim), axes) * radius / spacing, np.subtract(image.values.shape, 1)
    low, high = (np.rint(end).clip(0, last).astype(int) for end in (path.min(0) - reach, path.max(0) + reach))
    voxels = np.indices(high - low + 1).reshape(image.ndim, -1).T + low
    is_near = np.isfinite(KDTree(path * spacing).query(voxels * spacing, distance_upper_bound=radius)[0])
    return np.unique(np.vstack([voxels[is_near], np.rint(path).clip(0, last)]), axis=0)


def brushed(image: Image, marks: Sequence[Located], side: Mark, voxels: np.ndarray) -> Iterator[Mark]:
    """The marks with some voxels put on one side. Whatever was said of those before is painted over."""
    painted = KDTree(voxels)
    for old in marks:
        is_left = painted.query(np.rint(old.indices))[0] > 0.5 if old.mark.kind in ("inside", "outside") else np.True_
        if is_left.any():
            yield old.mark if is_left.all() else with_points(image, old.mark, old.indices[is_left])
    for part in np.array_split(voxels, -(-len(voxels) // MOST_POINTS)):
        yield with_points(image, side, part)
