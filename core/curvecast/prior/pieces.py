"""Which marks belong to the same piece of the body. It is one piece unless the marks show otherwise."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from skimage.measure import points_in_poly

from curvecast.grid import thin_to
from curvecast.placing import Placed
from curvecast.prior.statements import Statements

MOST_PARTS = 60
"""With more outlines than this, they give the shape by themselves."""


def split_pieces(said: Statements) -> list[Statements]:
    cores = _outline_groups(said) if said.of_kind("outline") else _seed_groups(said)
    if len(cores) < 2:
        return [said]
    trees = [KDTree(np.vstack([mark.points for mark in core])) for core in cores]
    loose = [*said.of_kind("stroke", "picks"), *_single_points(said.of_kind("boundary"))]
    homes = [np.argmin([tree.query(mark.points)[0].mean() for tree in trees]) for mark in loose]
    shared = said.of_kind("outside", "empty")
    return [
        Statements([*core, *(mark for mark, home in zip(loose, homes, strict=True) if home == n), *shared], said.voxels)
        for n, core in enumerate(cores)
    ]


def _outline_groups(said: Statements) -> list[list[Placed]]:
    """Outlines that cross or lie over each other, if some plane holds two that are not so linked."""
    outlines = said.of_kind("outline")
    if len(outlines) > MOST_PARTS or all(len(section.marks) == 1 for section in said.sections):
        return []
    links = np.zeros((len(outlines),) * 2, bool)
    for (i, first), (j, second) in combinations(enumerate(outlines), 2):
        links[i, j] = _reaches_into(first, second, said) or _reaches_into(second, first, said)
    groups = _groups(outlines, links)
    planes = [{mark.plane for mark in group} for group in groups]
    return groups if any(first & second for first, second in combinations(planes, 2)) else []


def _reaches_into(mark: Placed, other: Placed, said: Statements) -> bool:
    points = mark.points
    if other.plane is not None and mark.across != other.across:
        # The middles of the chords that the other's plane cuts from this outline.
        axis = other.plane.axis
        above = points[:, axis] > other.plane.slice * said.voxels.step[axis]
        cuts = points[above != np.roll(above, 1)]
        cuts = cuts[np.argsort(cuts[:, next(a for a in mark.across if a != axis)])]
        points = (cuts[::2] + cuts[1::2]) / 2
    return bool(points_in_poly(points[:, other.across], other.points[:, other.across]).any())


def _seed_groups(said: Statements) -> list[list[Placed]]:
    """Inside points that can see each other without crossing a marked boundary."""
    seeds = _single_points(said.of_kind("inside"))
    if len(seeds) < 2 or not said.traces:
        return []
    step = said.voxels.step.min()
    seeds = [seeds[n] for n in thin_to(np.vstack([seed.points for seed in seeds]), step, MOST_PARTS)]
    links = np.zeros((len(seeds),) * 2, bool)
    for (i, first), (j, second) in combinations(enumerate(seeds), 2):
        count = int(2 * np.linalg.norm(first.points - second.points) / step) + 2
        links[i, j] = said.distance_to_pins(np.linspace(first.points[0], second.points[0], count)).min() > step / 2
    return _groups(seeds, links)


def _single_points(marks: list[Placed]) -> list[Placed]:
    return [replace(mark, points=point[None]) for mark in marks for point in mark.points]


def _groups(marks: list[Placed], links: np.ndarray) -> list[list[Placed]]:
    count, labels = connected_components(links, directed=False)
    return [[marks[n] for n in np.flatnonzero(labels == label)] for label in range(count)]
