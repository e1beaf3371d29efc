"""Learning a model."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import curvecast
from curvecast_app.commands.console import progress
from curvecast_app.commands.options import Labels
from curvecast_app.commands.saving import Overwrite, saving


def learn(
    folders: Annotated[list[Path], Argument(help="Folders that each hold image.* and label.*, or a folder of such.")],
    out: Annotated[Path, Option(help="The model's file.")],
    label: Labels = None,
    overwrite: Overwrite = False,
) -> None:
    """Learn a structure's shape, its boundary's appearance and the calibration from finished cases."""
    from curvecast.files.cases import case_folders, read_cases
    from curvecast.files.models import check_free

    found = [case for folder in folders for case in case_folders(folder)]
    check_free(out)
    with saving(out.parent, [], [], overwrite) as draft, progress("Learning") as show:
        model = curvecast.learn(read_cases(found, label or ()), lambda share: show("Learning", share))
        curvecast.write_model(model, draft / out.name)
    typer.echo(f"Learned from {len(found)} case{'s' * (len(found) > 1)}. The model is {out}")
