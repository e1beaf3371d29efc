"""Inputs, small and large, for the timings."""

import argparse
import resource
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import ndimage

from curvecast import Gravity, Image, Mark, read_image, read_mask
from curvecast.experiments import bodies
from curvecast.experiments.phantoms import prostate, smooth_noise
from curvecast.files.cases import case_files
from curvecast.masks import mask_on
from curvecast.tracing import central_outlines


def liver() -> tuple[Image, list[Mark]]:
    """A lumpy body of 1.6 litres in a CT of 512 × 512 × 600 voxels, outlined on three planes."""
    rng, slices, shape = np.random.default_rng(0), 600, (170, 256, 288)
    z, y, x = (index - count / 2 for index, count in zip(np.ogrid[:170, :256, :288], shape, strict=True))
    lumps = ndimage.zoom(smooth_noise(rng, (17, 32, 36), 2.5).astype(np.float32), (10, 8, 8), order=1)
    body = np.sqrt((z / 62) ** 2 + ((y + 0.2 * x) / 92) ** 2 + (x / 118) ** 2) + 0.07 * lumps < 1
    values, mask = np.empty((slices, 512, 512), np.int16), np.zeros((slices, 512, 512), bool)
    mask[slices // 2 - 85 : slices // 2 + 85, 120:376, 60:348] = body
    for plane, held in zip(values, mask, strict=True):
        plane[:] = 15 * rng.standard_normal(plane.shape, np.float32) + 45 * held
    image = Image.from_array(values, (0.75, 0.75, 1))
    return image, central_outlines(image, mask)


def padded(image: Image, times: float = 10) -> Image:
    """The same voxels in the same places, in a volume that many times larger."""
    margins = np.ceil(np.multiply(image.values.shape, (times ** (1 / image.ndim) - 1) / 2)).astype(int)
    origin = tuple(image.to_physical(-margins).tolist())
    return replace(image, values=np.pad(image.values, margins[:, None], "reflect"), origin=origin)


def outlined(folder: Path | None) -> tuple[Image, list[Mark]]:
    """A case folder's image, or the generated prostate, with its label outlined on three planes."""
    if folder is None:
        return (phantom := prostate(seed=5)).image, phantom.marks
    image, body = _labelled(folder)
    return image, central_outlines(image, body)


def _labelled(folder: Path) -> tuple[Image, np.ndarray]:
    scan, label = case_files(folder)
    return (image := read_image(scan)), mask_on(image, read_mask(label))


def salt(folder: Path | None) -> tuple[Image, list[Mark], Gravity]:
    """A section's label, or the generated sheet, as its top and 200 stations."""
    phantom = bodies.salt(seed=5)
    image, body = _labelled(folder) if folder else (phantom.image, phantom.truth)
    return image, bodies.top_of(image, body), bodies.gravity_of(image, body, 200, 0.1, 0)


def options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--case", type=Path, help="a folder with image.* and label.*, for the generated prostate")
    parser.add_argument("--section", type=Path, help="the same for the generated salt")
    parser.add_argument("--only", nargs="+", help="the parts to run")
    return parser.parse_args()


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
