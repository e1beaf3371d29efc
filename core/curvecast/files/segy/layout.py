"""What a user may say about a SEG-Y file whose headers are wrong or silent."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from curvecast.errors import validating
from curvecast.files.tables.headings import METRES
from curvecast.survey import Domain

Byte = Annotated[int, Field(ge=1, le=237)]
Step = Annotated[float, Field(ge=1e-6, le=1e6)]


class SegyLayout(BaseModel):
    """Whatever is None comes from the file. Bytes count from 1 in the trace header, and start a 4-byte integer."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    inline_byte: Byte | None = Field(
        None, title="Inline byte", description="Where the trace header holds the inline number. Usually 189."
    )
    crossline_byte: Byte | None = Field(
        None, title="Crossline byte", description="Where the trace header holds the crossline number. Usually 193."
    )
    x_byte: Byte | None = Field(
        None, title="X byte", description="Where the trace header holds the easting. Usually 181 or 73."
    )
    y_byte: Byte | None = Field(
        None, title="Y byte", description="Where the trace header holds the northing. Usually 185 or 77."
    )
    scalar: Annotated[int, Field(ge=-(10**9), le=10**9)] | None = Field(
        None, title="Coordinate scalar", description="-100 divides the coordinates by 100, and 10 multiplies by 10."
    )
    sample_interval: Step | None = Field(
        None, title="Sample interval", description="In milliseconds, or for depth in the length unit."
    )
    first_sample: Annotated[float, Field(ge=-1e9, le=1e9)] | None = Field(
        None, title="First sample", description="Where every trace starts: milliseconds, or depth in the length unit."
    )
    domain: Domain | None = Field(None, title="Domain", description="Whether the traces run in two-way time or depth.")
    length_unit: Literal["m", "ft"] | None = Field(
        None, title="Length unit", description="Of the coordinates, the trace spacing and depth. Feet become metres."
    )
    trace_spacing: Step | None = Field(
        None, title="Trace spacing", description="In the length unit. It replaces the spacing from the coordinates."
    )

    @classmethod
    def of(cls, **overrides: Any) -> Self:
        """Raises `InputError`."""
        with validating():
            return cls(**overrides)

    @property
    def metres(self) -> float:
        """In one length unit."""
        return METRES[self.length_unit or "m"]

    def filled(self, **found: Any) -> Self:
        """With what was found in place of what was not given."""
        return self.model_copy(update={name: value for name, value in found.items() if getattr(self, name) is None})
