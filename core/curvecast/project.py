"""An image with its structures, which share its voxels between them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Self

from curvecast.errors import InputError
from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.segment import Segment, free_label
from curvecast.sharing import shared_out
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
    def is_sampled(self) -> bool:
        """Whether no structure is waiting for a result."""
        return all(each.is_finished for each in self.structures)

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
        return Structure.numbered(free_label({each.label for each in self.structures}))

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
        return shared_out(self.image, self.structures)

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
