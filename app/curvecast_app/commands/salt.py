"""The geologist's options and files: gravity, horizons, wells, and a blank section to put them on."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

import curvecast
from curvecast.errors import InputError
from curvecast.summaries.wording import station_words
from curvecast_app.commands.options import asking, pairs

if TYPE_CHECKING:
    from curvecast import Gravity, Image, Mark

GravityFile = Annotated[Path | None, Option("--gravity", help="A table of gravity stations along the section.")]
Contrast = Annotated[
    float | None, Option("--density-contrast", help="In kg/m³ at depth 0. It is negative for light salt.")
]
ContrastError = Annotated[float | None, Option(help="The contrast's standard deviation. Default: exact.")]
DeepContrast = Annotated[float | None, Option(help="What the contrast fades to with depth. Default: 0.")]
ContrastDecay = Annotated[float | None, Option(help="The rate of that fading, per km. Default: constant.")]
Strike = Annotated[float | None, Option(help="The body's length across the section, in m. Default: infinite.")]
Kernel = Annotated[str | None, Option(help="vertical, the default, or the paper's vector.")]
Regional = Annotated[str | None, Option(help="What is integrated out: trend, the default, offset or none.")]
Velocity = Annotated[float | None, Option(help="The average velocity of a time section, in m/s.")]
Horizons = Annotated[list[Path] | None, Option("--horizon", help="A horizon to take as marks; repeat for more.")]
Wells = Annotated[Path | None, Option("--wells", help="Wells' picks to take as marks.")]
Tolerance = Annotated[float | None, Option(help="Of those picks, as one standard deviation. Default: exact.")]
TableOptions = Annotated[
    list[str] | None, Option(metavar="KEY=VALUE", help="A column or a unit that the file leaves open; repeat for more.")
]


def read_gravity(image: Image, table: Path | None, options: list[str] | None, **physics: Any) -> Gravity | None:
    physics = {name: value for name, value in physics.items() if value is not None}
    if not table:
        if given := set(physics) - {"velocity"}:
            raise InputError(f"the {min(given).replace('_', ' ')} belongs to --gravity")
        return None
    if "contrast" not in physics:
        raise InputError(f"{table}: gravity needs --density-contrast, in kg/m³ and negative for light salt")
    with asking("--gravity-option {}="):
        stations = curvecast.read_gravity(table, image, **pairs(options))
    gravity = curvecast.Gravity(stations, **physics)
    gravity.metres_per_unit(image)
    typer.echo(f"Gravity: {station_words(stations)}.")
    return gravity


def read_picks(
    image: Image,
    horizons: list[Path] | None,
    horizon_options: list[str] | None,
    wells: Path | None,
    well_options: list[str] | None,
    tolerance: float | None,
    velocity: float | None,
) -> list[Mark]:
    marks = []
    with asking("--horizon-option {}="):
        for path in horizons or ():
            marks += curvecast.read_horizon(path, image, tolerance, **pairs(horizon_options))
    with asking("--well-option {}="):
        if wells:
            marks += curvecast.read_wells(wells, image, tolerance, **({"velocity": velocity} | pairs(well_options)))
    return marks


def section(
    out: Annotated[Path, typer.Argument(help="The image to write, such as line.nrrd.")],
    end: Annotated[float, Option(help="The distance at its right edge, in m.")],
    depth: Annotated[float, Option(help="Of its floor, in m.")],
    start: Annotated[float, Option(help="The distance at its left edge.")] = 0.0,
    top: Annotated[float, Option(help="The depth of its upper edge; negative above the datum.")] = 0.0,
    cell: Annotated[float | None, Option(help="A cell's size. Default: 600 × 250 cells.")] = None,
) -> None:
    """Write a blank depth section, for gravity where there is no seismic."""
    from curvecast.files.images import write_image

    if out.exists() or not out.name.lower().endswith((".nrrd", ".mha", ".nii", ".nii.gz")):
        raise InputError(f"{out}: give a new name that ends in .nrrd, .mha or .nii.gz")
    write_image(curvecast.blank_section(start, end, depth, top, cell), out)
