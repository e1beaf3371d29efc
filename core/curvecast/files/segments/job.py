"""What every exporter is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from curvecast.errors import InputError
from curvecast.files.segments.names import file_stems
from curvecast.image import Image
from curvecast.masks import MOST_LABEL
from curvecast.segment import Segment

if TYPE_CHECKING:
    from curvecast.files.segments.source import SourceSeries

Files = dict[str, Callable[[Path], None]]
"""For each file's name, the function that writes it atomically."""


@dataclass(frozen=True, eq=False)
class Job:
    image: Image
    segments: Sequence[Segment]
    level: float = 0.1
    title: str = ""

    def __post_init__(self) -> None:
        if not self.segments:
            raise InputError("there is no structure to export")
        if not 0 < self.level < 0.5:
            raise InputError(f"the outer bound's level is a share between 0 and 0.5, not {self.level}")
        labels = [segment.label for segment in self.segments]
        for label in labels:
            if not 1 <= label <= MOST_LABEL:
                raise InputError(f"label values run from 1 to {MOST_LABEL}, but a structure has {label}")
            if labels.count(label) > 1:
                raise InputError(f"two structures have the label value {label}")

    @property
    def bounds(self) -> dict[str, float]:
        return {"inner": 1 - self.level, "outer": self.level}

    @property
    def by_stem(self) -> dict[str, Segment]:
        """The segments by what their files' names start with."""
        return dict(zip(file_stems(segment.name for segment in self.segments), self.segments, strict=True))

    @cached_property
    def source(self) -> "SourceSeries":
        from curvecast.files.segments.source import SourceSeries

        return SourceSeries.of(self.image)

    def labels(self) -> np.ndarray:
        """The medians as one label image, on the image's grid. Where imported ones overlap, the smaller is kept."""
        labels = np.zeros(self.image.values.shape, np.min_scalar_type(max(each.label for each in self.segments)))
        for segment in sorted(self.segments, key=lambda each: -each.size.p50):
            labels[segment.box][segment.histogram > 0.5] = segment.label
        return labels

    @property
    def has_overlap(self) -> bool:
        return bool(np.count_nonzero(self.labels()) < sum((each.histogram > 0.5).sum() for each in self.segments))

    def check_not_empty(self, level: float) -> None:
        if not any((segment.histogram > level).any() for segment in self.segments):
            raise InputError("every structure is empty")
