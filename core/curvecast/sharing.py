"""Neighbouring structures' results, with each voxel shared out among them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from curvecast.grid import Box
from curvecast.image import Image
from curvecast.placing import place
from curvecast.segment import Segment, Size
from curvecast.structure import Structure


def shared_out(image: Image, structures: Sequence[Structure]) -> list[Segment]:
    """One for each structure that has a result. No two medians overlap."""
    parts = [(each, each.segment, _approved_in(image, each)) for each in structures if each.segment]
    segments = [_shared(number, parts, image.voxel_size) for number in range(len(parts))]
    # Rounding can leave two medians a voxel in common, and so can approvals that were made apart.
    for first, second in combinations(sorted(range(len(parts)), key=lambda n: not parts[n][0].is_approved), 2):
        segments[second] = _clear_of(segments[first], segments[second], image.voxel_size)
    return segments


def _approved_in(image: Image, structure: Structure) -> np.ndarray:
    """Within its segment's box."""
    assert structure.segment
    box, approved = structure.segment.box, np.broadcast_to(structure.is_approved, structure.segment.histogram.shape)
    planes = {each.plane for each in place(image, [mark for mark in structure.marks if mark.approved])}
    for axis, index in filter(None, planes):
        on_slice = np.arange(box[axis].start, box[axis].stop) == index
        approved = approved | on_slice.reshape(-1, *[1] * (len(box) - 1 - axis))
    return approved


def _shared(number: int, parts: Sequence[tuple[Structure, Segment, np.ndarray]], voxel_size: float) -> Segment:
    structure, segment, approved = parts[number]
    status = "approved" if structure.is_approved else segment.status
    segment = replace(segment, name=structure.name, label=structure.label, colour=structure.colour, status=status)
    rivals = [
        (n, *pair) for n, part in enumerate(parts) if n != number and (pair := _overlap(segment.box, part[1].box))
    ]
    if structure.is_approved or not rivals:
        return segment
    room, wanted = np.ones_like(segment.histogram), segment.histogram.copy()
    for other, here, there in rivals:
        shares, is_firm = parts[other][1].histogram[there], parts[other][2][there]
        room[here] -= shares * is_firm
        # Between equal claims, the earlier structure wins.
        wanted[here] += shares * ~is_firm * (1 + 1e-3 * np.sign(number - other))
    is_crowded = (wanted > room + 1e-6) & (segment.histogram > 0) & ~approved
    histogram = segment.histogram.copy()
    histogram[is_crowded] *= np.maximum(room[is_crowded], 0) / wanted[is_crowded]
    return _reduced(segment, histogram, voxel_size)


def _clear_of(winner: Segment, segment: Segment, voxel_size: float) -> Segment:
    if pair := _overlap(segment.box, winner.box):
        here, shares = pair[0], winner.histogram[pair[1]]
        if (both := (segment.histogram[here] > 0.5) & (shares > 0.5)).any():
            histogram = segment.histogram.copy()
            histogram[here][both] = np.maximum(1 - shares[both], 0)
            return _reduced(segment, histogram, voxel_size)
    return segment


def _reduced(segment: Segment, histogram: np.ndarray, voxel_size: float) -> Segment:
    lost = float((segment.histogram - histogram).sum(dtype=float)) * voxel_size
    return replace(segment, histogram=histogram, size=Size(*(max(0.0, size - lost) for size in segment.size)))


def _overlap(first: Box, second: Box) -> tuple[Box, Box] | None:
    """What two boxes share, as a part of each."""
    ends = [(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(first, second, strict=True)]
    if any(start >= stop for start, stop in ends):
        return None
    here, there = (
        tuple(slice(start - own.start, stop - own.start) for (start, stop), own in zip(ends, box, strict=True))
        for box in (first, second)
    )
    return here, there
