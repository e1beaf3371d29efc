"""What the guide is bent to: values that it should take at the marks, and beside them."""

from typing import NamedTuple

import numpy as np

from curvecast.grid import Grid, thin_to
from curvecast.prior.statements import Statements

MOST_ANCHORS = 900
"""Of each kind. The fit is cubic in their number."""


class Anchors(NamedTuple):
    """Values that the guide should take at positions (n, ndim), each with a standard deviation."""

    points: np.ndarray
    values: np.ndarray
    errors: np.ndarray


def boundary_anchors(said: Statements, size: float, along_picks: bool) -> Anchors:
    clicks = said.clicks
    parts = [Anchors(clicks.points, np.zeros(len(clicks.points)), clicks.tolerances)]
    for trace in said.traces:
        if along_picks or trace.mark.kind != "picks":
            errors = np.hypot(trace.slack, _rounding(trace.normals, said.voxels))
            parts.append(Anchors(trace.points, np.zeros(len(errors)), errors))
    anchors = joined(*parts)
    kept = thin_to(anchors.points, size / (11 if said.voxels.ndim == 3 else 30), MOST_ANCHORS)
    return Anchors(*(part[kept] for part in anchors))


def outline_anchors(said: Statements, size: float) -> Anchors:
    """The signed distance within the plane, a little to each side of an outline."""
    parts = [Anchors(np.zeros((0, said.voxels.ndim)), np.zeros(0), np.zeros(0))]
    count = sum(len(points) for section in said.sections for _, points, _ in section.curves)
    stride = max(1, round(0.3 * size / said.voxels.step.min()), 2 * count // MOST_ANCHORS)
    for section in said.sections:
        for mark, points, normals in section.curves:
            errors = np.hypot(mark.tolerance + 0.015 * size, _rounding(normals[::stride], said.voxels))
            for side in (-1, 1):
                beside = points[::stride] + side * 0.1 * size * normals[::stride]
                values = section.nearest(beside)[0] * np.where(section.contains(beside), -1.1, 1)
                parts.append(Anchors(beside, values, errors))
    return joined(*parts)


def _rounding(normals: np.ndarray, voxels: Grid) -> np.ndarray:
    """How well a boundary can be seen along its normal, given the voxel's extent that way."""
    return np.linalg.norm(normals * voxels.step, axis=1) / np.sqrt(12)


def wanted_sides(said: Statements, grid: Grid, size: float) -> Anchors:
    """Positions of known side, with the value that the guide is given there if it gets them wrong."""
    seeds, planes = said.seeds, said.plane_sides(grid.coarsened(size / 6, 20_000))
    depths = np.minimum(said.distance_to_pins(seeds.points) / 2, 0.1 * size) + 1e-3 * size
    values = np.r_[seeds.signs * depths, planes.signs * 0.02 * size]
    errors = np.r_[seeds.tolerances, planes.tolerances] + 0.1 * np.abs(values)
    return Anchors(np.vstack([seeds.points, planes.points]), values, errors)


def joined(*parts: Anchors) -> Anchors:
    return Anchors(*map(np.concatenate, zip(*parts, strict=True)))
