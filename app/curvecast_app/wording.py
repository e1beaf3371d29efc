"""Places and messages in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from curvecast.image import to_world
from curvecast.slicing import Slicing, slicings_of
from curvecast.units import is_seismic, units_of

if TYPE_CHECKING:
    from curvecast import Gravity, Image, Result


def position_words(image: Image, indices: np.ndarray, gravity: Gravity | None) -> str:
    point, units = image.to_physical(indices), units_of(image, gravity)
    if not is_seismic(image, gravity):
        return f"{', '.join(f'{value:.1f}' for value in point)} {units.z}".strip()
    words, world = f"{point[0]:,.0f} {units.across}, {point[-1]:,.0f} {units.z}".strip(), to_world(image, point)
    return words if world is None else f"{words} · E {world[0]:.0f}, N {world[1]:.0f}"


def slice_words(image: Image, slicing: Slicing, index: int) -> str:
    """Slices count from 1, but those of a seismic cube have their own numbers."""
    survey, across = image.survey, slicing.across
    if survey and across == 0:
        return f"{slicing.name} {image.origin[2] + index * image.spacing[2]:g}"
    if survey and survey.lines is not None and across:
        return f"{slicing.name} {survey.lines.take(index, across - 1)[0, across - 1]}"
    return f"{slicing.name} {index + 1}"


def place_words(image: Image, axis: int | None, indices: np.ndarray) -> str:
    """The slice across an array axis that a point is on or, in a 2D image, its coordinates."""
    if len(image.long_axes) < 3:
        return "at " + ", ".join(f"{value:.0f}" for value in image.to_physical(indices))
    slicing = next(each for each in slicings_of(image) if each.across == axis)
    return slice_words(image, slicing, round(indices[slicing.across or 0])).lower()


def side_words(result: Result, point: tuple[float, ...]) -> str:
    """The one or two patient directions in which a point of a volume lies from the body's middle."""
    middle = result.image.to_physical([(part.start + part.stop - 1) / 2 for part in result.box])
    offsets = (point - middle).tolist()
    second, first = sorted(map(abs, offsets))[1:]
    pairs = ("right", "left"), ("anterior", "posterior"), ("inferior", "superior")
    words = [
        pair[offset > 0] for pair, offset in zip(pairs, offsets, strict=True) if abs(offset) >= max(second, first / 2)
    ]
    return " ".join(words)


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}."
