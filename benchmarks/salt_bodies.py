"""Generated salt sheets and diapirs, as case folders with blank depth sections.

python benchmarks/salt_bodies.py cases/salt-models --count 16 --seed 0
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import ndimage

from curvecast import Image
from curvecast.experiments.phantoms import smooth_noise
from curvecast.files.images import write_image

SHAPE, CELL = (200, 600), 40.0
DEPTH, X = (np.indices(SHAPE) + 0.5) * CELL


def wiggle(rng: np.random.Generator, length: float) -> np.ndarray:
    """Along the section, with a standard deviation of about 1 and some roughness."""
    return np.sum([share * smooth_noise(rng, (4000,), share * length / CELL)[: SHAPE[1]] for share in (1, 0.25)], 0)


def sheet(rng: np.random.Generator) -> np.ndarray:
    """A tongue with minibasins on its top, a ramped base, and perhaps a keel. It may run off the section."""
    across = (X[0] - rng.uniform(8_000, 16_000)) / rng.uniform(4_000, 11_000)
    taper = np.maximum(1 - across**2, 0) ** rng.uniform(0.3, 0.8)
    middle = rng.uniform(2_000, 3_500) + rng.normal(0, 500) * across
    top = middle - taper * (rng.uniform(200, 900) + 200 * wiggle(rng, 700))
    base = middle + taper * (rng.uniform(400, 1_500) + 280 * wiggle(rng, 1_200))
    for _ in range(rng.integers(3)):
        top += rng.uniform(300, 1_000) * np.exp(-(((across - rng.uniform(-0.7, 0.7)) / rng.uniform(0.06, 0.15)) ** 2))
    keel = np.exp(-(((across - rng.uniform(-0.5, 0.5)) / rng.uniform(0.08, 0.25)) ** 2))
    return (
        (np.maximum(top, 300) < DEPTH)
        & (base + (rng.random() < 0.5) * rng.uniform(800, 2_500) * keel > DEPTH)
        & (taper > 0)
    )


def diapir(rng: np.random.Generator) -> np.ndarray:
    """A bulb on a leaning stem, which pinches off or goes down through the section's floor."""
    width, height, centre = rng.uniform(1_200, 3_500), rng.uniform(600, 1_600), rng.uniform(8_000, 16_000)
    middle = height + rng.uniform(400, 1_800)
    lumps = smooth_noise(rng, SHAPE, 14)
    bulb = np.hypot((X - centre) / width, (DEPTH - middle - rng.normal(0, 0.12) * (X - centre)) / height) + 0.1 * lumps
    down = (DEPTH - middle) / rng.uniform(2_500, 9_000)
    half = width * rng.uniform(0.15, 0.55) * np.sqrt(np.maximum(1 - down, 0)) * (1 + 0.15 * lumps)
    stem = (np.abs(X - centre - width * (rng.uniform(-0.25, 0.25) + rng.normal(0, 0.3) * down)) < half) & (down > 0)
    return ndimage.gaussian_filter(((bulb < 1) | stem).astype(float), 5) > 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=16)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    image = replace(Image.from_array(np.zeros(SHAPE, np.uint8), CELL), origin=(CELL / 2, CELL / 2))
    for number, rng in enumerate(np.random.default_rng(options.seed).spawn(options.count)):
        make = (sheet, diapir)[number % 2]
        (folder := options.folder / f"{make.__name__}-{number:02}").mkdir(parents=True, exist_ok=True)
        write_image(image, folder / "image.nrrd")
        write_image(replace(image, values=make(rng)), folder / "label.nrrd")


if __name__ == "__main__":
    main()
