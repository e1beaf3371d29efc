"""Generated stand-ins for the images of the paper and the thesis."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from curvecast.aids import Aids
from curvecast.experiments.phantoms import Phantom, sketched_circle, smooth_noise
from curvecast.image import Image
from curvecast.settings import Settings


def two_circles(
    weights: tuple[float, float] = (1, 1), start: int = 0, radii: tuple[float, float] = (10, 10)
) -> Phantom:
    """No image at all: a Parzen prior over two circles, and a sketch on one of them."""
    image, centres = Image.from_array(np.zeros((48, 80), np.float32)), (22 + 24j, 58 + 24j)
    circles = [replace(image, values=np.abs(_plane(48, 80) - c) < r) for c, r in zip(centres, radii, strict=True)]
    aids = Aids(exemplars=circles, exemplar_weights=weights)
    return Phantom(
        image, circles[start].values, [sketched_circle(centres[start], radii[start])], Settings(evidence="none"), aids
    )


def prostate_and_rectum(seed: int = 0) -> Phantom:
    """Two dark organs with bright fat between, which the pixels' intensity cannot tell apart. The truth is the upper.

    The likelihood is weak, so that either organ, and the two together, are all about as likely.
    """
    plane = _plane(112, 80)
    prostate, rectum = _oval(plane - (40 + 34j), 21, 19), _oval(plane - (40 + 78j), 18, 17)
    clean = np.where(prostate, -1, np.where(rectum, -1.15, 0.75 * _oval(plane - (40 + 57j), 30, 5)))
    image = Image.from_array(np.random.default_rng(seed).normal(clean, 0.4).astype(np.float32))
    settings = Settings(evidence="chan-vese", mean_outside=0, mean_inside=-1, noise=5, explore=True)
    return Phantom(image, prostate, [sketched_circle(40 + 56j, 22)], settings)


def thalami(seed: int = 0) -> Phantom:
    """An axial slice, with no marks: two bodies beside the dark ventricle, which fade into the white matter."""
    rng, plane = np.random.default_rng(seed), _plane(96, 128) - (64 + 48j)
    folded = np.abs(plane.real) + 1j * plane.imag
    truth = _oval((folded - 19) * np.exp(0.3j), 13, 26)
    values = np.where(truth, 0.78, 0.84 + 0.06 * smooth_noise(rng, plane.shape, 5))
    values[(folded.real < 9 - 0.12 * folded.imag) & ~truth & (np.abs(plane.imag) < 36)] = 0.3
    values = ndimage.gaussian_filter(values, 1) + rng.normal(0, 0.08, plane.shape)
    return Phantom(Image.from_array(values.astype(np.float32)), truth, [])


def thalamus_volume(seed: int = 0) -> Phantom:
    """One lumpy, slanting body of low contrast, in voxels of a millimetre. It has no marks."""
    rng, shape = np.random.default_rng(seed), (44, 60, 48)
    z, y, x = (index - count / 2 for index, count in zip(np.ogrid[:44, :60, :48], shape, strict=True))
    truth = (
        np.sqrt((z / 14) ** 2 + (y / 19) ** 2 + ((x - 0.3 * y) / 11) ** 2) + 0.09 * smooth_noise(rng, shape, 2.5) < 1
    )
    values = ndimage.gaussian_filter(np.where(truth, 0.78, 0.85) + 0.03 * smooth_noise(rng, shape, 3), 0.8)
    return Phantom(Image.from_array((values + rng.normal(0, 0.08, shape)).astype(np.float32)), truth, [])


def _plane(height: int, width: int) -> np.ndarray:
    """Each pixel as x + iy."""
    return np.arange(width) + 1j * np.arange(height)[:, None]


def _oval(plane: np.ndarray, across: float, down: float) -> np.ndarray:
    return np.hypot(plane.real / across, plane.imag / down) < 1
