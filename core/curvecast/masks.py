"""Masks and probability maps from elsewhere, read onto an image's grid."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy import ndimage

from curvecast.errors import InputError
from curvecast.image import Image


def select(labels: Image, values: Collection[int] = ()) -> Image:
    """The mask of some label values or, by default, of all but 0. A probability map gives its median."""
    mask = np.isin(labels.values, list(values)) if values else labels.values > 0.5
    if not mask.any():
        raise InputError(f"no voxel has the label {' or '.join(map(str, values))}" if values else "the mask is empty")
    return replace(labels, values=mask)


def is_label_image(image: Image) -> bool:
    """Whether it holds whole numbers above 1, as no probability map does."""
    return bool(image.values.max() > 1 and (image.values % 1 == 0).all())


def as_probability(image: Image) -> Image:
    """Values from 0 to 1. Bytes that reach 255 are scaled down, and what is not a number becomes 0."""
    values = np.nan_to_num(image.values.astype(np.float32))
    if image.values.dtype == np.uint8 and values.max() == 255:
        values /= 255
    if values.min() < -1e-3 or values.max() > 1 + 1e-3:
        raise InputError(f"probabilities lie from 0 to 1, but the values run from {values.min():g} to {values.max():g}")
    return replace(image, values=values.clip(0, 1))


def onto(image: Image, other: Image) -> np.ndarray:
    """The other's values at the image's voxels, interpolated linearly, and 0 beyond its edges."""
    if other.ndim != image.ndim:
        raise InputError(f"it is {other.ndim}D, but the image is {image.ndim}D")
    matrix, offset = image.steps @ np.linalg.inv(other.steps), other.to_indices(image.origin)
    shape = image.values.shape
    drift = np.abs(offset) + shape @ np.abs(matrix - np.eye(image.ndim))
    if other.values.shape == shape and drift.max() < 0.01:
        return other.values
    # Only the part of the image that the other's body can reach is interpolated: it is often a small one.
    values, held = np.zeros(shape, np.float32), np.argwhere(other.values > 0)
    if len(held):
        ends = np.c_[held.min(0) - 1, held.max(0) + 1]
        corners = image.to_indices(other.to_physical(np.stack(np.meshgrid(*ends), -1).reshape(-1, image.ndim)))
        low, high = (np.clip(end, 0, shape).astype(int) for end in (corners.min(0), corners.max(0) + 1))
        if (high > low).all():
            values[tuple(map(slice, low, high))] = ndimage.affine_transform(
                other.values.astype(np.float32),
                matrix.T,
                offset + low @ matrix,
                high - low,
                order=1,
                mode="grid-constant",
            )
    return values


def mask_on(image: Image, labels: Image) -> np.ndarray:
    """`select(labels)` on the image's grid. Raises `InputError` if none of it lies there."""
    mask = onto(image, select(labels)) > 0.5
    if not mask.any():
        raise InputError("none of its region lies within the image; the two are matched in physical space")
    return mask


def count_pieces(mask: np.ndarray) -> int:
    """Voxels that touch, even at a corner, are one piece."""
    return int(ndimage.label(mask, np.ones((3,) * mask.ndim))[1])
