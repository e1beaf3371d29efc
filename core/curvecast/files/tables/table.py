"""A table of text as people save it: its separator, its headings, its rows and their numbers."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from charset_normalizer import from_bytes

from curvecast.errors import InputError, UnclearError
from curvecast.files.access import PathLike
from curvecast.files.tables.headings import Heading, heading_of, unit_named

LONGEST_LINE, MOST_COLUMNS, LONGEST_PREAMBLE = 10_000, 200, 1_000
LAYOUT_SAMPLE, CELL_SAMPLE = 300, 20_000
"""The rows that are looked at to find the separator, and to tell what each column holds."""
ENCODINGS = ["utf_8", "utf_16", "utf_32", "latin_1"]
"""A table has too few words to tell code pages apart by, and Latin-1 keeps the signs of units."""
SEPARATORS = ("\t", ";", ",", "|", None)
NULL_WORDS = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "undefined", "-", "--", "*"}
NULL_NUMBERS, SMALLEST_HUGE_NULL, LARGEST = (-999, -999.25, -999.99, -9999, -9999.99, -99999, -999999), 1e29, 1e12

COMMENT = re.compile(r'\s*"?(#(?![A-Z/0]+[!?]|N/A)|[%/!]|```)+')
BLANK = re.compile(r'[\s,;|"=:-]*$')
SUMMARIES = {"total", "totals", "sum", "mean", "average", "count", "min", "max"}
NUMERIC = re.compile(r"[-+]?[.,]?\d")
RUN_OF_NUMBERS = re.compile(r"[-+\d.,eE]+[;\s]+[-+\d.,;\seE]+|[-+\d.eE]+[,;]")
NUMBERS = {
    mark: re.compile(rf"[-+]?(([1-9]\d?\d?([{group}' ]\d\d\d)+|\d+)([{point}]\d*)?|[{point}]\d+)([eEdD][-+]?\d+)?")
    for mark, point, group in (("point", ".", ","), ("comma", ",", "."))
}
PLAIN = {"point": str.maketrans("dD", "ee", ",' "), "comma": str.maketrans("dD,", "ee.", ".' ")}


class Limits(NamedTuple):
    megabytes: int
    lines: int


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
        rows = [_cells(line, self.separator)[: len(self.headings)] for line in _spread(self.rows, CELL_SAMPLE)]
        return [tuple(cell for cell in cells if cell.lower() not in NULL_WORDS) for cells in zip(*rows, strict=True)]

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that hold mostly numbers."""
        return [column for column, cells in enumerate(self.sample) if cells and 2 * _count(cells) >= len(cells)]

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


def read_lines(path: PathLike, limits: Limits) -> list[str]:
    if Path(path).stat().st_size > limits.megabytes * 10**6:
        raise InputError(f"the file may have {limits.megabytes} MB at most")
    if Path(path).exists() and not Path(path).is_file():
        raise InputError("this is not a file")
    decoded = from_bytes(Path(path).read_bytes(), threshold=1, cp_isolation=ENCODINGS).best()
    if decoded is None or "\0" in (text := str(decoded).replace("\r\n", "\n").replace("\r", "\n")):
        raise InputError("this is not text; a spreadsheet must be saved as CSV")
    if not text.isascii():
        text = re.sub(r"(?<=\d)[\xa0\u202f](?=\d{3}(?!\d))|\ufeff", "", text)
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if text.count("\n") > limits.lines:
        raise InputError(f"the file may have {limits.lines:,} lines at most")
    lines = text.split("\n")
    if max(map(len, lines)) > LONGEST_LINE:
        raise InputError(f"a line may have {LONGEST_LINE:,} characters at most")
    return lines


def table_of(lines: list[str], decimal: str | None = None, names: Sequence[str] = ()) -> Table:
    """`names` are the headings, if they are known from elsewhere."""
    kept = [place for place, line in enumerate(lines, 1) if not (COMMENT.match(line) or BLANK.match(line))]
    rows = [line.partition(" # ")[0] for line in (lines[place - 1] for place in kept)]
    separator, width = _layout(_spread(rows))

    def is_row(line: str) -> bool:
        cells = _cells(line, separator)
        return _count(cells) > 0 and (len(cells) == width or 2 * _count(cells) >= sum(map(bool, cells)))

    sample = [cells for line in _spread(rows) if len(cells := _cells(line, separator)) == width and _count(cells)]
    numeric = [column for column in range(width) if 2 * _count([cells[column] for cells in sample]) > len(sample)]
    whole = (row for row, line in enumerate(rows[:LONGEST_PREAMBLE]) if _is_whole(line, separator, width, numeric))
    if (first := next(whole, None)) is None:
        raise InputError("there are no rows of numbers")
    above = lines[: kept[first] - 1][-LONGEST_PREAMBLE:]
    used = max(column + 1 for cells in sample for column, cell in enumerate(cells) if cell)
    texts, below = _header(above, separator, used, width)
    if names and len(names) != used:
        raise InputError(f"{len(names)} columns are defined, but the rows have {used} values")
    start = next(row for row in range(first + 1) if kept[row] >= kept[first] - below and is_row(rows[row]))
    stop = len(rows)
    while stop > first + 1 and (not is_row(rows[stop - 1]) or _is_summary(_cells(rows[stop - 1], separator))):
        stop -= 1
    headings = [heading_of(text) for text in [*(names or texts), *[""] * width][:width]]
    return Table(headings, rows[start:stop], kept[start:stop], separator, decimal, "\n".join(above))


def _layout(lines: list[str]) -> tuple[str | None, int]:
    """The separator that gives the most rows of one width, and that width."""
    best: tuple[float, str | None, int] = (0, None, 0)
    for separator in SEPARATORS:
        rows = [cells for line in lines if _count(cells := _cells(line, separator))]
        clean = Counter(len(cells) for cells in rows if not any(map(RUN_OF_NUMBERS.fullmatch, cells)))
        # The last of equals, since titles come first.
        for width, count in reversed(clean.items()):
            score = count / 4 if width == 1 else count
            if score > best[0] and (width > 1 or separator is None):
                best = score, separator, width
    if best[2] > MOST_COLUMNS:
        raise InputError(f"a table may have {MOST_COLUMNS} columns at most")
    return best[1:]


def _is_whole(line: str, separator: str | None, width: int, numeric: list[int]) -> bool:
    cells = _cells(line, separator)
    if len(cells) != width or not _count(cells):
        return False
    return all(NUMERIC.match(cells[column]) or cells[column].lower() in NULL_WORDS for column in numeric)


def _is_summary(cells: list[str]) -> bool:
    return next(filter(None, cells)).lower().rstrip(":") in SUMMARIES


def _header(above: list[str], separator: str | None, used: int, width: int) -> tuple[list[str], int]:
    """The headings among the lines above the first whole row, and how many of those lines lie below them."""
    numbered = [match for line in above if (match := re.fullmatch(r"#\s*(\d+):(.*)", line))]
    if [match[1] for match in numbered] == [str(column + 1) for column in range(used)]:
        return [match[2].strip() for match in numbered], len(above)
    best: tuple[int, list[str], int] = (0, [], len(above))
    misfit = None
    for below, line in zip(range(len(above) - 1, -1, -1), above, strict=True):
        for cells in _splittings(line, separator):
            named = [cell for cell in cells if cell.lower() not in NULL_WORDS]
            if _count(cells) or len(named) < min(2, used):
                continue
            known = sum(heading_of(cell).role is not None for cell in named)
            if not used <= len(cells) or any(cells[width:]):
                if known == len(named) > 1 and not COMMENT.match(line):
                    misfit = f"the header names {len(named)} columns, but the rows have {used} values"
                continue
            if best[1] and not known and any(unit_named(cell) for cell in cells):
                units = [*cells, *[""] * len(best[1])]
                texts = [f"{text} ({unit})" if unit else text for text, unit in zip(best[1], units, strict=False)]
                best = best[0], texts, below
            elif known >= best[0] and (known or not COMMENT.match(line)):
                best = known, cells, below
            break
    if misfit and not best[0]:
        raise InputError(misfit)
    return best[1:]


def _splittings(line: str, separator: str | None) -> list[list[str]]:
    """The ways to read a line as headings, which may hold spaces even where spaces part the columns."""
    comment = COMMENT.match(line)
    line = line[comment.end() :].lstrip(" ") if comment else line
    if separator and separator in line:
        return [_cells(line, separator)]
    words = [word.strip('"') for word in re.findall(r'"[^"]*"|[^\s(\[]+(?:\s*[(\[][^)\]]*[)\]])?|\S+', line)]
    others = (re.split(pattern, line.strip(" -")) for pattern in (r"\s*[,;]\s*", r"\s{2,}|\t", "-+"))
    return [*(cells for cells in others if len(cells) > 1), words]


def _split(line: str, separator: str | None) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    line = line if separator else " ".join(line.split())
    return next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))


def _cells(line: str, separator: str | None) -> list[str]:
    return [cell.strip() for cell in _split(line, separator)]


def _count(cells: Sequence[str]) -> int:
    """Of the cells that start as a number does."""
    return sum(NUMERIC.match(cell) is not None for cell in cells)


def _spread(lines: list[str], most: int = LAYOUT_SAMPLE) -> list[str]:
    return lines[:: 1 + len(lines) // most]
