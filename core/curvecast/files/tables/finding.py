"""The table in lines of text as people save them: its separator, its headings, and where its rows start and stop."""

import re
from collections import Counter
from collections.abc import Sequence

from curvecast.errors import InputError
from curvecast.files.tables.headings import heading_of, unit_named
from curvecast.files.tables.table import NULL_WORDS, NUMERIC, Table, cells_of, count_numbers, some_of

MOST_COLUMNS, LONGEST_PREAMBLE = 200, 1_000
LAYOUT_SAMPLE = 300
"""The rows that are looked at to find the separator."""
SEPARATORS = ("\t", ";", ",", "|", None)
COMMENT = re.compile(r'\s*"?(#(?![A-Z/0]+[!?]|N/A)|[%/!]|```)+')
BLANK = re.compile(r'[\s,;|"=:-]*$')
SUMMARIES = {"total", "totals", "sum", "mean", "average", "count", "min", "max"}
RUN_OF_NUMBERS = re.compile(r"[-+\d.,eE]+[;\s]+[-+\d.,;\seE]+|[-+\d.eE]+[,;]")


def table_of(lines: list[str], decimal: str | None = None, names: Sequence[str] = ()) -> Table:
    """`names` are the headings, if they are known from elsewhere."""
    kept = [place for place, line in enumerate(lines, 1) if not (COMMENT.match(line) or BLANK.match(line))]
    rows, separator, width = _uncommented([lines[place - 1] for place in kept])

    def is_row(line: str) -> bool:
        cells = cells_of(line, separator)
        return count_numbers(cells) > 0 and (len(cells) == width or 2 * count_numbers(cells) >= sum(map(bool, cells)))

    sample = [
        cells
        for line in some_of(rows, LAYOUT_SAMPLE)
        if len(cells := cells_of(line, separator)) == width and count_numbers(cells)
    ]
    numeric = [
        column for column in range(width) if 2 * count_numbers([cells[column] for cells in sample]) > len(sample)
    ]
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
    while stop > first + 1 and (not is_row(rows[stop - 1]) or _is_summary(cells_of(rows[stop - 1], separator))):
        stop -= 1
    headings = [heading_of(text) for text in [*(names or texts), *[""] * width][:width]]
    return Table(headings, rows[start:stop], kept[start:stop], separator, decimal, "\n".join(above))


def _uncommented(lines: list[str]) -> tuple[list[str], str | None, int]:
    """The lines and their `_layout`. A # starts a comment, unless it is within a row, as in the well Smith # 1."""
    rows = [line.partition(" # ")[0] for line in lines]
    separator, width = _layout(some_of(rows, LAYOUT_SAMPLE))
    if width < 2 and (whole := _layout(some_of(lines, LAYOUT_SAMPLE)))[0]:
        separator, width = whole
    for number, (row, line) in enumerate(zip(rows, lines, strict=True)):
        if row != line and len(cells_of(row, separator)) < width == len(cells_of(line, separator)):
            rows[number] = line
    return rows, separator, width


def _layout(lines: list[str]) -> tuple[str | None, int]:
    """The separator that gives the most rows of one width, and that width."""
    best: tuple[float, str | None, int] = (0, None, 0)
    for separator in SEPARATORS:
        rows = [cells for line in lines if count_numbers(cells := cells_of(line, separator))]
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
    cells = cells_of(line, separator)
    if len(cells) != width or not count_numbers(cells):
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
            if count_numbers(cells) or len(named) < min(2, used):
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
        return [cells_of(line, separator)]
    words = [word.strip('"') for word in re.findall(r'"[^"]*"|[^\s(\[]+(?:\s*[(\[][^)\]]*[)\]])?|\S+', line)]
    others = (re.split(pattern, line.strip(" -")) for pattern in (r"\s*[,;]\s*", r"\s{2,}|\t", "-+"))
    return [*(cells for cells in others if len(cells) > 1), words]
