"""How a result differs from a reference."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from curvecast.image import Image, ImageLike
from curvecast.masks import as_probability, mask_on, select
from curvecast.summaries.result import Result


class Comparison(NamedTuple):
    """Sizes and distances are in physical units. The distances are None if either region has no boundary."""

    dice: float
    symmetric_difference: float
    """The volume or area that one of the two holds and the other does not."""
    l2: float
    """The squared distance between the histogram image and the reference, per voxel of the reference."""
    mean_distance: float | None
    distance_95: float | None
    hausdorff_distance: float | None
    surprise: float | None
    """The wrong voxels over those that the probabilities predict: 1 is calibrated. None for a plain mask."""


def compare(result: "Result | ImageLike", reference: ImageLike) -> Comparison:
    """`result` may be a histogram image or a mask of 0 and 1. An array lies on the grid of the other.

    The reference is brought onto the result's grid. What it has beyond that counts as missed, but not in the distances.
    """
    if isinstance(result, Result):
        result = result.image.with_values(result.probability())
    result = Image.of(result, None if isinstance(reference, np.ndarray) else (reference := Image.of(reference)))
    reference = Image.of(reference, result)
    probability, truth, beyond = as_probability(result).values, mask_on(result, reference), _beyond(result, reference)
    median = probability > 0.5
    made, expected = errors_made_and_expected(probability, truth)
    surfaces = [_faces(mask) * result.array_spacing for mask in (median, truth)]
    distances: list[float | None] = [None] * 3
    if all(len(surface) for surface in surfaces):
        gaps = np.concatenate([KDTree(to).query(start)[0] for start, to in (surfaces, surfaces[::-1])])
        distances = [float(gaps.mean()), float(np.percentile(gaps, 95)), float(gaps.max())]
    return Comparison(
        dice(median, truth, beyond),
        float((made + beyond) * result.voxel_size),
        l2(probability, truth, beyond),
        distances[0],
        distances[1],
        distances[2],
        made / expected if expected else None,
    )


def dice(mask: np.ndarray, truth: np.ndarray, beyond: float = 0.0) -> float:
    """`beyond` more voxels of the truth lie off the grid."""
    return float(2 * (mask & truth).sum() / (mask.sum() + truth.sum() + beyond))


def l2(probability: np.ndarray, truth: np.ndarray, beyond: float = 0.0) -> float:
    return float((((probability - truth) ** 2).sum(dtype=float) + beyond) / (truth.sum() + beyond))


def errors_made_and_expected(probability: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The voxels that the median gets wrong, and the number that the probabilities themselves predict."""
    return float(((probability > 0.5) != truth).sum()), float(np.minimum(probability, 1 - probability).sum(dtype=float))


def share_bracketed(mask: np.ndarray, inner: np.ndarray, outer: np.ndarray) -> float:
    """Of the faces on a mask's boundary, those with no voxel on the wrong side of a bound."""
    wrong, faces = (mask & ~outer) | (~mask & inner), _faces(mask)
    return float(1 - (wrong[tuple(np.floor(faces).astype(int).T)] | wrong[tuple(np.ceil(faces).astype(int).T)]).mean())


def _beyond(image: Image, reference: Image) -> float:
    """The size of the reference's body outside the image, in the image's voxels."""
    indices = image.to_indices(reference.to_physical(np.argwhere(select(reference).values)))
    return np.count_nonzero(~image.holds(indices)) * reference.voxel_size / image.voxel_size


def _faces(mask: np.ndarray) -> np.ndarray:
    """The middles of the faces between inside and outside, as continuous indices. The image's border is no boundary."""
    boxes = ndimage.find_objects(mask.view(np.uint8)) or [(slice(0, 1),) * mask.ndim]
    low = np.array([max(part.start - 1, 0) for part in boxes[0]])
    inside = mask[tuple(slice(first, part.stop + 1) for first, part in zip(low, boxes[0], strict=True))]
    return low + np.vstack(
        [np.argwhere(np.diff(inside, axis=axis)) + np.eye(mask.ndim)[axis] / 2 for axis in range(mask.ndim)]
    )
