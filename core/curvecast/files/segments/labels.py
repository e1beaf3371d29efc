"""Label images and probability maps, in the formats of any other image."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy import ndimage

from curvecast.errors import InputError
from curvecast.files.images import write_image
from curvecast.files.segments.job import Files, Job
from curvecast.files.segments.matching import TRACE, Found, check_dimensions, first_of, matched, trimmed
from curvecast.image import Image
from curvecast.lazy import check_holdable
from curvecast.masks import MOST_LABEL, as_labels, as_probability
from curvecast.segment import Segment


def found_in(other: Image, image: Image) -> Iterator[Found]:
    check_dimensions(image, other.ndim)
    values = np.asarray(other.values)
    whole, values = trimmed(np.nan_to_num(values) if values.dtype.kind == "f" else values)
    if not values.size:
        return
    if (labels := as_labels(values)) is None:
        shares = _as_shares(other, values)
        yield Found(*matched(image, shares, other.steps, other.to_physical(first_of(whole))), 1, "Probability")
        return
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        if box:
            origin = other.to_physical(first_of(whole) + first_of(box))
            yield Found(*matched(image, labels[box] == label, other.steps, origin), label)


def _as_shares(other: Image, values: np.ndarray) -> np.ndarray:
    # Unlike a scan in bytes, a probability map is sure of most voxels, on both sides.
    sure, held = np.count_nonzero(values == 255), np.count_nonzero(values)
    is_in_bytes = values.dtype == np.uint8 and sure > held / 20 and held - sure < other.values.size / 2
    if not is_in_bytes and (values.min() < -TRACE or values.max() > 1 + TRACE):
        raise InputError(
            f"not a segmentation: its values run from {values.min():g} to {values.max():g}, and are neither "
            f"probabilities nor regions with labels from 1 to {MOST_LABEL}"
        )
    return as_probability(replace(other, values=np.pad(values, 1))).values[(slice(1, -1),) * values.ndim]


def files(job: Job, suffix: str) -> Files:
    check_holdable(job.image.size)

    def write(segment: Segment | None, level: float | None, path: Path) -> None:
        values = segment.on_grid(job.image.values.shape, level) if segment else job.labels()
        write_image(replace(job.image, values=values), path)

    return {f"labels{suffix}": partial(write, None, None)} | {
        f"{stem}_{name}{suffix}": partial(write, segment, level)
        for stem, segment in job.by_stem.items()
        for name, level in {"probability": None, **job.bounds}.items()
    }


nifti_files = partial(files, suffix=".nii.gz")
nrrd_files = partial(files, suffix=".nrrd")
