"""Every case of a list, and the table of their results."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from curvecast.batch.case import Outcome
from curvecast.batch.cores import on_cores
from curvecast.batch.options import Options
from curvecast.batch.scheduler import on_cluster
from curvecast.errors import InputError, naming, validating
from curvecast.files.access import PathLike, check_no_input
from curvecast.files.case_lists import CaseEntry, read_case_list
from curvecast.files.models import read_model
from curvecast.files.segments import write_csv
from curvecast.files.segments.formats import check_formats
from curvecast.files.staging import clear_drafts, staging
from curvecast.settings import Settings

TABLE = "results.csv"
COLUMNS = "case structure label size_p10 size_p50 size_p90 unit status doubt seed project line error"


def run_batch(
    cases: PathLike,
    out: PathLike,
    *,
    export: Iterable[str] = (),
    seed: int | None = None,
    samples: int | None = None,
    model: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_case: Callable[[str, Outcome, float], None] | None = None,
) -> list[dict[str, Any]]:
    """Sample and export the cases of `read_case_list`, going on from what `out` holds. Gives the rows of its table.

    A case that fails has a row with an `error`. `on_case` is told each case's key and outcome, and the share that is
    done. Processes are spawned, so a script needs `if __name__ == "__main__":`. Raises `InputError` for a bad list.
    """
    folder = Path(os.path.normpath(Path(out).absolute()))
    options = Options(
        folder,
        (export,) if isinstance(export, str) else tuple(export),
        seed,
        samples,
        Path(model).absolute() if model else None,
    )
    _check(options, jobs, scheduler)
    entries, outcomes = read_case_list(cases, folder), {}
    with naming(out):
        check_no_input([folder / TABLE], [Path(cases)])
    clear_drafts(folder)
    with staging(folder) as stage:
        ending = on_cluster(entries, options, scheduler) if scheduler else on_cores(entries, options, jobs)
        with closing(ending):
            for entry, outcome in ending:
                outcomes[entry.key] = outcome
                if on_case:
                    on_case(entry.key, outcome, len(outcomes) / len(entries))
        rows = [row for entry in entries for row in _rows(entry, outcomes[entry.key], folder)]
        write_csv(rows, stage.draft / TABLE)
    return rows


def _check(options: Options, jobs: int | None, scheduler: str | None) -> None:
    """Whatever would fail every case."""
    check_formats(options.formats)
    if jobs is not None and (jobs < 1 or scheduler):
        raise InputError("jobs: there must be at least one, and a cluster chooses its own")
    if options.model:
        read_model(options.model)
    with validating():
        Settings.model_validate(options.settings)


def _rows(entry: CaseEntry, outcome: Outcome, folder: Path) -> list[dict[str, Any]]:
    project = Path(os.path.relpath(entry.project, folder)) if entry.project.drive == folder.drive else entry.project
    shared = {"case": entry.name if entry.is_named else entry.key, "project": project.as_posix()}
    rows = outcome.rows or [{"status": "failed", "error": outcome.note}]
    return [dict.fromkeys(COLUMNS.split(), "") | shared | {"line": entry.line or ""} | row for row in rows]
