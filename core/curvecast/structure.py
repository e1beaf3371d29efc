"""One named thing in an image: all that was said about it, and its result."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from curvecast.aids import Aids
from curvecast.errors import InputError, MarkError
from curvecast.image import Image, extremes
from curvecast.marks import Mark
from curvecast.masks import MOST_LABEL
from curvecast.segment import Segment, colour_for
from curvecast.settings import Settings
from curvecast.units import is_seismic

if TYPE_CHECKING:
    from curvecast.summaries.result import Result

LONGEST_NAME = 200


def check_varied(image: Image, evidence: str, aids: Aids) -> None:
    """Refuse an image that shows nothing, where no one is watching and it is meant to be the evidence."""
    if evidence == "none" or is_seismic(image, aids.gravity) or aids.exemplars or aids.energy:
        return
    if not (found := extremes(image)) or found[0] == found[1]:
        raise InputError(
            "every voxel of the image has the same value; with the evidence 'none', the marks alone decide"
        )


@dataclass(frozen=True, eq=False)
class Structure:
    """One named thing in an image: what was said about it, and its result."""

    name: str = "Structure 1"
    label: int = 1
    """Its value in a label image."""
    colour: str = colour_for(0)
    marks: tuple[Mark, ...] = ()
    settings: Settings = field(default_factory=Settings)
    aids: Aids = field(default_factory=Aids)
    segment: Segment | None = None
    """The result of just these marks, settings and aids, if they have been sampled."""
    is_approved: bool = False
    """An approved structure is never sampled again."""

    def __post_init__(self) -> None:
        if not 1 <= self.label <= MOST_LABEL:
            raise InputError(f"a label value is from 1 to {MOST_LABEL:,}, not {self.label}")
        if not self.name.strip() or len(self.name) > LONGEST_NAME:
            raise InputError(f"a structure's name has from 1 to {LONGEST_NAME} characters")
        if not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise InputError(f"a colour is written as #rrggbb, not {self.colour}")
        if self.is_approved and not self.segment:
            raise InputError(f"{self.name} has no result to approve")

    @classmethod
    def numbered(cls, label: int) -> Self:
        """An empty one, whose name and colour follow from its label value."""
        return cls(f"Structure {label}", label, colour_for(label - 1))

    @classmethod
    def starting_from(cls, segment: Segment, image: Image) -> Self:
        """With another tool's segment of the image as its guide."""
        box = tuple(slice(max(0, part.start - 2), part.stop + 2) for part in segment.box)
        origin = tuple(image.to_physical([part.start for part in box]).tolist())
        guide = Image(segment.on_grid(image.values.shape, 0.5)[box].copy(), image.spacing, origin, image.direction)
        return cls(segment.name[:LONGEST_NAME], segment.label, segment.colour, aids=Aids(guide=guide))

    @property
    def has_input(self) -> bool:
        return bool(self.marks) or self.aids.give_a_start

    @property
    def is_finished(self) -> bool:
        """Whether sampling has nothing to add."""
        return self.is_approved or not self.has_input or bool(self.segment and self.segment.status != "settling")

    @property
    def inputs(self) -> tuple[tuple[Mark, ...], Settings, Aids]:
        """All that its result depends on, apart from the image."""
        return self.marks, self.settings, self.aids

    def sample(self, image: Image, threads: int | None = None) -> Result:
        """Afresh, so its seed decides the samples. Raises `InputError`."""
        from curvecast.sampling import sample

        try:
            return sample(image, self.marks, settings=self.settings, aids=self.aids, threads=threads)
        except MarkError as error:
            raise MarkError(f"{self.name}: {error}", error.marks) from None

    def with_result(self, result: Result) -> Self:
        histogram = result.in_box(result.histogram).astype(np.float32, copy=False)
        is_drawing = self.settings.samples and (result.whole or result).progress < 1
        status = "settling" if is_drawing else "stopped before settling" if result.is_cut_short else result.status
        return replace(
            self, segment=Segment(self.name, self.label, self.colour, result.box, histogram, result.size, status)
        )
