"""What every reader of segmentations does: bring a part of another grid onto the image's, and trim it."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from curvecast.errors import InputError
from curvecast.grid import Box
from curvecast.image import Image
from curvecast.masks import onto

TRACE = 1e-3
"""A share that rounding in the geometry can leave beside a structure."""


class Found(NamedTuple):
    box: Box
    shares: np.ndarray
    """Within `box`. It has no voxels if the structure misses the image."""
    label: int
    name: str = ""
    colour: str = ""


def check_dimensions(image: Image, ndim: int) -> None:
    if ndim != image.ndim:
        raise InputError(f"it is {ndim}D, but the image is {image.ndim}D")


def colour_of(rgb: ArrayLike) -> str:
    """From three values of 0 to 255. Empty if they are not that."""
    values = np.rint(np.asarray(rgb, float))
    return f"#{bytes(values.clip(0, 255).astype(np.uint8)).hex()}" if values.shape == (3,) else ""


def rgb_of(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def first_of(box: Box) -> np.ndarray:
    return np.array([part.start for part in box])


def trimmed(values: np.ndarray, first: ArrayLike = 0) -> tuple[Box, np.ndarray]:
    """The tight box round all but 0, and a copy of the values in it. `first` is the index of the first value."""
    box = []
    for axis, start in enumerate(np.broadcast_to(first, values.ndim).tolist()):
        held = np.flatnonzero(values.any(tuple(set(range(values.ndim)) - {axis}))).tolist() or [0, -1]
        values = values[(slice(None),) * axis + (slice(held[0], held[-1] + 1),)]
        box.append(slice(start + held[0], start + held[-1] + 1))
    return tuple(box), values.copy()


def matched(image: Image, values: np.ndarray, steps: np.ndarray, origin: np.ndarray) -> tuple[Box, np.ndarray]:
    """A mask or probabilities on a grid of any axis order, spacing and direction, as a tight box of the image's."""
    other = _turned_like(image, Image.from_steps(np.pad(values, 1), steps, origin - steps.sum(0)))
    corners = image.to_indices(other.to_physical(list(product(*((0, count - 1) for count in other.values.shape)))))
    # The box may reach one voxel past the image, as the padding does. Where the grids agree, nothing is interpolated.
    shape = np.array(image.values.shape)
    low = np.clip(np.floor(corners.min(0) + 0.01), -1, shape - 1).astype(int)
    high = np.clip(np.ceil(corners.max(0) - 0.01), low + 1, shape).astype(int) + 1
    part = replace(image, values=np.broadcast_to(False, high - low), origin=tuple(image.to_physical(low)))
    shares = onto(part, other)[tuple(map(slice, np.maximum(-low, 0), shape - low))]
    return trimmed(shares > 0.5 if values.dtype == bool else shares * (shares > TRACE), np.maximum(low, 0))


def _turned_like(image: Image, other: Image) -> Image:
    """The same voxels in the same places, with the axes in the image's order and sense."""
    matrix = image.steps @ np.linalg.inv(other.steps)
    order = np.abs(matrix).argmax(1)
    if len(set(order)) < image.ndim:
        return other
    signs = np.where(matrix[range(image.ndim), order] < 0, -1, 1)
    values, steps = other.values.transpose(order), other.steps[order]
    origin = other.origin + ((signs < 0) * np.subtract(values.shape, 1)) @ steps
    return Image.from_steps(np.flip(values, tuple(np.flatnonzero(signs < 0))), signs[:, None] * steps, origin)
