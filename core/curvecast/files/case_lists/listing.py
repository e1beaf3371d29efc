"""A study's cases, from a CSV or from a folder."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from curvecast.errors import InputError, naming
from curvecast.files.access import EARLIER, PathLike
from curvecast.files.case_lists.entries import CaseEntry, Start
from curvecast.files.case_lists.rows import Row, read_rows
from curvecast.files.dicom.frames import is_dicom
from curvecast.files.images import SUFFIXES
from curvecast.files.projects import SUFFIX
from curvecast.files.segments.names import file_stems, one_line
from curvecast.files.sources import Source

RESULTS, PROJECT = "curvecast-results", f"project{SUFFIX}"
SCAN_SUFFIXES = tuple(suffix for suffix in SUFFIXES if suffix != ".dcm")
OPTIONS: tuple[str, ...] = ("series", "volume")
DICOM_SAMPLE = 200
"""The files of a folder that are looked at to tell whether it holds DICOM."""


def read_case_list(path: PathLike, out: PathLike | None = None) -> list[CaseEntry]:
    """From a CSV, or a folder of scans, DICOM folders, case folders or projects. Raises `InputError`.

    A case's project is `out/KEY/project.curvecast`, unless the list names one. By default `out` is `curvecast-results`,
    beside the CSV or among the folder's cases. No image is read yet.
    """
    with naming(path):
        file = Path(path).absolute()
        home = file if file.is_dir() else file.parent
        results = Path(os.path.normpath(Path(out).absolute() if out else home / RESULTS))
        rows = [(None, row) for row in _rows_in(home, results)] if file.is_dir() else read_rows(file).items()
        entries: dict[str, CaseEntry] = {}
        for line, row in rows:
            with naming(f"line {line}"):
                entry = _entry(row, line, home, results)
                entries[entry.key.casefold()] = _joined(entries.get(entry.key.casefold(), entry), entry)
        if not entries:
            raise InputError("it holds no cases")
        if len({entry.project for entry in entries.values()}) < len(entries):
            raise InputError("two cases have the same project")
        return list(entries.values())


def _entry(row: Row, line: int | None, home: Path, results: Path) -> CaseEntry:
    # Spreadsheets and pandas write 7 as 7.0.
    options = {name: re.sub(r"^(\d+)[.,]0+$", r"\1", row[name]) for name in OPTIONS if name in row}
    paths = {
        role: Path(os.path.expanduser(row[role].replace("\\", "/")))  # noqa: PTH111 (it never raises)
        for role in ("image", "project", "marks", "guide", "probability", "model")
        if role in row
    }
    if not (own := paths.get("image") or paths.get("project")):
        raise InputError("it names no image")
    files = {role: Path(os.path.normpath(home / path)) for role, path in paths.items()}
    image, project = files.pop("image", None), files.pop("project", None)
    if image and image.suffix.lower() == SUFFIX and not project:
        image, project = None, image
    name = one_line(row.get("case", "").removeprefix("'"))
    identity = "\n".join([own.as_posix(), *(f"{key}={value}" for key, value in options.items())])
    key = file_stems([name])[0] if name else f"case-{hashlib.sha256(os.fsencode(identity)).hexdigest()[:10]}"
    start = Start(**files, labels=_labels(row.get("labels", "")), structure=one_line(row.get("structure", "")))
    return CaseEntry(
        name or ", ".join([own.as_posix(), *(f"{key} {value}" for key, value in options.items())]),
        key,
        project or results / key / PROJECT,
        Source(path=image, options=options) if image else None,
        (start,) if image else (),
        line,
        bool(name),
    )


def _labels(text: str) -> tuple[int, ...]:
    words = re.sub(r"[.,]0+\b|[\[\],;+&|]", " ", text).split()
    if not all(word.isdecimal() and len(word) < 10 for word in words):
        raise InputError("labels are whole numbers, such as 10 49; a segmentation goes in the column 'guide'")
    return tuple(dict.fromkeys(map(int, words)))


def _joined(first: CaseEntry, later: CaseEntry) -> CaseEntry:
    """Further rows of a case add structures to it."""
    if (first.name, first.source, first.project) != (later.name, later.source, later.project):
        raise InputError(f"its case has the name of that on line {first.line}, or nearly; give each a name of its own")
    return replace(first, starts=tuple(dict.fromkeys(first.starts + later.starts)))


def _rows_in(home: Path, results: Path) -> Iterator[Row]:
    for path in _cases_in(home, results):
        is_case_folder = path.parent != home and _stem(path) == "image"
        others = (
            {"marks": path.parent.glob("marks.json"), "guide": path.parent.glob("guide.*")} if is_case_folder else {}
        )
        found = {"image": path} | {role: file for role, files in others.items() for file in sorted(files)[:1]}
        yield {role: f"./{file.relative_to(home).as_posix()}" for role, file in found.items()}


def _cases_in(home: Path, results: Path) -> list[Path]:
    cases = _files_in(home)
    for folder in filter(Path.is_dir, _visible(home)):
        if folder.name != RESULTS and not folder.name.startswith(EARLIER) and folder.resolve() != results.resolve():
            files = _files_in(folder)
            projects = [path for path in files if path.suffix.lower() == SUFFIX]
            images = [path for path in files if _stem(path) == "image"]
            cases += projects or images or ([folder] if _has_dicom(folder) else files)
    return sorted(cases, key=_natural_order)


def _files_in(folder: Path) -> list[Path]:
    """Projects, and the scans that have no project of their name."""
    files = list(filter(Path.is_file, _visible(folder)))
    projects = [path for path in files if path.suffix.lower() == SUFFIX]
    taken = {_stem(path) for path in projects}
    return projects + [path for path in files if path.name.lower().endswith(SCAN_SUFFIXES) and _stem(path) not in taken]


def _visible(folder: Path) -> list[Path]:
    """A folder that may not be read has nothing."""
    return [path for path in folder.glob("*") if not path.name.startswith(".")]


def _has_dicom(folder: Path) -> bool:
    files = (path for path in folder.rglob("*") if path.is_file() and os.access(path, os.R_OK))
    return any(map(is_dicom, islice(files, DICOM_SAMPLE)))


def _stem(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).stem


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix().casefold())
