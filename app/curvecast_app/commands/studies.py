"""Exporting a project, and sampling a whole study."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import curvecast
from curvecast.errors import InputError, naming
from curvecast_app.commands.console import progress
from curvecast_app.commands.options import ModelFile, Threads
from curvecast_app.commands.saving import FORMAT_HELP, Exports, Out, Overwrite, saving

if TYPE_CHECKING:
    from curvecast.batch.case import Outcome

SOME_FAILED = 3
"""The exit status."""


def export(
    project: Annotated[Path, Argument(help="A .curvecast file. It is left as it is.")],
    out: Out,
    formats: Annotated[list[str] | None, Option("--format", metavar="FORMAT", help=FORMAT_HELP)] = None,
    resample: Annotated[
        bool, Option("--resample", help="Rerun what is not approved, from its marks and seed.")
    ] = False,
    image: Annotated[Path | None, Option(help="Where the project's image is now, if it has moved.")] = None,
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Sample a project's unfinished structures, and export all of them."""
    from curvecast.files.projects import LostImageError
    from curvecast.files.results import all_results_in, check_exports, write_project_results

    try:
        opened = curvecast.read_project(project, image)
    except LostImageError as error:
        raise InputError(f"{error}\nSay where the original is with --image") from None
    check_exports(opened.image, formats or ())
    inputs = [project, opened.source.path if opened.source else None]
    with saving(out, inputs, all_results_in(out), overwrite) as draft:
        with progress("Sampling"), naming(project):
            opened = (opened.without_results() if resample else opened).sampled(threads)
            if not (segments := opened.segments()):
                raise InputError("no structure has marks or a result")
        write_project_results(opened, draft, formats or ())
    typer.echo(f"{'; '.join(f'{each.name}: {each.status}' for each in segments)}. Results are in {out}")


def batch(
    cases: Annotated[Path, Argument(help="A CSV with a column `image`, or a folder of cases.")],
    out: Out,
    formats: Exports = None,
    seed: Annotated[int | None, Option(help="Default: 0, or a project's own.")] = None,
    samples: Annotated[int | None, Option(help="For each structure. Default: until settled.")] = None,
    model: ModelFile = None,
    jobs: Annotated[int | None, Option(help="Cases at a time. Default: one a core.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Use this Dask cluster.")] = None,
) -> None:
    """Sample every case of a list. Run it again to go on. The exit status is 3 if some cases failed."""
    from curvecast.batch.study import TABLE, run_batch

    counts = Counter[str]()

    def on_case(key: str, outcome: Outcome, share: float) -> None:
        counts[outcome.action] += 1
        words = f"{share:4.0%} {key}: {outcome.action}{f' ({outcome.note})' * bool(outcome.note)}"
        typer.echo(words, err=outcome.action == "failed")

    run_batch(
        cases,
        out,
        export=formats or (),
        seed=seed,
        samples=samples,
        model=model,
        jobs=jobs,
        scheduler=scheduler,
        on_case=on_case,
    )
    typer.echo(f"{', '.join(f'{count} {action}' for action, count in counts.items())}. The table is {out / TABLE}")
    if counts["failed"]:
        raise typer.Exit(SOME_FAILED)
