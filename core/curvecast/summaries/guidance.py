"""Where one more mark is expected to remove the most error.

The boundary's displacement is taken as Gaussian, with the samples' spread and the prior's correlations. The expected
error is then in proportion to the spread summed over the boundary, and what a mark leaves of it is known in advance.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from curvecast.grid import Grid, unit
from curvecast.marks import Kind
from curvecast.prior.conditioned import Prior

MOST_PLACES = 5
MOST_WELLS = 3
MOST_PLANES = 3
"""In a volume, the places after these are single points."""
PLANES_TRIED = 24
"""Across each axis."""
NOISE = 0.3
"""What a mark leaves unsaid about the boundary beside it, as a share of the spread there."""
LEAST_GAIN = 0.002


class Advice(NamedTuple):
    position: np.ndarray
    axis: int
    kind: Kind
    gain: float


def best_marks(prior: Prior, box: Grid, histogram: np.ndarray, samples: np.ndarray | None = None) -> list[Advice]:
    """Best first. Each is judged as if those before it had been made, so no place comes twice.

    `histogram` is on `box`. Without the samples' coefficients, the spread is read from it.
    """
    (points, modes), voxels = prior.probes, prior.said.voxels
    if samples is None:
        doubt = box.blur(np.minimum(histogram, 1 - histogram), prior.scales.finest)
        spreads, shifts = box.look_up(doubt, points) + np.float32(1e-6), np.zeros(len(points))
    else:
        moves = samples[:: max(1, len(samples) // 400)] @ modes.T
        # The prior's spread steadies the estimate from the first few samples.
        spreads, shifts = np.sqrt((moves.var(0) * len(moves) + 8 * (modes**2).sum(1)) / (len(moves) + 8)), moves.mean(0)
    factors = unit(modes) * spreads[:, None]
    covariance, normals = factors @ factors.T, prior.guide.normals(points)
    planes, advice = dict(_crossings(prior, points, normals)), list[Advice]()
    is_open = ((histogram > 0) & (histogram < 1)).any()
    while len(advice) < MOST_PLACES and is_open:
        variances = np.maximum(covariance.diagonal(), 1e-12)
        by_point = _gains(variances, covariance**2 / ((1 + NOISE**2) * variances[:, None]))
        kind: Kind = "outline" if planes and len(advice) < MOST_PLANES else "boundary"
        if kind == "outline":
            told = {plane: _told(covariance, crossed) for plane, crossed in planes.items()}
            axis, index = max(told, key=lambda plane: _gains(variances, (told[plane] ** 2).sum(0)))
            crossed = planes.pop((axis, index))
            best = crossed[by_point[crossed].argmax()]
            position = np.where(np.arange(3) == axis, index * voxels.step, points[best])
        else:
            best = by_point.argmax()
            crossed, position = np.array([best]), points[best]
            # The boundary is seen best in a plane that it stands square to, and in the slices as they were acquired.
            axis = int(((1.01 - normals[best] ** 2) * voxels.step).argmax())
        removed = _told(covariance, crossed)
        gain = float(_gains(variances, (removed**2).sum(0)) / spreads.sum())
        if gain < LEAST_GAIN:
            break
        covariance = covariance - removed.T @ removed
        shift = shifts[best] * normals[best] * (np.arange(len(position)) != axis if kind == "outline" else 1)
        advice.append(
            Advice(_most_doubtful(box, histogram, position - shift, axis, prior.scales.finest), axis, kind, gain)
        )
    return advice


def best_wells(grid: Grid, covers: np.ndarray, box: Grid, histogram: np.ndarray) -> list[Advice]:
    """Best first, from samples' covers (samples, *grid.shape) on a section. A well tells the thickness in its column.

    Gravity ties far-apart places together, so the correlations are the samples' own.
    """
    thickness, advice = covers.sum(1, dtype=float), list[Advice]()
    covariance = np.cov(thickness.T, bias=True)
    total = np.sqrt(covariance.diagonal()).sum()
    while len(advice) < MOST_WELLS and total:
        variances = np.maximum(covariance.diagonal(), 1e-12)
        gains = _gains(variances, covariance**2 / ((1 + NOISE**2) * variances[:, None])) / total
        if gains.max() < LEAST_GAIN:
            break
        column = box.nearest(np.array([[0, grid.axes[1][best := gains.argmax()]]]))[1][0]
        shares = histogram[:, column]
        row = np.flatnonzero(shares >= shares.max() / 2)[-1]
        advice.append(Advice(box.start + box.step * (row, column), 1, "boundary", float(gains[best])))
        covariance = covariance - (removed := _told(covariance, np.array([best]))).T @ removed
    return advice


def _crossings(prior: Prior, points: np.ndarray, normals: np.ndarray) -> Iterator[tuple[tuple[int, int], np.ndarray]]:
    """Planes of a volume that are not marked yet, each with the points that its outline would pass."""
    voxels, marked = prior.said.voxels, {section.plane for section in prior.said.sections}
    gap = np.sqrt(4 * np.pi / len(points)) * prior.guide.size
    for axis in range(3) if voxels.ndim == 3 else []:
        along = points[:, axis]
        widths = gap / 2 * np.sqrt(np.maximum(1 - normals[:, axis] ** 2, 0.25))
        for index in np.unique(np.rint(np.linspace(along.min(), along.max(), PLANES_TRIED) / voxels.step[axis])):
            crossed = np.flatnonzero(np.abs(along - index * voxels.step[axis]) < widths)
            if len(crossed) and (axis, index) not in marked:
                yield (axis, int(index)), crossed


def _told(covariance: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """(marked, points): its square is the covariance that marking those points removes."""
    among = covariance[np.ix_(marked, marked)].astype(float)
    among[np.diag_indices_from(among)] = (1 + NOISE**2) * np.abs(among.diagonal()) + 1e-4 * covariance.diagonal().mean()
    return np.linalg.inv(np.linalg.cholesky(among)).astype(np.float32) @ covariance[marked]


def _gains(variances: np.ndarray, removed: np.ndarray) -> np.ndarray:
    return (np.sqrt(variances) - np.sqrt(np.maximum(variances - removed, 0))).sum(-1)


def _most_doubtful(box: Grid, histogram: np.ndarray, position: np.ndarray, axis: int, radius: float) -> np.ndarray:
    """The voxel near a position, on its slice in a volume, on which the samples are most evenly split."""
    around = box.around(position[None], 3 * radius * (np.arange(box.ndim) != axis if box.ndim == 3 else 1))
    positions, shares = around.positions(), histogram[box.box_of(around)].ravel()
    merit = (np.minimum(shares, 1 - shares) + 1e-3) / (1 + (((positions - position) / radius) ** 2).sum(1))
    if box.ndim == 3:
        offsets = np.abs(positions[:, axis] - position[axis])
        merit *= offsets == offsets.min()
    return positions[merit.argmax()]
