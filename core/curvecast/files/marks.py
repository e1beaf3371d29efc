"""Marks as JSON: {"version": 1, "marks": [{"kind": ..., "points": [...]}, ...]}."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from curvecast.errors import InputError, naming, validating
from curvecast.files.access import PathLike, replacing
from curvecast.marks import Mark

MOST_BYTES = 100_000_000


class MarksFile(BaseModel):
    version: Literal[1]
    marks: list[Mark]


def read_marks(path: PathLike) -> list[Mark]:
    """From JSON, with points in physical space. Raises `InputError`."""
    with naming(path):
        if Path(path).stat().st_size > MOST_BYTES:
            raise InputError(f"a marks file may have {MOST_BYTES // 10**6} MB at most")
        try:
            content = json.loads(Path(path).read_bytes(), object_pairs_hook=_lower_case_keys)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid JSON: {error}") from None
        if not isinstance(content, dict):
            raise InputError('expected {"version": 1, "marks": [...]}')
        with validating():
            return MarksFile.model_validate(content).marks


def write_marks(marks: Sequence[Mark], path: PathLike) -> None:
    """As JSON, which `read_marks` reads."""
    lines = ",\n".join(mark.model_dump_json(exclude_none=True) for mark in marks)
    with replacing(Path(path)) as draft:
        draft.write_text(f'{{"version": 1, "marks": [\n{lines}\n]}}\n', encoding="utf-8")


def _lower_case_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = {key.lower(): value for key, value in pairs}
    if len(content) < len(pairs):
        raise ValueError("an object has the same key twice")
    return content
