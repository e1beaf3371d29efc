"""Our whole answer beside other tools' single masks, from the same three outlined planes.

python benchmarks/peers.py FOLDER_OF_CASES [--most 6]

Each peer is given the part of the image round the outlines, as a user would crop it. It needs the extra `benchmark`.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import itk
import numpy as np
import SimpleITK as sitk
from inputs import row
from scipy import ndimage
from skimage.segmentation import random_walker
from timing import run

from curvecast import Case
from curvecast.files.cases import case_folders, read_cases
from curvecast.summaries.metrics import dice
from curvecast.tracing import central_outlines

MARGIN = 10
"""In physical units."""
INSIDE, OUTSIDE = 1, 2


def walker(values: np.ndarray, seeds: np.ndarray, spacing: np.ndarray) -> np.ndarray:
    return random_walker(values, seeds, spacing=spacing) == INSIDE


def watershed(values: np.ndarray, seeds: np.ndarray, spacing: np.ndarray) -> np.ndarray:
    image, markers = sitk.GetImageFromArray(values), sitk.GetImageFromArray(seeds)
    for each in (image, markers):
        each.SetSpacing(spacing[::-1].tolist())
    slopes = sitk.GradientMagnitudeRecursiveGaussian(image, 1.0)
    return sitk.GetArrayFromImage(sitk.MorphologicalWatershedFromMarkers(slopes, markers, False)) == INSIDE


def grow_from_seeds(values: np.ndarray, seeds: np.ndarray, spacing: np.ndarray) -> np.ndarray:
    image, markers = itk.image_from_array((1000 * values).astype(np.int16)), itk.image_from_array(seeds)
    for each in (image, markers):
        each.SetSpacing(spacing[::-1].tolist())
    return itk.array_from_image(itk.fast_grow_cut(image, seed_image=markers)) == INSIDE


PEERS: dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]] = {
    "scikit-image: random walker": walker,
    "SimpleITK: watershed from markers": watershed,
    "ITK: grow from seeds": grow_from_seeds,
}


def score(case: Case) -> dict[str, tuple[float, float]]:
    """Seconds and Dice."""
    spacing, (found,) = case.image.array_spacing, ndimage.find_objects(case.mask.view(np.uint8))
    margins = np.ceil(MARGIN / spacing).astype(int)
    box = tuple(
        slice(max(0, part.start - margin), part.stop + margin) for part, margin in zip(found, margins, strict=True)
    )
    truth, values = case.mask[box], case.image.values[box].astype(np.float32)
    is_seed = ~np.pad(np.ones(np.subtract(truth.shape, 2), bool), 1) & ~truth
    for axis, index in enumerate(np.argwhere(truth).mean(0).round().astype(int)):
        np.moveaxis(is_seed, axis, 0)[index] = True
    seeds, scores = (is_seed * np.where(truth, INSIDE, OUTSIDE)).astype(np.uint8), {}
    result, _, enough, settled = run(case.image, central_outlines(case.image, case.mask))
    scores["curvecast: 200 effective samples"] = enough, np.nan
    scores["curvecast: settled"] = settled, dice(result.median(), case.mask)
    for name, peer in PEERS.items():
        start = time.perf_counter()
        mask = peer((values - values.min()) / np.ptp(values), seeds, spacing)
        scores[name] = time.perf_counter() - start, dice(np.where(is_seed, truth, mask), truth)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--most", type=int, default=6)
    options = parser.parse_args()
    cases = read_cases(case_folders(options.folder)[: options.most])
    # The first round loads the libraries.
    _, *scores = map(score, [cases[0], *cases])
    for name in scores[0]:
        seconds, dices = np.transpose([each[name] for each in scores])
        row(name, float(np.median(seconds)), float(dices.mean()))


if __name__ == "__main__":
    main()
