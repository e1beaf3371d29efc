"""A table of picks in vertical wells, as marks on a section or in a cube."""

import re
from collections import defaultdict
from typing import Any

import numpy as np

from curvecast.errors import InputError, UnclearError, naming
from curvecast.files.access import PathLike
from curvecast.files.tables.columns import Columns
from curvecast.files.tables.depths import SCALES, check_tolerance, choose_horizon, domain_of, find_z, z_extents, z_scale
from curvecast.files.tables.finding import table_of
from curvecast.files.tables.headings import METRES, heading_of, words_of
from curvecast.files.tables.locations import extent_of, extents, locate, name_plain_columns, onto_image, survey_of
from curvecast.files.tables.options import WellOptions
from curvecast.files.tables.table import Table
from curvecast.files.tables.text import Limits, read_lines
from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.seismic.wells import Event, Pick, well_marks

LIMITS = Limits(megabytes=20, lines=20_000)
MOST_PICKS = 100
"""In one well."""
CORRIDOR = 0.02
"""By default, as a share of the section's length."""
EVENTS: dict[Event, str] = {
    "top": "(salt )?top( of)?( salt)?|tos",
    "base": "(salt )?base( of)?( salt)?|bos|salt bottom|bottom( of)? salt",
    "in": "in|inside|(in )?salt|(td|bottom) in salt|salt down to here",
    "end": "td|t d|total depth|(well )?bottom|end",
    "boundary": "boundary|",
}
WIDE: dict[str, Event] = {"top": "top", "base": "base", "bottom": "end", "td": "end"}


def read_wells(path: PathLike, image: Image, tolerance: float | None = None, **options: Any) -> list[Mark]:
    """`tolerance` is in the image's vertical unit, for picks with none of their own.

    `options` are those of `WellOptions`. Raises `InputError`.
    """
    with naming(path):
        given = WellOptions.of(options)
        check_tolerance(tolerance)
        lines = read_lines(path, LIMITS)
        columns = Columns(_tops_table(lines, given) or table_of(lines, given.decimal), given)
        name_plain_columns(columns, "z")
        picks = _picks(columns, image, tolerance, given)
        rows = np.array([bool(found) for found in picks])
        locations = locate(columns, rows, image)
        if locations.frame == "lines" and image.ndim == 2:
            raise InputError("wells on a section need distances or map coordinates, and not line numbers")
        traces, offset = onto_image(locations, image)
        corridor = given.corridor or max(CORRIDOR * float(np.ptp(extent_of(image, 0))), image.spacing[0])
        marks, picks = [], list(filter(None, picks))
        for name, members in _wells(columns, np.flatnonzero(rows), locations.points).items():
            well = [pick for member in members for pick in picks[member]]
            try:
                if len(well) > MOST_PICKS:
                    raise InputError(f"has {len(well):,} picks, and the limit is {MOST_PICKS}")
                if offset[members[0]] <= corridor:
                    marks += well_marks(traces[members[0]], well, image)
            except InputError as error:
                raise InputError(f"{name} {error}") from None
        if marks:
            return marks
        if offset.min() > corridor:
            cause = f"the nearest well is {offset.min():.0f} m from the line, outside the corridor of {corridor:.0f} m"
            raise InputError(f"{cause}; {extents(locations, image)}")
        z = np.array([pick.z for found in picks for pick in found])
        raise InputError(f"the wells miss the image: {extents(locations, image)}; {z_extents(z, image)}")


def _tops_table(lines: list[str], options: WellOptions) -> Table | None:
    """One well as GMG keeps it: 'x_position:', and then each formation's top, in km below sea level."""
    entries = [(place, line.rsplit(None, 1)) for place, line in enumerate(lines, 1) if re.match(r"\s*[^#\s]", line)]
    x = [cells[-1] for _, cells in entries if cells[0].strip().lower() == "x_position:"]
    if not x:
        return None
    tops = [(place, cells[0].strip(), cells[-1]) for place, cells in entries if not cells[0].endswith(":")]
    events = ["end" if _event(name) == "end" else "base" for _, name, _ in tops]
    if not (names := [top[1] for top, event in zip(tops, events, strict=True) if event != "end"]):
        raise InputError("the well has no formation tops")
    name = names[choose_horizon(names, options.horizon).argmax()]
    first = [top[1] for top in tops].index(name)
    events[first] = "top"
    # The next formation's top is this one's base.
    rows = [f"{x[0]}\t{top[2]}\t{event}" for top, event in zip(tops, events, strict=True)][first : first + 2]
    headings = [heading_of(text) for text in ("distance (km)", "depth (km)", "kind")]
    return Table(headings, rows, [top[0] for top in tops[first : first + 2]], "\t", options.decimal)


def _event(text: str) -> Event | None:
    words = " ".join(words_of(text))
    return next((event for event, pattern in EVENTS.items() if re.fullmatch(pattern, words)), None)


def _picks(columns: Columns, image: Image, tolerance: float | None, options: WellOptions) -> list[list[Pick]]:
    """The picks of each row."""
    table, wide = columns.table, [] if "z" in columns.chosen else columns.having(*WIDE)
    if columns.having("z") and len(wide) == 1 and columns.roles[wide[0]] == "td":
        wide = [*wide, find_z(columns, image)]
    if not wide or (columns.having("z") and len(wide) == 1):
        wide = [find_z(columns, image)]
    if columns.having("top") and columns.having("bottom") and not columns.having("base", "td"):
        raise InputError("'bottom' beside 'top' may be the body's or the well's: head the column 'base' or 'td'")
    kinds, rows = _kinds(columns, options)
    values = np.where(rows[:, None], np.column_stack([table.numbers(column) for column in wide]), np.nan)
    if len(wide) == 1:
        columns.filled(wide[0], rows & (np.array(kinds) != "boundary"))
    if not np.isfinite(values).any():
        raise InputError("no row has a depth")
    stretch, domain = _stretch(columns, wide[0], image, options)
    known, extent = values[np.isfinite(values)], extent_of(image, -1) / stretch
    stated = [column for column in wide if table.headings[column].unit] or wide
    scales = [
        z_scale(columns, column if column in stated else stated[0], known, extent, domain, options) for column in wide
    ]
    z = (values * scales - _wellheads(columns, wide[0], values, abs(scales[0]), domain, options)[:, None]) * stretch
    events = [WIDE.get(columns.roles[column] or "") for column in wide]
    if "top" in events and "base" in events:
        table.refuse(z[:, events.index("base")] < z[:, events.index("top")], "has its base above its top")
    spread = np.full(len(z), np.nan)
    if (column := columns.find("tolerance", "the tolerance", "error")) is not None:
        spread = table.numbers(column) * columns.scale(column, SCALES[domain], abs(scales[0])) * stretch
        table.refuse(spread < 0, "has a negative tolerance")
    return [
        [
            Pick(event or kind, depth, tolerance if np.isnan(own) else float(own))
            for event, depth in zip(events, depths.tolist(), strict=True)
            if np.isfinite(depth)
        ]
        for kind, depths, own in zip(kinds, z, spread, strict=True)
    ]


def _kinds(columns: Columns, options: WellOptions) -> tuple[list[Event], np.ndarray]:
    """Each row's event, and whether the row belongs to the chosen horizon."""
    table = columns.table
    rows = np.ones(len(table.rows), bool)
    for column in columns.having(None, "horizon", "name"):
        told = [_event(cell) is not None for cell in table.sample[column]]
        if all(told) or (any(told) and columns.roles[column] is None):
            columns.roles[column] = "kind"
        elif columns.roles[column] is None and column not in table.numeric and not columns.has_headings:
            columns.roles[column] = "name"
    if named := columns.having("horizon"):
        rows = choose_horizon(table.texts(named[0]), options.horizon)
    found = columns.find("kind", "the kind of pick", "kind") if not named or columns.having("kind") else named[0]
    events: list[Event] = []
    for row, text in enumerate([""] * len(rows) if found is None else table.texts(found)):
        event = _event(text)
        if event is None and rows[row] and found not in named:
            raise table.problem(row, f"has the kind {text[:40]!r}, which is not top, base, in salt or TD")
        events.append(event or "boundary")
    return events, rows


def _stretch(columns: Columns, column: int, image: Image, options: WellOptions) -> tuple[float, str]:
    """The image's vertical units for one of the table's, and the table's domain."""
    stated, domain = domain_of(columns, column, options) or "depth", survey_of(image).domain
    if domain is None:
        raise InputError("it is not known whether the image is in time or in depth, and wells need that")
    if stated == domain:
        return 1.0, stated
    if stated == "time":
        raise InputError("the picks are in time, but the image is in depth")
    if options.velocity is None:
        raise InputError("the image is in time, so the wells' depths need the option velocity, an average in m/s")
    return 2000 / options.velocity, stated


def _wellheads(
    columns: Columns, depth: int, values: np.ndarray, scale: float, domain: str, options: WellOptions
) -> np.ndarray:
    """The height, above the image's depth 0, from which each row's depths are measured."""
    found, rows, heights = columns.having("elevation"), np.isfinite(values).any(1), np.zeros(len(values))
    subsea = {"tvdss", "ss", "subsea"} & set(words_of(columns.table.headings[depth].text))
    if found and options.datum is None and domain == "depth" and not subsea:
        cause = f"the depths may be from the image's depth 0, or from the wellheads in {columns.table.title(found[0])}"
        raise UnclearError(cause, "datum", ["image", "wellhead"])
    if options.datum == "wellhead":
        column = columns.find("elevation", "the wellheads' elevations", "elevation")
        if column is None or domain != "depth":
            raise InputError("the datum 'wellhead' needs depths, and a column of elevations")
        heights[rows] = columns.filled(column, rows) * columns.scale(column, METRES, scale)
    return heights


def _wells(columns: Columns, rows: np.ndarray, points: np.ndarray) -> dict[str, list[int]]:
    """Each well's positions among `rows`. A row with no name belongs to the last well at its place."""
    table, named = columns.table, columns.having("name")
    names = table.texts(named[0]) if named else [""] * len(table.rows)
    wells, titles = defaultdict[str, list[int]](list), dict[tuple[float, ...], str]()
    for number, (row, point) in enumerate(zip(rows.tolist(), map(tuple, points.tolist()), strict=True)):
        if names[row] or point not in titles:
            titles[point] = f"the well {names[row]!r}" if names[row] else f"the well on line {table.places[row]}"
        members = wells[titles[point]]
        members.append(number)
        if (points[members[0]] != point).any():
            raise table.problem(row, f"moves {titles[point]}; only vertical wells can be read")
    return wells
