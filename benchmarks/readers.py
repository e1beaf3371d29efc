"""How the 10 to 90% band compares with the spread among several readers of the same volumes.

    python benchmarks/readers.py cases/prostate-readers

Each case folder holds `image.*` and `label_1.*`, `label_2.*` and so on. Each reader in turn outlines three planes.
"""

import argparse
from pathlib import Path

import numpy as np

from curvecast import read_image, read_mask, sample
from curvecast.files.cases import case_files, case_folders
from curvecast.masks import mask_on
from curvecast.summaries.metrics import share_bracketed
from curvecast.tracing import central_outlines

FIGURES = (
    "Our band, over the gland's volume",
    "The band between the readers' union and intersection, likewise",
    "Share of the marking reader's boundary in our band",
    "Share of the other readers' boundaries in our band",
    "Share of the other readers' volumes in our interval",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    rows: list[list[float]] = []
    for folder in case_folders(parser.parse_args().folder):
        image = read_image(case_files(folder)[0])
        masks = [mask_on(image, read_mask(path)) for path in sorted(folder.glob("label_*"))]
        spread = (np.any(masks, axis=0) & ~np.all(masks, axis=0)).sum()
        for own in masks:
            result, others = sample(image, central_outlines(image, own)), [mask for mask in masks if mask is not own]
            inner, outer = result.bound(0.9), result.bound(0.1)
            volumes = np.array([mask.sum() for mask in others]) * image.voxel_size
            shares = (
                share_bracketed(own, inner, outer),
                float(np.mean([share_bracketed(mask, inner, outer) for mask in others])),
            )
            held = float(np.mean((result.size.p10 <= volumes) & (volumes <= result.size.p90)))
            rows.append([(outer & ~inner).sum() / own.sum(), spread / own.sum(), *shares, held])
    for words, figure in zip(FIGURES, np.mean(rows, axis=0), strict=True):
        print(f"| {words} | {figure:.0%} |")


if __name__ == "__main__":
    main()
