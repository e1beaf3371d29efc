"""A finished case, and its shape brought into line with the others'."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from curvecast.errors import InputError
from curvecast.evidence.histograms import Histograms, intensity_range, standardised, usual_strip_width
from curvecast.image import Image, ImageLike
from curvecast.marks import Mark
from curvecast.masks import mask_on
from curvecast.placing import voxel_grid
from curvecast.prior.exemplars import MISFIT, Frame, exemplar_of, misfits_by_side
from curvecast.prior.shape import Shape
from curvecast.tracing import central_outlines, extreme_clicks

MOST_CASES = 200
FEWEST_ACROSS = 3
"""Voxels of the label along each axis."""


@dataclass(frozen=True, eq=False)
class Case:
    """An image, and the expert's mask on the same grid."""

    image: Image
    mask: np.ndarray
    intensities: tuple[float, float]
    """The range of the whole image, of which `image` is a part."""

    @classmethod
    def of(cls, image: ImageLike, labels: ImageLike) -> Self:
        """Only the surroundings of the labelled body are kept, so that many cases fit in memory."""
        image = Image.of(image)
        mask = mask_on(image, Image.of(labels, image))
        held = np.argwhere(mask)
        extents = np.ptp(held, axis=0) + 1
        if extents[image.long_axes].min() < FEWEST_ACROSS or mask.all():
            raise InputError(f"to learn from, a label must be {FEWEST_ACROSS} voxels across and have a boundary")
        margin = np.ceil(0.75 * (extents * image.array_spacing).max() / image.array_spacing).astype(int)
        low = np.maximum(held.min(0) - margin, 0)
        box = tuple(map(slice, low, held.max(0) + margin + 1))
        return cls(
            replace(image, values=image.values[box].copy(), origin=tuple(image.to_physical(low))),
            mask[box].copy(),
            intensity_range(image.values),
        )

    @cached_property
    def shape(self) -> Shape:
        voxels = voxel_grid(self.image)
        return Shape.from_mask(voxels, self.mask.reshape(voxels.shape))

    @cached_property
    def rehearsals(self) -> list[list[Mark]]:
        """The marks of a quick expert and, in a volume, those of a careful one."""
        clicks = extreme_clicks(self.image, self.mask)
        return [clicks, central_outlines(self.image, self.mask)] if self.shape.grid.ndim == 3 else [clicks]

    @cached_property
    def histograms(self) -> Histograms:
        voxels, size = voxel_grid(self.image), self.shape.size
        voxel = voxels.nearest(self.shape.grid.positions())
        depth = np.abs(self.shape.distance.ravel()) + 1e-9
        bins = standardised(self.image.values.reshape(voxels.shape)[voxel], self.intensities)
        distance = np.where(self.mask.reshape(voxels.shape)[voxel], -depth, depth)
        return Histograms.of(bins, distance, 1.0, size, usual_strip_width(size, voxels))

    def frame(self, is_mirrored: bool) -> Frame:
        return Frame.of(self.shape, self.image.bearings, is_mirrored)


def exemplars_by_side(cases: Sequence[Case]) -> list[dict[bool, Shape]]:
    """For each case, its exemplar by whether it is mirrored: the side that is like the others, or both if either is."""
    chosen, misfits = [{False: exemplar_of(cases[0].shape, cases[0].frame(False))}], []
    for case in cases[1:]:
        earlier = [exemplar for sides in chosen[:6] for exemplar in sides.values()]
        pair = misfits_by_side(case.shape, case.image.bearings, earlier, MISFIT)
        is_mirrored = bool(pair[1] < pair[0])
        chosen.append({is_mirrored: exemplar_of(case.shape, case.frame(is_mirrored))})
        misfits.append(max(pair) / min(pair))
    if not misfits or np.median(misfits) > 1.5:
        return chosen
    return [{side: exemplar_of(case.shape, case.frame(side)) for side in (False, True)} for case in cases]
