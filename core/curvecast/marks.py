"""What the expert says about the boundary, in the image's physical space."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, field_validator, model_validator

from curvecast.errors import validating

Kind = Literal["outline", "stroke", "picks", "boundary", "inside", "outside", "empty", "sketch"]
Point = Annotated[tuple[FiniteFloat, ...], Field(min_length=2, max_length=3)]

FEWEST_POINTS = {"outline": 3, "sketch": 3, "stroke": 2}
MOST_POINTS = 100_000


class Mark(BaseModel):
    """One mark. `points` are (x, y, z) or (x, y) in physical units.

    `tolerance` is one standard deviation in the same units; without it the mark is exact. `axis` belongs to `empty`:
    the index axis, in SimpleITK's order, across which its plane lies. An `approved` outline or empty plane overrules
    the other curves on its plane.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind
    points: Annotated[tuple[Point, ...], Field(max_length=MOST_POINTS)]
    tolerance: Annotated[FiniteFloat, Field(ge=0)] | None = None
    axis: Literal[0, 1, 2] | None = None
    approved: bool | None = None

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            kind: Kind,
            points: ArrayLike,
            tolerance: float | None = None,
            axis: int | None = None,
            approved: bool | None = None,
        ) -> None: ...

    else:

        def __init__(self, /, **fields: Any) -> None:
            with validating():
                super().__init__(**fields)

    @field_validator("kind", mode="before")
    @classmethod
    def _ignore_case(cls, kind: Any) -> Any:
        return kind.strip().lower() if isinstance(kind, str) else kind

    @field_validator("points", mode="before")
    @classmethod
    def _accept_arrays(cls, points: Any) -> Any:
        return points.tolist() if isinstance(points, np.ndarray) else points

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        fewest = FEWEST_POINTS.get(self.kind, 1)
        if len(set(self.points)) < fewest:
            raise ValueError(f"'{self.kind}' needs at least {fewest} distinct point{'s' * (fewest > 1)}")
        if len({len(point) for point in self.points}) > 1:
            raise ValueError("its points mix two and three coordinates")
        if self.kind == "empty" and self.axis is None:
            raise ValueError("'empty' needs an 'axis'")
        if self.approved and (self.tolerance or self.kind not in ("outline", "empty")):
            raise ValueError("only an exact 'outline' or 'empty' can be approved")
        return self
