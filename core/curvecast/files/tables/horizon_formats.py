"""The horizon exports that are not plain columns, as tables."""

import re

from curvecast.errors import InputError
from curvecast.files.tables.finding import table_of
from curvecast.files.tables.headings import heading_of
from curvecast.files.tables.table import Table

CHARISMA = re.compile(r"\s*INLINE\s*:?\s*(\S+)\s+XLINE\s*:?\s*(.*)", re.I)
FAULT_STICKS = re.compile(r"\s*INLINE-\s")
PROFILE = re.compile(r"PROFILE\s(.*?)\sTYPE\s.*\s(\w+)\s+(\w+)\s*$")
GRIDS = re.compile(r"\s*(-996\s+\d+\s+\S+\s+\S+\s*$|@.*GRID|DSAA|FSASCI|ncols\s)", re.I)


def horizon_table(lines: list[str], decimal: str | None) -> Table:
    start = [line for line in lines[:100] if line.strip()]
    if any(map(FAULT_STICKS.match, start)):
        raise InputError("these are Charisma fault sticks, and not a horizon")
    if any(map(GRIDS.match, start)):
        raise InputError("this is a gridded surface: export it as points")
    if any(map(PROFILE.match, start)):
        return _iesx(lines)
    if any((match := CHARISMA.match(line)) and match[1].isdecimal() for line in start):
        rows = [f"{match[1]} {match[2]}" if (match := CHARISMA.match(line)) else line for line in lines]
        return table_of(rows, decimal, ["Inline", "Crossline", "X", "Y", "Z"])
    return table_of(lines, decimal)


def _iesx(lines: list[str]) -> Table:
    """A record starts with x, y, segment, symbol, z, and three trace numbers. In 3D, 'I' and the inline follow."""
    rows, places, name, units = [], [], "", set()
    for place, line in enumerate(lines, 1):
        # OpendTect puts EOD before every record, and the values of its attributes on a line of their own.
        cells = line.removeprefix("EOD").split()
        if profile := PROFILE.match(line):
            name = " ".join(profile[1].replace('"', "").split())
            units.add((profile[2], profile[3]))
        elif cells and not line.startswith(("SNAPPING", "\t", "#")):
            if len(cells) < 8:
                raise InputError(f"line {place} is not a whole IESX record: {line[:60]!r}")
            numbers = (cells[10], cells[6]) if len(cells) > 10 and cells[9] == "I" else ("", "")
            rows.append("\t".join((name, cells[0], cells[1], cells[4], *numbers)))
            places.append(place)
    if len(units) > 1:
        raise InputError("its horizons are in different units")
    length, z = units.pop()
    names = ("Horizon", f"X ({length})", f"Y ({length})", f"Z ({z})", "Inline", "Crossline")
    return Table([heading_of(name) for name in names], rows, places, "\t", "point")
