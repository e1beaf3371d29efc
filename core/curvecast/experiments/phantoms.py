"""Generated images with their true regions and some marks: the demos."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import ndimage

from curvecast.aids import Aids
from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.settings import Settings
from curvecast.tracing import central_outlines


@dataclass(frozen=True)
class Phantom:
    image: Image
    truth: np.ndarray
    marks: list[Mark]
    settings: Settings = field(default_factory=Settings)
    aids: Aids = field(default_factory=Aids)

    def choices(self, **changes: Any) -> dict[str, Any]:
        """The keywords for `sample`."""
        return {"settings": self.settings, "aids": self.aids} | changes


def sketched_circle(centre: complex, radius: float) -> Mark:
    points = centre + radius * np.exp(2j * np.pi * np.arange(48) / 48)
    return Mark(kind="sketch", points=np.c_[points.real, points.imag].tolist())


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], width: float | np.ndarray) -> np.ndarray:
    noise = ndimage.gaussian_filter(rng.normal(size=shape), width, mode="wrap")
    return noise / noise.std()


def prostate(seed: int = 0) -> Phantom:
    """A gland between bladder and rectum, as on a T2 scan with thick slices, outlined on three planes."""
    rng, spacing, shape = np.random.default_rng(seed), np.array([3.0, 0.6, 0.6]), (28, 180, 180)
    z, y, x = ((np.arange(n) - n / 2) * step for n, step in zip(shape, spacing, strict=True))
    z, y, x = np.meshgrid(z, y, x, indexing="ij", sparse=True)

    def texture(width: float) -> np.ndarray:
        return smooth_noise(rng, shape, width / spacing)

    def radius(centre: tuple[float, ...], half_axes: tuple[float, ...]) -> np.ndarray:
        return np.sqrt(sum(((a - c) / h) ** 2 for a, c, h in zip((z, y, x), centre, half_axes, strict=True)))

    rectum, bladder = radius((0, 31, 0), (200, 12, 13)) + 0.06 * texture(5), radius((38, -17, 0), (20, 27, 31))
    gland = radius((-4, 0, 0), (22, 18, 23)) * (1 - 0.006 * (z + 4) - 0.003 * y) + 0.045 * texture(6)
    truth = (gland < 1) & (rectum > 1.1) & (bladder > 1)
    values = 330 + 55 * texture(3) + 35 * texture(1)
    for side in (-1, 1):
        values[radius((-8, 2, side * 42), (60, 38, 13)) + 0.05 * texture(4) < 1] *= 0.35
    values[bladder < 1.15], values[rectum < 1.1] = 140, 130
    values[bladder < 1], values[rectum < 0.7] = 620, 40
    capsule = ndimage.binary_dilation(truth, np.ones((1, 3, 3)), 2) & (texture(7) > -0.5)
    values[capsule] *= 0.55
    inner = radius((0, -4, 0), (19, 14, 17)) + 0.05 * texture(3) < 1
    values[truth] = np.where(inner, 270 + 50 * texture(1.5), 420 + 35 * texture(1.5))[truth]
    values = ndimage.gaussian_filter(values, (0.45, 0.9, 0.9)) * (1 + 0.004 * y) + rng.normal(0, 16, shape)

    image = Image.from_array(values.astype(np.float32), spacing[::-1])
    return Phantom(image, truth, central_outlines(image, truth))


def noisy(seed: int = 0) -> Phantom:
    """A shape of contrast 1 in noise of 10, which is -20 dB, with a circle sketched somewhere inside it."""
    rng = np.random.default_rng(seed)
    offsets = (np.arange(256) - 127.5) + 1j * (np.arange(256) - 127.5)[:, None]
    angle = np.angle(offsets)
    truth = np.abs(offsets) < 72 + 13 * np.sin(3 * angle + 0.5) + 7 * np.cos(2 * angle)
    marks = [sketched_circle(120 + 120j, 40)]
    image = Image.from_array((truth + rng.normal(0, 10, truth.shape)).astype(np.float32))
    return Phantom(image, truth, marks, Settings(evidence="chan-vese", mean_outside=0, mean_inside=1, noise=10))
