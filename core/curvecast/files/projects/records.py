"""The content of project.json, at format version 1."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, NonNegativeInt, PositiveInt

from curvecast.aids import MOST_EXEMPLARS
from curvecast.files.sources import Source
from curvecast.marks import Mark
from curvecast.project import MOST_STRUCTURES, Progress
from curvecast.settings import Settings
from curvecast.survey import Domain

VERSION = 1

Lengths = tuple[Annotated[float, Field(ge=-1e30, le=1e30)], ...]
"""Small enough that their products are finite."""


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ArrayRecord(Record):
    """`member` of the archive holds its bytes in C order, packed with zlib."""

    member: str
    shape: Annotated[tuple[PositiveInt, ...], Field(min_length=1, max_length=3)]
    dtype: Annotated[str, Field(pattern=r"^(\|b1|[<>|][iu][1248]|[<>]f[248])$")]


class ImageRecord(Record):
    values: ArrayRecord
    spacing: Lengths
    origin: Lengths
    direction: Lengths
    domain: Domain | None = None
    inverted: bool = False


class SurveyRecord(Record):
    """What an image that the project holds knows of its traces. The arrays are (*traces, 2)."""

    world: ArrayRecord | None = None
    lines: ArrayRecord | None = None
    has_distances: bool = True


class SegmentRecord(Record):
    corner: tuple[NonNegativeInt, ...]
    histogram: ArrayRecord
    size: tuple[FiniteFloat, FiniteFloat, FiniteFloat]
    status: str


class GravityRecord(Record):
    stations: dict[Literal["x", "gz", "error", "elevation", "offset", "gx"], list[FiniteFloat]]
    physics: dict[str, Any]


class AidsRecord(Record):
    model: str | None = None
    """The member that holds it, as a model's file would."""
    guide: ImageRecord | None = None
    probability: ImageRecord | None = None
    histograms: ArrayRecord | None = None
    exemplars: Annotated[list[ImageRecord], Field(max_length=MOST_EXEMPLARS)] = []
    exemplar_weights: list[FiniteFloat] = []
    gravity: GravityRecord | None = None


class StructureRecord(Record):
    name: str
    label: int
    colour: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
    approved: bool
    settings: Settings
    aids: AidsRecord
    result: SegmentRecord | None = None
    marks: list[Mark]


class ProjectRecord(Record):
    version: Literal[1]
    progress: Progress
    doubt: FiniteFloat | None = None
    """These two follow from the structures. They are here so that a list of cases need not open them."""
    image: Source | ImageRecord
    """A source's path is relative to the project's folder."""
    survey: SurveyRecord | None = None
    geometry: Annotated[tuple[tuple[FiniteFloat, ...], ...], Field(min_length=4, max_length=4)]
    digest: str
    """Of the image's values."""
    structures: Annotated[list[StructureRecord], Field(min_length=1, max_length=MOST_STRUCTURES)]
