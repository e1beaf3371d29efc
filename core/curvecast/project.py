"""An image with its structures, which share its voxels between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

from curvecast.errors import InputError
from curvecast.grid import Box
from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.placing import place
from curvecast.segment import Segment, Size, colour_for
from curvecast.structure import Structure

if TYPE_CHECKING:
    from curvecast.files.sources import Source

MOST_STRUCTURES = 200

Progress = Literal["new", "started", "approved"]


@dataclass(frozen=True, eq=False)
class Project:
    """`source` is where the image was read from. Without one, a project's file holds the image itself."""

    image: Image
    structures: tuple[Structure, ...] = (Structure(),)
    source: "Source | None" = None

    def __post_init__(self) -> None:
        if not 1 <= len(self.structures) <= MOST_STRUCTURES:
            raise InputError(f"a project has from 1 to {MOST_STRUCTURES} structures")
        labels = [each.label for each in self.structures]
        if twice := [label for label in labels if labels.count(label) > 1]:
            raise InputError(f"two structures have the label value {twice[0]}")

    @property
    def progress(self) -> Progress:
        begun = [each for each in self.structures if each.has_input or each.is_approved]
        return "new" if not begun else "approved" if all(each.is_approved for each in begun) else "started"

    @property
    def doubt(self) -> float | None:
        """The most that any sampled structure has, of those that are not approved."""
        return max(
            (each.segment.doubt * (not each.is_approved) for each in self.structures if each.segment), default=None
        )

    def with_structure(self, number: int, structure: Structure) -> Self:
        return replace(self, structures=(*self.structures[:number], structure, *self.structures[number + 1 :]))

    def fresh_structure(self) -> Structure:
        """An empty one, with a name, a label and a colour of its own."""
        labels = {each.label for each in self.structures}
        label = next(label for label in range(1, MOST_STRUCTURES + 2) if label not in labels)
        return Structure(f"Structure {label}", label, colour_for(label - 1))

    def sampled(self, threads: int | None = None) -> Self:
        """With a result for every structure that has marks or a start. Raises `InputError`."""
        structures = (
            each if each.is_finished else each.with_result(each.sample(self.image, threads)) for each in self.structures
        )
        return replace(self, structures=tuple(structures))

    def without_results(self) -> Self:
        """But for the approved ones."""
        kept = (each if each.is_approved else replace(each, segment=None) for each in self.structures)
        return replace(self, structures=tuple(kept))

    def segments(self) -> list[Segment]:
        """The results as they are shown and exported: no two medians overlap.

        Approved structures and slices keep their shares. Where the others' shares come to more than is left of a voxel,
        they are scaled down together, and their sizes lose as much.
        """
        parts = [(each, each.segment, self._approved_in(each)) for each in self.structures if each.segment]
        segments = [_shared(number, parts, self.image.voxel_size) for number in range(len(parts))]
        # Rounding can leave two medians a voxel in common, and so can approvals that were made apart.
        for first, second in combinations(sorted(range(len(parts)), key=lambda n: not parts[n][0].is_approved), 2):
            segments[second] = _clear_of(segments[first], segments[second], self.image.voxel_size)
        return segments

    def segment_of(self, number: int) -> Segment | None:
        label = self.structures[number].label
        return next((segment for segment in self.segments() if segment.label == label), None)

    def approved(self, number: int) -> Self:
        """With a structure fixed as it is shown."""
        structure = replace(self.structures[number], segment=self.segment_of(number), is_approved=True)
        return self.with_structure(number, structure)

    def approving_marks(self, number: int, axis: int, index: int) -> list[Mark]:
        """Marks that fix a structure's median, as it is shown, on one slice across an array axis."""
        from curvecast.tracing import outlines

        if not (segment := self.segment_of(number)):
            raise InputError(f"{self.structures[number].name} has no result to approve")
        marks = outlines(self.image, segment.on_grid(self.image.values.shape, 0.5), axis, index)
        return [mark.model_copy(update={"approved": True}) for mark in marks]

    def _approved_in(self, structure: Structure) -> np.ndarray:
        """Within its segment's box."""
        assert structure.segment
        box, approved = structure.segment.box, np.broadcast_to(structure.is_approved, structure.segment.histogram.shape)
        planes = {each.plane for each in place(self.image, [mark for mark in structure.marks if mark.approved])}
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
