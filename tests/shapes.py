"""Small images and marks for the tests."""

import numpy as np
from scipy import ndimage

from curvecast import Image, Mark
from curvecast.placing import place, voxel_grid
from curvecast.prior.conditioned import Prior
from curvecast.prior.guide import fit_guide
from curvecast.prior.statements import Statements
from curvecast.tracing import outlines


def ellipse(shape, centre, half_axes):
    """A mask in any number of axes. Centre and half-axes are in voxels, in array order."""
    indices = np.ogrid[tuple(slice(count) for count in shape)]
    return sum(((i - c) / h) ** 2 for i, c, h in zip(indices, centre, half_axes, strict=True)) < 1


def picture(truth, spacing=1.0, noise=0.3, seed=0):
    return Image.from_array(truth + np.random.default_rng(seed).normal(0, noise, truth.shape), spacing)


def lumpy_volume():
    """An asymmetric body on thick slices, with its outlines on three planes."""
    shape = (18, 56, 60)
    truth = ellipse(shape, (8, 27, 29), (5.5, 14, 18)) | ellipse(shape, (9, 33, 36), (4, 12, 11))
    image = picture(truth, (0.8, 0.8, 2.5))
    return image, truth, three_planes(image, truth, (8, 28, 30))


def comma(seed, is_mirrored=False):
    """One of a family of bent bodies, each beside a neighbour as bright as itself, with a faint gap between."""
    rng = np.random.default_rng(seed)
    centre, sizes = rng.uniform(-2, 2, 3) + 24, rng.uniform(0.9, 1.1, 3)
    z, y, x = ((index - c) / s for index, c, s in zip(np.ogrid[:48, :48, :48], centre, sizes, strict=True))
    radius = np.sqrt((z / 9) ** 2 + (y / 15) ** 2 + ((x + 3 - y**2 / 22 - z / 3) / (6 + y / 6).clip(2)) ** 2)
    truth, neighbour = radius < 1, (radius > 1.2) & (x > 0) & (radius < 2.2)
    values = ndimage.gaussian_filter(1.0 * (truth | neighbour), 0.7) + rng.normal(0, 0.15, truth.shape)
    flip = np.s_[..., :: -1 if is_mirrored else 1]
    return Image.from_array(rng.uniform(1, 1000) * values[flip]), truth[flip]


def turned(image, order, flips):
    """The same physical image, stored with its array axes flipped and then permuted."""
    signs = np.array([-1 if axis in flips else 1 for axis in range(3)])
    origin = image.to_physical((signs < 0) * (np.array(image.values.shape) - 1))
    steps = (image.steps * signs[:, None])[list(order)][::-1]
    spacing = np.linalg.norm(steps, axis=1)
    values = np.flip(image.values, flips).transpose(order)
    return Image(values, tuple(spacing), tuple(origin), tuple((steps.T / spacing).ravel()))


def three_planes(image, truth, voxel):
    return [mark for axis, index in enumerate(voxel) for mark in outlines(image, truth, axis, index)]


def arc(centre, radius, start=0, stop=360, count=48):
    """Points (x, y) on a circle, with angles in degrees."""
    angles = np.radians(np.linspace(start, stop, count, endpoint=stop - start < 360))
    return np.c_[centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles)]


def at_height(points, z):
    return np.c_[points, np.full(len(points), z)]


def mark(kind, points, **more):
    return Mark(kind=kind, points=np.atleast_2d(np.asarray(points, float)), **more)


def dice(first, second):
    return 2 * (first & second).sum() / (first.sum() + second.sum())


def statements(image, marks):
    return Statements(place(image, marks), voxel_grid(image))


def prior_of(image, marks):
    said = statements(image, marks)
    return Prior.around(said, fit_guide(said))


def sketched_prior(image, sketch):
    """A prior that no mark conditions, round the shape that some marks give."""
    return Prior.around(statements(image, []), fit_guide(statements(image, sketch)))


def all_masks(result):
    """Every sample on the image's whole grid."""
    masks = np.zeros((result.samples, *result.image.values.shape), bool)
    masks[(slice(None), *result.box)] = list(result.masks())
    return masks
