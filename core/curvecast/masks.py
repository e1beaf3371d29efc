"""Masks and probability maps from elsewhere, read onto an image's grid."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy import ndimage

from curvecast.errors import InputError
from curvecast.image import Image
from curvecast.lazy import AT_ONCE

MOST_LABEL = 65_535
FEW_LABELS = 16
"""Up to this many values are taken for labels, however they are scattered."""


def select(labels: Image, values: Collection[int] = ()) -> Image:
    """The mask of some label values or, by default, of all but 0. A probability map gives its median."""
    is_in_bytes = labels.values.dtype == np.uint8 and labels.values.max() == 255 and not is_label_image(labels)
    mask = np.isin(labels.values, list(values)) if values else labels.values > (127.5 if is_in_bytes else 0.5)
    if not mask.any():
        raise InputError(f"no voxel has the label {' or '.join(map(str, values))}" if values else "the mask is empty")
    return replace(labels, values=mask)


def is_label_image(image: Image) -> bool:
    """Whether it holds regions with labels above 1, as no probability map does."""
    return bool(image.values.max() > 1) and as_labels(np.nan_to_num(image.values)) is not None


def as_labels(values: np.ndarray) -> np.ndarray | None:
    """None unless they are whole numbers that form regions, as the grey levels of a scan do not."""
    if values.min() < 0 or values.max() > MOST_LABEL:
        return None
    if values.dtype.kind == "f" and any(np.abs(part - np.rint(part)).max() > 1e-3 for part in values):
        return None
    labels = (np.rint(values) if values.dtype.kind == "f" else values).astype(np.uint16)
    rows = np.moveaxis(labels, int(np.argmax(labels.shape)), -1)[:: 1 + labels.size // AT_ONCE]
    counts = np.bincount(rows.ravel())
    repeats = np.bincount(rows[..., 1:][rows[..., 1:] == rows[..., :-1]], minlength=len(counts))
    held = np.flatnonzero(counts)
    return labels if len(held) <= FEW_LABELS or np.median(repeats[held] / counts[held]) > 0.3 else None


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
