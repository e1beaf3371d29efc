"""A table of text: its headings, its rows and their numbers."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from curvecast.errors import InputError, UnclearError
from curvecast.files.tables.headings import Heading, unit_named, words_of

CELL_SAMPLE = 20_000
"""The rows that are looked at to tell what each column holds."""
NULL_WORDS = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "undefined", "-", "--", "*"}
NULL_NUMBERS, SMALLEST_HUGE_NULL, LARGEST = (-999, -999.25, -999.99, -9999, -9999.99, -99999, -999999), 1e29, 1e12

NUMERIC = re.compile(r"[-+]?[.,]?\d")
NUMBERS = {
    mark: re.compile(rf"[-+]?(([1-9]\d?\d?([{group}' ]\d\d\d)+|\d+)([{point}]\d*)?|[{point}]\d+)([eEdD][-+]?\d+)?")
    for mark, point, group in (("point", ".", ","), ("comma", ",", "."))
}
PLAIN = {"point": str.maketrans("dD", "ee", ",' "), "comma": str.maketrans("dD,", "ee.", ".' ")}


@dataclass(eq=False)
class Table:
    """Each row is one line of text. `places` are their line numbers in the file, and `notes` is the text above."""

    headings: list[Heading]
    rows: list[str]
    places: Sequence[int]
    separator: str | None = None
    decimal: str | None = None
    notes: str = ""
    _numbers: dict[int, np.ndarray] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if not self.rows:
            raise InputError("there are no rows of numbers")
        width = len(self.headings)
        for row, line in enumerate(self.rows):
            cells = _split(line, self.separator)
            if len(cells) != width and (len(cells) < width or any(map(str.strip, cells[width:]))):
                raise self.problem(row, f"has {len(cells)} values where the table has {width} columns: {line[:60]!r}")

    @cached_property
    def sample(self) -> list[tuple[str, ...]]:
        """Some cells of each column that are not null, from all through the table."""
        rows = [cells_of(line, self.separator)[: len(self.headings)] for line in some_of(self.rows, CELL_SAMPLE)]
        return [tuple(cell for cell in cells if cell.lower() not in NULL_WORDS) for cells in zip(*rows, strict=True)]

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that hold mostly numbers."""
        return [column for column, cells in enumerate(self.sample) if cells and 2 * count_numbers(cells) >= len(cells)]

    @cached_property
    def units(self) -> set[str | None]:
        """Those that the headings or the notes name."""
        return {unit_named(word) for word in set(words_of(self.notes))} | {heading.unit for heading in self.headings}

    def texts(self, column: int) -> list[str]:
        return [_split(line, self.separator)[column].strip() for line in self.rows]

    def numbers(self, column: int) -> np.ndarray:
        """One for each row, and NaN for a null. Anything else in the column is an error."""
        if column not in self._numbers:
            values = self._parse(column)
            values[np.isin(values, NULL_NUMBERS) | (np.isfinite(values) & (abs(values) >= SMALLEST_HUGE_NULL))] = np.nan
            self.refuse(abs(values) > LARGEST, f"has too large a number in {self.title(column)}")
            self._numbers[column] = values
        return self._numbers[column]

    def title(self, column: int) -> str:
        return f"column {self.headings[column].text or column + 1!r}"

    def problem(self, row: int, cause: str) -> InputError:
        return InputError(f"line {self.places[row]} {cause}")

    def refuse(self, rows: np.ndarray, cause: str) -> None:
        if rows.any():
            raise self.problem(int(rows.argmax()), cause)

    @cached_property
    def _mark(self) -> str:
        cells = [cell for column in self.numeric for cell in self.sample[column]]
        point, comma = ({cell for cell in cells if NUMBERS[mark].fullmatch(cell)} for mark in NUMBERS)
        if not self.decimal and point == comma and (either := [cell for cell in point if "," in cell]):
            raise UnclearError(f"the comma in {min(either)} may mark decimals or thousands", "decimal", NUMBERS)
        return self.decimal or ("comma" if len(comma) > len(point) else "point")

    def _parse(self, column: int) -> np.ndarray:
        if self._mark == "point":
            # Many times faster, for a column of nothing but plain numbers.
            with suppress(ValueError):
                values = np.loadtxt(self.rows, float, None, self.separator, usecols=column, ndmin=1, quotechar='"')
                if len(values) == len(self.rows):
                    return values
        values, number, plain = np.full(len(self.rows), np.nan), NUMBERS[self._mark], PLAIN[self._mark]
        for row, cell in enumerate(self.texts(column)):
            if number.fullmatch(cell):
                values[row] = float(cell.translate(plain))
            elif cell.lower() not in NULL_WORDS:
                cause = f"which is not a number with a decimal {self._mark}"
                raise self.problem(row, f"has {cell[:40]!r} in {self.title(column)}, {cause}")
        return values


def _split(line: str, separator: str | None) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    line = line if separator else " ".join(line.split())
    return next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))


def cells_of(line: str, separator: str | None) -> list[str]:
    return [cell.strip() for cell in _split(line, separator)]


def count_numbers(cells: Sequence[str]) -> int:
    """Of the cells that start as a number does."""
    return sum(NUMERIC.match(cell) is not None for cell in cells)


def some_of(lines: list[str], most: int) -> list[str]:
    return lines[:: 1 + len(lines) // most]
