"""The marks that an expert who agrees with a mask would make. Masks are on the image's grid."""

import numpy as np
from skimage.measure import find_contours

from curvecast.errors import InputError
from curvecast.image import Image, ImageLike
from curvecast.marks import Mark


def outlines(image: ImageLike, region: np.ndarray, axis: int | None = None, index: int = 0) -> list[Mark]:
    """The outlines on one slice across an array axis, or of a whole 2D mask. A slice with none is marked as empty.

    `region` has the shape of `image.values`, and holds what is not 0.
    """
    image = Image.of(image)
    region = image.with_values(region).values
    if (axis is None) != (image.ndim == 2):
        raise InputError("a volume needs the axis and the index of a slice, and a 2D image takes neither")
    if axis is not None and not (0 <= axis < region.ndim and 0 <= index < region.shape[axis]):
        raise InputError(f"an image of the shape {region.shape} has no slice {index} across axis {axis}")
    plane = region if axis is None else region.take(index, axis)
    contours = [contour[:-1] - 1 for contour in find_contours(np.pad(plane != 0, 1), 0.5)]
    if axis is not None:
        contours = [np.insert(contour, axis, index, axis=1) for contour in contours]
        if not contours:
            point = image.to_physical(index * np.eye(image.ndim)[axis])
            return [Mark.model_validate({"kind": "empty", "points": point[None], "axis": image.other_order(axis)})]
    return [Mark(kind="outline", points=image.to_physical(contour).tolist()) for contour in contours]


def central_outlines(image: Image, region: np.ndarray) -> list[Mark]:
    """On the three planes through the centre of a volume's region."""
    centre = np.argwhere(region).mean(0).round().astype(int)
    return [mark for axis, index in enumerate(centre) for mark in outlines(image, region, axis, index)]


def spaced_outlines(image: Image, region: np.ndarray, count: int) -> list[Mark]:
    """On evenly spaced slices of a volume's region, from its first to its last, and `empty` on those just beyond."""
    first, last = np.flatnonzero(region.any((1, 2)))[[0, -1]]
    slices = {first - 1, *np.linspace(first, last, count).round().astype(int), last + 1} & set(range(len(region)))
    return [mark for index in sorted(slices) for mark in outlines(image, region, 0, index)]


def extreme_clicks(image: Image, region: np.ndarray) -> list[Mark]:
    """A boundary point at each end of the region along each axis."""
    voxels, clicks = np.argwhere(region), []
    for axis in image.long_axes:
        for end, outward in ((voxels[:, axis].min(), -0.5), (voxels[:, axis].max(), 0.5)):
            last = voxels[voxels[:, axis] == end]
            central = last[np.linalg.norm(last - last.mean(0), axis=1).argmin()]
            clicks.append(image.to_physical(central + outward * np.eye(image.ndim)[axis]))
    return [Mark(kind="boundary", points=(tuple(click),)) for click in clicks]
