"""What a user may say about a table of gravity, a horizon or wells, where the file itself does not."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat

from curvecast.errors import validating
from curvecast.files.tables.headings import unit_named

NO_COLUMN = "none"

Spelled = BeforeValidator(lambda unit: unit_named(unit) or unit if isinstance(unit, str) else unit)
Positive = Annotated[FiniteFloat, Field(ge=1e-6, le=1e9)]


def _option(title: str, description: str) -> Any:
    return Field(None, title=title, description=description)


def _column(title: str, content: str) -> Any:
    return _option(f"{title} column", f"The column of {content}: its heading, its number from 1, or '{NO_COLUMN}'.")


class TableOptions(BaseModel):
    """Every option may be given as a string, and overrides what the file says."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    x: str | None = _column("Distance or easting", "distances along the section, eastings or longitudes")
    y: str | None = _column("Northing", "northings or latitudes")
    length_unit: Annotated[Literal["m", "km", "ft", "mi", "degrees"], Spelled] | None = _option(
        "Length unit", "The unit of the distances or map coordinates."
    )
    corridor: Positive | None = _option("Corridor", "Points farther from the line than this many metres are left out.")
    decimal: Literal["point", "comma"] | None = _option("Decimal mark", "With 'point', 1,234 is above a thousand.")

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        """Raises `InputError`."""
        with validating("the option "):
            return cls.model_validate(options)


class GravityOptions(TableOptions):
    gz: str | None = _column("Anomaly", "the downward anomaly")
    error: str | None = _column("Error", "the anomaly's standard deviation")
    elevation: str | None = _column("Elevation", "heights above depth 0")
    gx: str | None = _column("Horizontal anomaly", "the anomaly along the section")
    gravity_unit: Annotated[Literal["mGal", "um/s2", "uGal", "nm/s2", "Gal", "m/s2"], Spelled] | None = _option(
        "Gravity unit", "The unit of the anomaly. A gravity unit, gu, is 1 um/s2."
    )
    positions: Path | None = _option("Positions file", "The stations' positions, for a table of anomalies alone.")
    elevations: Path | None = _option("Elevations file", "A table of distance and height, to interpolate.")
    elevations_unit: Annotated[Literal["m", "km", "ft", "mi"], Spelled] | None = _option(
        "Elevations' length unit", "The unit of the distances in the elevations file."
    )


class PickOptions(TableOptions):
    z: str | None = _column("Depth or time", "depths or two-way times")
    z_unit: Annotated[Literal["m", "km", "ft", "ms", "s"], Spelled] | None = _option(
        "Vertical unit", "The unit of the depths or two-way times."
    )
    z_direction: Literal["down", "up"] | None = _option("Vertical direction", "The way in which the values grow.")
    horizon: str | None = _option("Horizon", "Which to read, of several that the file names.")


class HorizonOptions(PickOptions):
    coordinates: Literal["map", "lines"] | None = _option(
        "Coordinates", "Whether points are placed by easting and northing, or by inline and crossline number."
    )
    planes: Annotated[int, Field(ge=1, le=100)] = Field(
        5, title="Planes", description="In a cube, the most inlines to mark, and the most crosslines."
    )


class WellOptions(PickOptions):
    velocity: Annotated[FiniteFloat, Field(ge=300, le=10_000)] | None = _option(
        "Velocity", "The average velocity in m/s, which puts depths on a time section."
    )
    datum: Literal["image", "wellhead"] | None = _option(
        "Datum", "Whether depths are from the image's depth 0, or from each well's elevation."
    )
