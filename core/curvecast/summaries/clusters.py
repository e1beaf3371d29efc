"""Separate answers among the samples, found without being told how many."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.cluster import hierarchy

from curvecast.masks import mask_on
from curvecast.prior.exemplars import misfits_by_side
from curvecast.prior.shape import Shape
from curvecast.summaries.result import Result

MOST_CLUSTERS = 8
FIRST_LOOK, MOST_SAMPLES = 160, 1200
"""The samples in which clusters are sought, and those that are then shared out among them."""
SEPARATION = 5.0
"""Between two clusters, in standard deviations. The halves of one Gaussian are 2.7 apart, and of a flat spread 3.5."""
LEAST_DIFFERENCE = 0.02
"""Between two clusters, as a share of the body."""
FEWEST = 4
COMPONENTS = 6


class Cluster(NamedTuple):
    weight: float
    result: Result
    """Of its own samples alone: histogram image, bounds, size and most likely samples."""
    is_suggested: bool = False
    """Whether it suits the exemplars or the model best."""


def clusters_of(result: Result, check: Callable[[], None] = lambda: None) -> list[Cluster]:
    """The heaviest first. Samples that form no separate groups are one cluster. `check` may raise to cancel."""
    states, grid = np.concatenate(result.states), result.prior.grid
    coarse = grid.coarsened(result.prior.scales.finest / 2, 5000)

    looked = result.spread_over(FIRST_LOOK)

    def covers(numbers: np.ndarray) -> np.ndarray:
        check()
        levels = (grid.resample(result.voxels.level_set(states[n]), coarse).ravel() for n in numbers)
        return np.array([np.clip(0.5 - level / coarse.step.max(), 0, 1) for level in levels])

    first = np.vstack([covers(block) for block in np.array_split(looked, -(-len(looked) // 16))])
    middle = first.mean(0)
    squares, vectors = np.linalg.eigh((first - middle) @ (first - middle).T)
    if len(first) < 2 * FEWEST or squares[-1] <= 0 or not result.varies:
        return [Cluster(1.0, result)]
    axes = (first - middle).T @ (vectors / np.sqrt(np.maximum(squares, 1e-6 * squares[-1])))[:, -COMPONENTS:]
    centres = _separate_centres((first - middle) @ axes / np.sqrt(middle.sum()))
    if len(centres) < 2:
        return [Cluster(1.0, result)]
    numbers = result.spread_over(MOST_SAMPLES)
    scores = np.vstack(
        [(covers(block) - middle) @ axes / np.sqrt(middle.sum()) for block in np.array_split(numbers, 8)]
    )
    homes = np.linalg.norm(scores[:, None] - centres, axis=2).argmin(1)
    clusters = [
        Cluster(float(np.mean(homes == home)), _part(result, numbers[homes == home], check))
        for home in np.unique(homes)
    ]
    misfits = [_misfit(cluster.result) for cluster in clusters]
    clusters = [
        each._replace(is_suggested=bool(misfit == min(misfits) < np.inf))
        for each, misfit in zip(clusters, misfits, strict=True)
    ]
    return sorted(clusters, key=lambda cluster: -cluster.weight)


def _separate_centres(scores: np.ndarray) -> np.ndarray:
    """Those of the most groups of which every two are well apart. Stray samples form no group."""
    tree, best = hierarchy.linkage(scores, "ward"), scores.mean(0, keepdims=True)
    for count in range(2, MOST_CLUSTERS + 1):
        labels = hierarchy.fcluster(tree, count, "maxclust")
        groups = [
            group for label in np.unique(labels) if len(np.unique(group := scores[labels == label], axis=0)) >= FEWEST
        ]
        if len(groups) > len(best) and all(_are_apart(*pair) for pair in combinations(groups, 2)):
            best = np.array([group.mean(0) for group in groups])
    return best


def _are_apart(first: np.ndarray, second: np.ndarray) -> bool:
    between = first.mean(0) - second.mean(0)
    spread = np.sqrt(((first @ between).var() + (second @ between).var()) / 2)
    return bool(between @ between > max(SEPARATION * spread, LEAST_DIFFERENCE))


def _part(result: Result, numbers: np.ndarray, check: Callable[[], None]) -> Result:
    sizes, energies, states = (
        np.concatenate(each)[numbers][None] for each in (result.sector_sizes, result.energies, result.states)
    )
    histogram = np.zeros_like(result.histogram)
    for state in states[0]:
        check()
        histogram += result.voxels.mask(state)
    histogram /= len(numbers)
    kept = (states,) if result.kept else ()
    return replace(
        result,
        samples=len(numbers),
        histogram=histogram,
        sector_sizes=sizes,
        energies=energies,
        states=states,
        kept=kept,
        whole=result,
    )


def _misfit(result: Result) -> float:
    """How unlike the nearest exemplar, or the model's shapes, the median is. Infinite with neither."""
    aids, median = result.posterior.aids, result.median()
    if not median.any() or not (aids.exemplars or aids.model):
        return np.inf
    if not aids.model:
        return float(
            min((median ^ (mask := mask_on(result.image, each))).sum() / mask.sum() for each in aids.exemplars)
        )
    shape = Shape.from_mask(result.voxels.grid, result.histogram > 0.5)
    return min(misfits_by_side(shape, result.image.bearings, aids.model.exemplars, 0.02))
