"""Opening the window."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import curvecast
from curvecast.errors import InputError
from curvecast.files.access import naming
from curvecast_app.commands.console import has_display
from curvecast_app.commands.options import (
    IMAGE_HELP,
    Crossline,
    Domain,
    GuideFile,
    Inline,
    Labels,
    ModelFile,
    ProbabilityFile,
    Segy,
    Series,
    Volume,
    open_source,
    read_aids,
)

if TYPE_CHECKING:
    pass


def open_window(
    file: Annotated[Path | None, Argument(help=IMAGE_HELP)] = None,
    marks: Annotated[Path | None, Option(help="Marks to start from.")] = None,
    model: ModelFile = None,
    guide: GuideFile = None,
    label: Labels = None,
    probability: ProbabilityFile = None,
    series: Series = None,
    volume: Volume = None,
    domain: Domain = None,
    segy: Segy = None,
    inline: Inline = None,
    crossline: Crossline = None,
) -> None:
    """Open the window. The word `open` may be left out."""
    if not file and (extra := marks or model or guide or probability):
        raise InputError(f"{extra}: name an image for it to go with")
    source, image = open_source(file, series, volume, domain, segy, inline, crossline) if file else (None, None)
    start = curvecast.read_marks(marks) if marks else []
    aids = read_aids(image, model, guide, label, probability) if image else None
    if not has_display():
        raise InputError("there is no display for the window; `curvecast sample` works without one")
    from curvecast_app.document import Document
    from curvecast_app.launch import launch

    with naming(marks or ""):
        document = Document(image, file.name, start, source=source, aids=aids) if image and file else None
    raise typer.Exit(launch(document))
