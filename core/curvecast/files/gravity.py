"""A table of gravity anomalies, as stations along a section."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from curvecast.errors import InputError, UnclearError, naming
from curvecast.files.access import PathLike
from curvecast.files.tables.columns import Columns, between, fitting_unit, overlap
from curvecast.files.tables.finding import table_of
from curvecast.files.tables.headings import METRES, MILLIGALS
from curvecast.files.tables.locations import (
    Locations,
    extent_of,
    extents,
    locate,
    name_plain_columns,
    onto_image,
    survey_of,
)
from curvecast.files.tables.options import GravityOptions
from curvecast.files.tables.table import Table
from curvecast.files.tables.text import Limits, read_lines
from curvecast.image import Image
from curvecast.seismic.projection import onto_own_line
from curvecast.stations import FEWEST_STATIONS, Stations

LIMITS = Limits(megabytes=100, lines=1_000_000)
CORRIDOR = 0.1
"""By default, as a share of the section's length."""
LARGEST_ANOMALY, EARTH_GRAVITY = 1_000.0, 980_000.0
"""In mGal."""


def read_gravity(path: PathLike, image: Image, **options: Any) -> Stations:
    """Stations in the section's physical space. `options` are those of `GravityOptions`. Raises `InputError`."""
    with naming(path):
        given = GravityOptions.of(options)
        if image.ndim != 2:
            raise InputError("gravity needs a section, and this image is 3D")
        if not survey_of(image).has_distances:
            raise InputError("gravity needs distances, and the spacing of the section's traces is not known")
        columns = Columns(_read_table(Path(path), given), given)
        name_plain_columns(columns, "anomaly")
        column = columns.need("gz", "the gravity anomaly", "anomaly", "gravity", or_else=["z"])
        scale = _scale(columns, column)
        gz = columns.table.numbers(column) * scale
        rows = np.isfinite(gz)
        _check_anomaly(gz[rows], columns.table.title(column))
        locations = _listed(given, rows, image, columns) if given.positions else _located(columns, rows, image)
        values = {"gz": gz[rows], **_further_values(columns, rows, scale)}
        near, places = _along(locations, image, given.corridor)
        values = {name: value[near] for name, value in (values | places).items()}
        if given.elevations:
            values["elevation"] = _elevations(given.elevations, values["x"], given)
        return Stations(**values)


def _read_table(path: Path, options: GravityOptions) -> Table:
    """ASEG-GDF2 keeps the headings in a file of their own."""
    lines = read_lines(path, LIMITS)
    definitions = [other for suffix in (".dfn", ".DFN") if (other := path.with_suffix(suffix)).is_file()]
    if not definitions or path.suffix.lower() != ".dat":
        return table_of(lines, options.decimal)
    names = []
    with naming(definitions[0]):
        for line in read_lines(definitions[0], LIMITS):
            if not re.search("RT=(COMM|PROJ)", line):
                for name, details in re.findall(r";\s*(?!RT:)(\w+)\s*:([^;]*)", line):
                    unit = re.search(r"UNITS?\s*=\s*([^,:]+)", details)
                    names.append(f"{name} ({unit[1].strip()})" if unit else name)
                    for null in re.findall(r"NULL\s*=\s*([^,:\s]+)", details):
                        lines = [_without(null, len(names) - 1, row) for row in lines]
    return table_of(["" if line.startswith("COMM") else line for line in lines], options.decimal, names)


def _without(null: str, column: int, row: str) -> str:
    if null not in row or (cells := row.split())[column : column + 1] != [null]:
        return row
    return ("\t" if "\t" in row else " ").join([*cells[:column], "nan", *cells[column + 1 :]])


def _scale(columns: Columns, column: int) -> float:
    """Without a unit an anomaly is in mGal, unless something else in the file hints at another."""
    table = columns.table
    if unit := columns.unit(column, "gravity_unit", MILLIGALS):
        return MILLIGALS[unit]
    hints = set(table.units)
    for other in set(columns.having("gravity")) & set(table.numeric):
        values = table.numbers(other)
        hints |= {unit for unit, scale in MILLIGALS.items() if np.isclose(values * scale, EARTH_GRAVITY, 0.01).any()}
    if others := [unit for unit in MILLIGALS if unit in hints and unit != "mGal"]:
        cause = f"{table.title(column)} has no unit, and the rest of the file suggests {others[0]} rather than mGal"
        raise UnclearError(cause, "gravity_unit", MILLIGALS)
    return 1.0


def _check_anomaly(gz: np.ndarray, title: str) -> None:
    if not len(gz):
        raise InputError(f"{title} holds only null values")
    if abs(gz).max() > LARGEST_ANOMALY:
        raise InputError(
            f"{title} runs from {between(gz)} mGal, as absolute gravity or a meter's raw readings do: "
            "a reduced anomaly is needed, or the option gravity_unit if the values are in a smaller unit"
        )


def _located(columns: Columns, rows: np.ndarray, image: Image) -> Locations:
    if len(columns.table.numeric) == 1 and not columns.having("distance", "x"):
        raise InputError(
            "there is one column of numbers: the stations' positions are needed too, as the option positions"
        )
    return locate(columns, rows, image)


def _listed(options: GravityOptions, rows: np.ndarray, image: Image, anomalies: Columns) -> Locations:
    """Positions from a file of their own, row for row."""
    if len(anomalies.table.numeric) > 1 and not anomalies.has_headings:
        raise InputError("a positions file goes with one column of anomalies, and this table has several columns")
    path = options.positions or ""
    with naming(path):
        table = _read_table(Path(path), options)
        if len(table.rows) != len(rows):
            raise InputError(f"there are {len(table.rows):,} positions for {len(rows):,} anomalies")
        return locate(
            Columns(table, options.model_copy(update=dict.fromkeys(["gz", "gx", "error", "elevation"]))), rows, image
        )


def _further_values(columns: Columns, rows: np.ndarray, scale: float) -> dict[str, np.ndarray]:
    values, table = {}, columns.table
    unnamed = [] if columns.has_headings else columns.spare()
    columns.offer("error", "the errors", [column for column in unnamed if (table.numbers(column)[rows] > 0).all()])
    for option, content, scales, default in (
        ("error", "the errors", MILLIGALS, scale),
        ("gx", "the horizontal anomaly", MILLIGALS, scale),
        ("elevation", "the elevations", METRES, 1.0),
    ):
        column = columns.find(option, content, option)
        if column is not None and np.isfinite(table.numbers(column)).any():
            values[option] = columns.filled(column, rows) * columns.scale(column, scales, default)
            if option == "error":
                table.refuse(rows & (table.numbers(column) <= 0), "has an error that is not above 0")
    if not getattr(columns.options, "elevations", None):
        columns.offer("elevation", "the heights above depth 0", unnamed or columns.having("z"))
    return values


def _along(locations: Locations, image: Image, corridor: float | None) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Which stations lie within the corridor, and the `x` and perhaps the `offset` of all."""
    extent = extent_of(image, 0)
    corridor = corridor or CORRIDOR * float(np.ptp(extent))
    if locations.frame == "distance":
        x, offset, where = locations.points[:, 0], np.zeros(len(locations.points)), ""
    elif locations.frame != "lines" and survey_of(image).world is None:
        along, offset = onto_own_line(locations.points)
        x, where = along + image.origin[0], ""
    else:
        indices, offset = onto_image(locations, image)
        x, where = image.origin[0] + indices[:, 0] * image.steps[1, 0], f"; {extents(locations, image)}"
        if locations.frame == "lines":
            raise InputError("stations need distances or map coordinates, and not line numbers")
    near = offset <= corridor
    if near.sum() < min(FEWEST_STATIONS, len(near)):
        raise InputError(
            f"{near.sum()} of the {len(near):,} stations lie within the corridor of {corridor:.0f} m from the line, "
            f"and {FEWEST_STATIONS} are needed: check the units and coordinates, or widen the corridor{where}"
        )
    if not overlap(x[near], extent):
        raise InputError(
            f"the stations, at {between(x[near])} m, miss the section, at {between(extent)} m: check the units"
        )
    return near, {"x": x} if locations.frame == "distance" else {"x": x, "offset": offset}


def _elevations(path: Path, x: np.ndarray, options: GravityOptions) -> np.ndarray:
    with naming(path):
        columns = Columns(_read_table(path, options), GravityOptions.of({"elevations_unit": options.elevations_unit}))
        name_plain_columns(columns, "elevation")
        found = columns.having("distance", "x")[:1] + columns.having("elevation", "z")
        if len(found) != 2 or found[0] not in columns.having("distance", "x"):
            raise InputError("expected two columns, distance and height")
        rows = np.isfinite(columns.table.numbers(found[1]))
        distance, height = (columns.filled(column, rows) for column in found)
        if len(height) < 2:
            raise InputError("expected at least two heights")
        unit = columns.unit(found[0], "elevations_unit", METRES) or fitting_unit(
            distance, np.array([x.min(), x.max()]) + np.array([-1, 1]), METRES, "elevations_unit", "the distances"
        )
        distance, order = distance * METRES[unit], distance.argsort()
        margin = np.ptp(distance) / (len(distance) - 1)
        if x.min() < distance.min() - margin or x.max() > distance.max() + margin:
            raise InputError(f"the heights cover {between(distance)} m, but the stations {between(x)} m")
        return np.interp(x, distance[order], height[order] * columns.scale(found[1], METRES, 1.0))
