"""A table of the structures' sizes, with their intervals."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from curvecast.files.access import PathLike, replacing
from curvecast.files.segments.job import Files, Job
from curvecast.image import Image
from curvecast.segment import Segment
from curvecast.units import units_of

FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
"""The last four are the full-width forms of the first."""


def size_rows(image: Image, segments: Iterable[Segment]) -> list[dict[str, object]]:
    """One for each: structure, label, size_p10, size_p50, size_p90, unit and status."""
    units = units_of(image)
    return [
        {
            "structure": segment.name,
            "label": segment.label,
            **{f"size_{key}": float(f"{size * units.size_factor:.6g}") for key, size in segment.size._asdict().items()},
            "unit": units.size,
            "status": segment.status,
        }
        for segment in segments
    ]


def write_csv(rows: Sequence[Mapping[str, object]], path: PathLike) -> None:
    """The columns are the rows' keys, in the order in which they first appear. Text stays text in a spreadsheet."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    # Without the byte order mark, Excel does not take the file for UTF-8.
    with replacing(Path(path)) as draft, draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        file.write(",".join(columns) + "\r\n")
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([_inert(row.get(key, "")) for key in columns] for row in rows)


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS) else value


def files(job: Job) -> Files:
    return {"sizes.csv": partial(write_csv, size_rows(job.image, job.segments))}
