"""The rows of a case list's CSV, as people save it. Unlike a table of numbers, its cells stay as they were typed."""

import csv
import io
import re
from difflib import get_close_matches
from pathlib import Path

from curvecast.errors import InputError
from curvecast.files.tables.table import NULL_WORDS
from curvecast.files.tables.text import read_text

MOST_MEGABYTES = 10
COLUMNS = (
    "case",
    "image",
    "marks",
    "guide",
    "labels",
    "structure",
    "probability",
    "model",
    "series",
    "volume",
    "project",
)
SYNONYMS = {"label": "labels"}
LIKELY_MEANT = {"mask": "guide", "seg": "guide", "segmentation": "guide", "prob": "probability"}
FILLERS = {"file", "filename", "path", "folder", "name", "id", "number", "value", "values", "map"}

Row = dict[str, str]


def read_rows(path: Path) -> dict[int, Row]:
    """By line number: the cells of `COLUMNS` that are not empty."""
    text = read_text(path, MOST_MEGABYTES)
    header, lines = max((_below_header(text, separator) for separator in ",;\t|"), key=lambda table: len(table[0]))
    if not header:
        raise InputError("no line names the columns: one of them must be called 'image'")
    columns, rows = _columns(header), {}
    for line, cells in lines.items():
        if any(cells[len(header) :]):
            raise InputError(f"line {line} has more values than the header; put quotes round a value with a separator")
        named = ((name, cell) for name, cell in zip(columns, cells, strict=False) if name in COLUMNS and cell)
        row = {name: cell for name, cell in named if name == "case" or cell.lower() not in NULL_WORDS}
        if any("\n" in cell for cell in row.values()):
            raise InputError(f"a value that ends on line {line} spans several lines; is a quote missing?")
        if row and cells != header:
            rows[line] = row
    return rows


def _below_header(text: str, separator: str) -> tuple[list[str], dict[int, list[str]]]:
    reader = csv.reader(io.StringIO(text + "\n\n", None), delimiter=separator, skipinitialspace=True)
    header, lines = list[str](), {}
    try:
        for cells in ([cell.strip() for cell in row] for row in reader):
            if header and not "".join(cells[:1]).startswith(("# ", "```")):
                lines[reader.line_num] = cells
            elif not header and {"image", "project"} & set(map(_column_of, cells)):
                header = cells
        if header and cells:
            raise csv.Error
    except csv.Error:
        raise InputError(
            f"a quote below line {max([0, *list(lines)[:-1]]) or 1} is never closed, or a line is too long"
        ) from None
    return header, lines


def _column_of(heading: str) -> str:
    name = " ".join(word for word in re.findall(r"[^\W_]+", heading.lower()) if word not in FILLERS)
    return SYNONYMS.get(name, name)


def _columns(header: list[str]) -> list[str]:
    """Other columns are the user's own, unless they look like a slip for one that is missing."""
    columns = [_column_of(heading) for heading in header]
    missing = [name for name in COLUMNS if name not in columns]
    for heading, name in zip(header, columns, strict=True):
        if name in COLUMNS and columns.count(name) > 1:
            raise InputError(f"two columns stand for '{name}'; rename one")
        close = (each for each in get_close_matches(name, missing, cutoff=0.8) if each[0] == name[0])
        if name not in COLUMNS and (meant := LIKELY_MEANT.get(name) or next(close, None)) in missing:
            raise InputError(f"there is a column '{heading}': call it '{meant}', or 'my {heading}' if it is your own")
    return columns
