"""The top and the base of the body on each trace of a section or a cube."""

from typing import NamedTuple

import numpy as np

from curvecast.summaries.result import Result

SAMPLES = {2: 300, 3: 100}
"""By the number of axes."""
PERCENTS = (10, 50, 90)
RAREST = 0.1
"""A trace on which fewer of the samples have the body gets no horizons."""


class Horizons(NamedTuple):
    """Over the traces that have the body. The percentiles are (traces, 3), over the samples that have it there.

    They are of the image's vertical coordinate, so P10 is shallow and P90 deep. The top is the highest boundary and the
    base the lowest, and the thickness leaves out any gap between them.
    """

    traces: np.ndarray
    """(traces, ndim - 1) array indices."""
    share: np.ndarray
    """Of the samples that have the body on the trace."""
    runs_off: np.ndarray
    """And of those whose body reaches the image's floor there, so that its base is not seen."""
    top: np.ndarray
    base: np.ndarray
    thickness: np.ndarray


def horizons_of(result: Result) -> Horizons:
    """The image's first array axis runs down the traces."""
    image, states, rows = result.image, np.concatenate(result.states), result.box[0]
    held, ends = result.in_box(result.histogram).max(0) > 0, []
    for state in states[result.spread_over(SAMPLES[image.ndim])]:
        mask = result.in_box(result.voxels.mask(state))
        ends.append([rows.start + mask.argmax(0)[held], rows.stop - mask[::-1].argmax(0)[held], mask.sum(0)[held]])
    tops, bases, counts = np.moveaxis(np.array(ends, np.float32), 1, 0)
    share = (counts > 0).mean(0)
    kept, step = share >= RAREST, image.array_spacing[0]

    def percentiles(values: np.ndarray) -> np.ndarray:
        ordered = np.sort(np.where(counts > 0, values, np.inf)[:, kept], axis=0)
        ranks = np.outer(PERCENTS, (counts > 0).sum(0)[kept]) // 100
        return np.take_along_axis(ordered, ranks, 0).T

    def vertical(faces: np.ndarray) -> np.ndarray:
        return image.to_physical((faces[..., None] - 0.5) * np.eye(image.ndim)[0])[..., -1]

    return Horizons(
        np.argwhere(held)[kept] + [part.start for part in result.box[1:]],
        share[kept],
        ((counts > 0) & (bases == len(image.values))).mean(0)[kept],
        vertical(percentiles(tops)),
        vertical(percentiles(bases)),
        step * percentiles(counts),
    )
