"""What a file that is to be opened holds, going by its name."""

from pathlib import Path
from typing import Literal

from curvecast.files.projects import SUFFIX

CASE_LISTS = (".csv", ".tsv", ".txt")


def kind_of(path: Path) -> Literal["cases", "project", "image"]:
    suffix = path.suffix.lower()
    return "cases" if suffix in CASE_LISTS else "project" if suffix == SUFFIX else "image"
