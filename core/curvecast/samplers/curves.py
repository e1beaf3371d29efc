"""Closed curves as points evenly spaced along them, and their narrow-band level sets.

A curve is (points, 2), in positions on a plane, and runs so that `normals_of` points out of the body.
"""

import numpy as np

from curvecast.compiling import kernel

FINER = 3
"""Points of the spline between two of the curve's."""


@kernel
def spline(curve: np.ndarray, at: float) -> tuple[float, float]:
    """The Catmull-Rom spline through the points, at a continuous index."""
    count, whole = len(curve), int(at)
    t = at - whole
    weights = (
        t * (t * (2 - t) - 1) / 2,
        (t * t * (3 * t - 5) + 2) / 2,
        t * (t * (4 - 3 * t) + 1) / 2,
        t * t * (t - 1) / 2,
    )
    y, x = 0.0, 0.0
    for k in range(4):
        y += weights[k] * curve[(whole + k - 1) % count, 0]
        x += weights[k] * curve[(whole + k - 1) % count, 1]
    return y, x


@kernel
def by_arc_length(curve: np.ndarray, count: int) -> np.ndarray:
    along, even = np.zeros(len(curve) + 1), np.empty((count, 2))
    for n in range(len(curve)):
        after = curve[(n + 1) % len(curve)]
        along[n + 1] = along[n] + np.hypot(after[0] - curve[n, 0], after[1] - curve[n, 1])
    n = 0
    for k in range(count):
        wanted = k * along[-1] / count
        while along[n + 1] <= wanted and n < len(curve) - 1:
            n += 1
        even[k, 0], even[k, 1] = spline(curve, n + (wanted - along[n]) / (along[n + 1] - along[n]))
    return even


@kernel
def normals_of(curve: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Unit normals, the angle through which the curve turns at each point, and the mean gap between points."""
    count, length = len(curve), 0.0
    normals, turns = np.empty((count, 2)), np.empty(count)
    for n in range(count):
        before, after = curve[n - 1], curve[(n + 1) % count]
        ay, ax, by, bx = (
            curve[n, 0] - before[0],
            curve[n, 1] - before[1],
            after[0] - curve[n, 0],
            after[1] - curve[n, 1],
        )
        chord = np.hypot(ay + by, ax + bx)
        normals[n, 0], normals[n, 1] = (ax + bx) / chord, -(ay + by) / chord
        turns[n] = np.arctan2(ay * bx - ax * by, ay * by + ax * bx)
        length += np.hypot(ay, ax)
    return normals, turns, length / count


@kernel
def crosses_itself(curve: np.ndarray) -> bool:
    for i in range(len(curve)):
        a, b = curve[i - 1], curve[i]
        for k in range(i + 2, len(curve) - (i == 0)):
            c, d = curve[k - 1], curve[k]
            if _side(a, b, c) * _side(a, b, d) < 0 and _side(c, d, a) * _side(c, d, b) < 0:
                return True
    return False


@kernel
def _side(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@kernel
def level_set_of(curves: np.ndarray, step: np.ndarray, width: float, level: np.ndarray) -> None:
    """Write the signed distance, cut off at `width`, on a plane of cells that starts at position 0.

    The region is the joint label map: where the curves wind round a cell, so they may overlap, and one that runs the
    other way is a hole.
    """
    height, breadth = level.shape
    windings = np.zeros((height, breadth + 1), np.int8)
    level[:] = width * width
    for curve in curves:
        ay, ax = spline(curve, 0.0)
        for k in range(1, FINER * len(curve) + 1):
            by, bx = spline(curve, k / FINER)
            dy, dx = by - ay, bx - ax
            for row in range(
                max(0, int(np.ceil(min(ay, by) / step[0]))), min(height, int(np.ceil(max(ay, by) / step[0])))
            ):
                column = int(np.ceil((ax + (row * step[0] - ay) / dy * dx) / step[1]))
                windings[row, min(max(column, 0), breadth)] += 1 if dy > 0 else -1
            per_square = 1 / (dy * dy + dx * dx + 1e-30)
            for row in range(
                max(0, int((min(ay, by) - width) / step[0]) + 1 - (min(ay, by) < width)),
                min(height, int((max(ay, by) + width) / step[0]) + 1),
            ):
                for column in range(
                    max(0, int((min(ax, bx) - width) / step[1])), min(breadth, int((max(ax, bx) + width) / step[1]) + 1)
                ):
                    y, x = row * step[0] - ay, column * step[1] - ax
                    share = min(max((y * dy + x * dx) * per_square, 0.0), 1.0)
                    level[row, column] = min(level[row, column], (y - share * dy) ** 2 + (x - share * dx) ** 2)
            ay, ax = by, bx
    for row in range(height):
        winding = 0
        for column in range(breadth):
            winding += windings[row, column]
            level[row, column] = np.sqrt(level[row, column]) * (-1 if winding > 0 else 1)
