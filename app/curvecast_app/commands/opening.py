"""Opening the window."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from typer import Argument, Option

import curvecast
from curvecast.errors import InputError, UnclearError, naming
from curvecast_app.commands.console import has_display
from curvecast_app.commands.options import (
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
    asking,
    read_aids,
    source_of,
)

if TYPE_CHECKING:
    from collections.abc import Callable

    from curvecast import Project
    from curvecast_app.window import Window


def open_window(
    file: Annotated[Path | None, Argument(help="An image, a DICOM folder, a project or a CSV of cases.")] = None,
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
    from curvecast.files.projects import LostImageError
    from curvecast.placing import place
    from curvecast_app.suffixes import kind_of

    kind, extra = kind_of(file) if file else None, marks or model or guide or probability
    if extra and kind != "image":
        raise InputError(f"{extra}: name an image for it to go with")
    if not file:
        _launch()
    elif kind == "cases":
        from curvecast.files.case_lists import read_case_list

        read_case_list(file)
        _launch(then=lambda window: window.study.open(file))
    elif kind == "project":
        try:
            _launch(curvecast.read_project(file), file.name, file)
        except LostImageError:
            _launch(then=lambda window: window.open(lambda: window.opening.project(file)))
    else:
        source = source_of(file, series, volume, domain, segy, inline, crossline)
        with asking("--segy {}="):
            try:
                image = source.read()
            except UnclearError:
                if extra or not has_display():
                    raise
                _launch(then=lambda window: window.open(lambda: window.opening.source(source)))
        start = tuple(curvecast.read_marks(marks)) if marks else ()
        structure = curvecast.Structure(marks=start, aids=read_aids(image, model, guide, label, probability))
        with naming(marks or file):
            place(image, start)
        _launch(curvecast.Project(image, (structure,), source), file.name)


def _launch(
    project: Project | None = None,
    name: str = "",
    path: Path | None = None,
    then: Callable[[Window], None] | None = None,
) -> NoReturn:
    if not has_display():
        raise InputError("there is no display for the window; `curvecast sample` works without one")
    from curvecast_app.document import Document
    from curvecast_app.launch import launch

    raise typer.Exit(launch(Document(project, name, path) if project else None, then))
