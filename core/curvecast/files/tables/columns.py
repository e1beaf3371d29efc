"""Which column of a table holds what, and in which unit: from the options, the headings, or else by asking."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from curvecast.errors import InputError, UnclearError
from curvecast.files.tables.options import NO_COLUMN, TableOptions
from curvecast.files.tables.table import Table

COLUMN_OPTIONS = ("x", "y", "z", "gz", "gx", "error", "elevation")
SMALLEST_FIT, LARGEST_FIT = 0.02, 20.0
"""How far values may reach, as a share of the image's reach, for a unit to fit them well."""


class Columns:
    """A table's columns, counted from 0, as they are given their roles."""

    def __init__(self, table: Table, options: TableOptions) -> None:
        self.table, self.options = table, options
        self.roles = [heading.role for heading in table.headings]
        self.has_headings = any(self.roles)
        given = {option: getattr(options, option, None) for option in COLUMN_OPTIONS}
        self.chosen = {option: self._named(name, option) for option, name in given.items() if name is not None}
        taken = [column for column in self.chosen.values() if column is not None]
        if len(set(taken)) < len(taken):
            raise InputError(f"{table.title(max(taken, key=taken.count))} is chosen for two purposes")

    def having(self, *roles: str | None) -> list[int]:
        """The columns with one of these roles that are neither empty nor chosen yet."""
        free = (column for column, cells in enumerate(self.table.sample) if cells)
        return [column for column in free if self.roles[column] in roles and column not in self.chosen.values()]

    def spare(self, *roles: str) -> list[int]:
        """The columns of numbers that have no role yet, or one of these."""
        return [column for column in self.having(None, "other", *roles) if column in self.table.numeric]

    def find(self, option: str, content: str, *roles: str) -> int | None:
        """The column that the option names, or else the only one with the first of the roles that any has."""
        if option not in self.chosen and (found := next(filter(None, map(self.having, roles)), None)):
            if len(found) > 1 and option in type(self.options).model_fields:
                raise self.question(option, content, found)
            if len(found) > 1:
                raise InputError(f"{' and '.join(map(self.table.title, found))} both seem to hold {content}")
            self.chosen[option] = found[0]
        return self.chosen.get(option)

    def need(self, option: str, content: str, *roles: str, or_else: Sequence[str] = ()) -> int:
        """As `find`, but asks about the spare columns, and those with the roles `or_else`, if there is none."""
        column = self.find(option, content, *roles)
        if column is not None:
            return column
        if option in self.chosen or not (spare := self.spare(*or_else)):
            held = ", ".join(heading.text for heading in self.table.headings if heading.text)
            raise InputError(f"no column holds {content}" + (f"; the headings are {held}" if held else ""))
        if len(spare) > 1 or self.has_headings:
            raise self.question(option, content, spare)
        self.chosen[option] = spare[0]
        return spare[0]

    def offer(self, option: str, content: str, among: Sequence[int]) -> None:
        """Ask whether one of these columns holds something that a table need not have."""
        if among and option not in self.chosen:
            raise self.question(option, f"{content}, if any", among, NO_COLUMN)

    def question(self, option: str, content: str, among: Sequence[int], *more: str) -> UnclearError:
        starts = ", ".join(f"{self.table.title(column)} starts with {self.table.sample[column][0]}" for column in among)
        return UnclearError(
            f"it is unclear which column holds {content}: {starts}", option, [*self._names(among), *more]
        )

    def filled(self, column: int, rows: np.ndarray) -> np.ndarray:
        """The column's numbers in the rows where `rows` is true, none of which may be null."""
        values = self.table.numbers(column)
        self.table.refuse(rows & np.isnan(values), f"has no value in {self.table.title(column)}")
        return values[rows]

    def unit(self, column: int, option: str, units: Collection[str]) -> str | None:
        """What the option or the heading says, if either does."""
        unit = getattr(self.options, option) or self.table.headings[column].unit
        if unit is not None and unit not in units:
            raise UnclearError(f"{unit!r} is not a known unit for {self.table.title(column)}", option, units)
        return unit

    def scale(self, column: int, scales: Mapping[str, float], default: float) -> float:
        """The size of the unit in a column's heading."""
        unit = self.table.headings[column].unit
        if unit is not None and unit not in scales:
            raise InputError(f"{self.table.title(column)} must be in one of {', '.join(scales)}, but is in {unit!r}")
        return default if unit is None else scales[unit]

    def _names(self, columns: Sequence[int]) -> list[str]:
        texts = [heading.text for heading in self.table.headings]
        taken = [*map(str.casefold, texts), "", NO_COLUMN]
        clear = [taken.count(text.casefold()) == 1 and not text.isdecimal() for text in texts]
        return [texts[column] if clear[column] else str(column + 1) for column in columns]

    def _named(self, name: str, option: str) -> int | None:
        every, name = range(len(self.roles)), name.strip().casefold()
        for column, clear in enumerate(self._names(every)):
            if name in (clear.casefold(), str(column + 1)):
                return column
        if name != NO_COLUMN:
            raise UnclearError(f"there is no column {name!r}", option, self._names(every))
        return None


def fitting_unit(values: np.ndarray, extent: np.ndarray, scales: Mapping[str, float], option: str, what: str) -> str:
    """The one of the first two units in which the values fit the extent well.

    Values that miss it in every unit take the first, so that the caller can report the miss.
    """
    units, span = list(scales), np.array([values.min(), values.max()])
    meeting = [unit for unit in units if overlap(span * scales[unit], extent)]
    reach = abs(span).max() / abs(extent).max()
    fitting = [unit for unit in units[:2] if unit in meeting and SMALLEST_FIT <= reach * scales[unit] <= LARGEST_FIT]
    if len(fitting) == 1:
        return fitting[0]
    if not meeting or not reach:
        return units[0]
    cause = f"{what} have no unit, and run from {between(span)} where {between(extent)} {units[0]} is expected"
    raise UnclearError(cause, option, units)


def overlap(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether the bounding boxes of two sets of values (n,) or points (n, 2) meet."""
    return bool(((first.min(0) <= second.max(0)) & (second.min(0) <= first.max(0))).all())


def between(values: np.ndarray) -> str:
    return f"{np.nanmin(values):.8g} to {np.nanmax(values):.8g}"
