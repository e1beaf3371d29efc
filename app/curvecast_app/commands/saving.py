"""The folder that a command writes its results to."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from curvecast.files.staging import staging

FORMAT_HELP = "nifti, nrrd, seg-nrrd, seg, seg-fractional, rtstruct, stl, csv or report; repeat for more."
Out = Annotated[Path, Option(help="The folder for the results.")]
Exports = Annotated[list[str] | None, Option("--export", metavar="FORMAT", help=f"Also write {FORMAT_HELP}")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier results, rather than set them aside.")]


@contextmanager
def saving(out: Path, inputs: Iterable[Path | None], stale: Iterable[Path], overwrite: bool) -> Iterator[Path]:
    """Gives the folder of `staging` to write to, and says what became of earlier results."""
    with staging(out, filter(None, inputs), stale, overwrite) as stage:
        yield stage.draft
    if stage.earlier:
        typer.echo(f"Earlier results were moved to {stage.earlier}")
