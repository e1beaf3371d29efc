"""Generated salt bodies on sections, with their gravity."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import ndimage

from curvecast.aids import Aids
from curvecast.attraction import Attraction
from curvecast.experiments.phantoms import Phantom, sketched_circle, smooth_noise
from curvecast.gravity import Gravity
from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.placing import voxel_grid
from curvecast.sections import blank_section
from curvecast.stations import Stations

PAPER: dict[str, Any] = {"kernel": "vector", "strike": 2000, "regional": "none"}
"""The physics of the paper's examples."""
PAPER_STATIONS = 512


def gravity_of(image: Image, body: np.ndarray, count: int, noise: float, seed: int, **physics: Any) -> Gravity:
    """Noisy readings of a body with a contrast of -250 kg/m³, at stations spread evenly over its section."""
    x, rng = image.origin[0] + np.linspace(0, image.size[0] - 1, count) * image.spacing[0], np.random.default_rng(seed)
    blank = Gravity(Stations(x, 0, gx=0), -250, **physics)
    gz, *gx = rng.normal(Attraction.on(image, blank).of(body, voxel_grid(image)), noise).reshape(-1, count)
    return Gravity(Stations(x, gz, noise, gx=gx[0] if gx else None), -250, **physics)


def top_of(image: Image, body: np.ndarray, kind: str = "stroke", every: int = 1) -> list[Mark]:
    """The top of one body, with a point inside it."""
    columns = np.flatnonzero(body.any(0))
    columns = np.unique([*columns[::every], columns[-1]])
    inside = np.unravel_index(ndimage.distance_transform_edt(body).argmax(), body.shape)
    top = image.to_physical(np.c_[body.argmax(0)[columns] - 0.5, columns])
    return [
        Mark.model_validate({"kind": k, "points": p}) for k, p in ((kind, top), ("inside", image.to_physical([inside])))
    ]


def circle(seed: int = 0) -> Phantom:
    """The paper's first body, and a sketch that is off in place and size."""
    image, plane = _square()
    body = np.abs(plane - (2560 + 2000j)) < 900
    aids = Aids(gravity=gravity_of(image, body, PAPER_STATIONS, 0.05, seed, **PAPER))
    return Phantom(image, body, [sketched_circle(2200 + 2600j, 600)], aids=aids)


def two_bodies(seed: int = 0) -> Phantom:
    """The paper's second example: a body with a pointed keel beside a plump one. Each has a round sketch."""
    image, plane = _square()
    left, right = plane - (1500 + 1350j), plane - (3750 + 1700j)
    keel = 1 + 1.1 * np.exp(-((np.angle(left * np.exp(-1.25j)) / 0.3) ** 2))
    body = (np.hypot(left.real / 850, left.imag / 560) < keel) | (
        np.abs(right) < 650 + 110 * np.cos(3 * np.angle(right) + 1)
    )
    aids = Aids(gravity=gravity_of(image, body, PAPER_STATIONS, 0.05, seed, **PAPER))
    return Phantom(image, body, [sketched_circle(1500 + 1550j, 760), sketched_circle(3750 + 1700j, 620)], aids=aids)


def salt(seed: int = 0) -> Phantom:
    """A sheet with a keel, on a depth section that shows its top well and its base only under the thin wings.

    The top is picked, and the gravity has a regional trend.
    """
    rng, image = np.random.default_rng(seed), blank_section(0, 20_000, 6_000, cell=25)
    x, z = np.moveaxis(image.to_physical(np.moveaxis(np.indices(image.values.shape), 0, -1)), -1, 0)

    def bump(middle: float, width: float) -> np.ndarray:
        return np.exp(-(((x - middle) / width) ** 2))

    taper = np.sqrt(np.maximum(1 - ((x - 10_000) / 6_500) ** 2, 0))
    top = (
        2_300
        - taper * (850 + 60 * smooth_noise(rng, x.shape[1:], 14))
        + 480 * bump(11_800, 900)
        - 200 * bump(8_000, 1_300)
    )
    base = 2_300 + taper * 520 + 1_350 * bump(8_800, 1_700) + 0.03 * (x - 10_000) * taper
    body = (z > top) & (z < base) & (taper > 0)

    age = z + 650 * bump(9_500, 5_500) * np.exp(-(((z - 2_000) / 1_800) ** 2)) + 25 * smooth_noise(rng, x.shape, 45)
    layers = np.interp(age, np.arange(0, 8_000, 20), rng.normal(size=400)) * (1 + 0.25 * smooth_noise(rng, x.shape, 12))
    light = 1 - 0.92 * np.tanh(body.cumsum(0) * 25 / 1_300) ** 2
    echoes = 0.3 * layers * ~body * np.sqrt(light) + 3 * np.gradient(body.astype(float), axis=0) * light**2
    values = -ndimage.gaussian_filter(echoes + rng.normal(0, 0.2, x.shape), (1.5, 1), order=(2, 0))

    image = replace(image, values=values.astype(np.float32))
    stations = gravity_of(image, body, 120, 0.1, seed).stations
    tilted = Stations(stations.x, stations.gz + 4 + 1.5e-4 * stations.x, stations.error)
    return Phantom(
        image, body, top_of(image, body, "picks", 40), aids=Aids(gravity=Gravity(tilted, -250, contrast_error=15))
    )


def _square() -> tuple[Image, np.ndarray]:
    """A blank section of 256 × 256 cells, and each cell as x + iz."""
    centres = (np.arange(256) + 0.5) * 20
    return blank_section(0, 5120, 5120, cell=20), centres + 1j * centres[:, None]
