"""A file of text as a string, or as the lines of a table."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from curvecast.errors import InputError
from curvecast.files.access import PathLike

LONGEST_LINE = 10_000
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
"""The first that fits is taken, since a table has too few words to tell them apart by."""


class Limits(NamedTuple):
    megabytes: int
    lines: int


def read_text(path: PathLike, megabytes: int) -> str:
    """With its line ends as \\n, and no byte-order mark."""
    if Path(path).stat().st_size > megabytes * 10**6:
        raise InputError(f"the file may have {megabytes} MB at most")
    if Path(path).exists() and not Path(path).is_file():
        raise InputError("this is not a file")
    matches = from_bytes(Path(path).read_bytes(), threshold=1, cp_isolation=ENCODINGS)
    decoded = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if decoded is None or "\0" in (text := str(decoded).replace("\r\n", "\n").replace("\r", "\n")):
        raise InputError("this is not text; a spreadsheet must be saved as CSV")
    return text.replace("\ufeff", "")


def read_lines(path: PathLike, limits: Limits) -> list[str]:
    """With the signs and spaces of numbers made plain."""
    text = read_text(path, limits.megabytes)
    if not text.isascii():
        text = re.sub(r"(?<=\d)[\xa0\u202f](?=\d{3}(?!\d))", "", text)
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if text.count("\n") > limits.lines:
        raise InputError(f"the file may have {limits.lines:,} lines at most")
    lines = text.split("\n")
    if max(map(len, lines)) > LONGEST_LINE:
        raise InputError(f"a line may have {LONGEST_LINE:,} characters at most")
    return lines
