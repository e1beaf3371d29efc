"""The command line. Slow imports wait until a command needs them."""

from __future__ import annotations

import json
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import curvecast
from curvecast.errors import InputError, MarkError
from curvecast.files.access import naming
from curvecast_app.wording import DISAGREEMENT, size_words, status_words

if TYPE_CHECKING:
    from curvecast import Image, Mark, Result

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def main() -> None:
    arguments = sys.argv[1:]
    commands = {command.name for command in app.registered_commands}
    if not arguments or not (arguments[0] in commands or arguments[0] in ("--help", "--version")):
        arguments = ["open", *arguments]
    try:
        app(arguments, prog_name="curvecast")
    except InputError as error:
        typer.echo(f"curvecast: {error}", err=True)
        sys.exit(2)


@app.callback(invoke_without_command=True)
def about(show_version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """Draw the part of a boundary that you are sure of; sample the rest, with confidence bounds.

    `curvecast FILE` opens the window on an image. For research; not a medical device.
    """
    if show_version:
        typer.echo(f"curvecast {version('curvecast')}")
        raise typer.Exit


@app.command("open")
def open_window(
    file: Annotated[Path | None, Argument(help="A NIfTI, NRRD, MetaImage, PNG or TIFF image.")] = None,
    marks: Annotated[Path | None, Option(help="Marks to start from.")] = None,
) -> None:
    """Open the window. The word `open` may be left out."""
    if marks and not file:
        raise InputError(f"{marks}: marks need an image to go on")
    image = curvecast.read_image(file) if file else None
    start = curvecast.read_marks(marks) if marks else []
    if not _has_display():
        raise InputError("there is no display for the window; `curvecast sample` works without one")
    from curvecast_app.document import Document
    from curvecast_app.launch import launch

    with naming(marks or ""):
        document = Document(image, file.name, start, path=file) if image and file else None
    raise typer.Exit(launch(document))


@app.command("sample")
def sample(
    image: Annotated[Path, Argument(help="A NIfTI, NRRD, MetaImage, PNG or TIFF image.")],
    marks: Annotated[Path, Option(help="The marks, as JSON.")],
    out: Annotated[Path, Option(help="The folder for the results.")],
    samples: Annotated[int | None, Option(help="Samples over all chains. Default: until settled.")] = None,
    seed: Annotated[int, Option(help="The same seed gives the same result.")] = 0,
    threads: Annotated[int | None, Option(help="Threads for the four chains. Default: one a core.")] = None,
    evidence: Annotated[str, Option(help="auto, none or chan-vese.")] = "auto",
    mean_outside: Annotated[float | None, Option(help="For chan-vese. Default: learned.")] = None,
    mean_inside: Annotated[float | None, Option(help="For chan-vese. Default: learned.")] = None,
    noise: Annotated[float | None, Option(help="Its standard deviation, for chan-vese. Default: learned.")] = None,
    length_weight: Annotated[float, Option(help="The energy of a unit of boundary length, or of area in 3D.")] = 0.0,
    save_samples: Annotated[bool, Option("--save-samples", help="Also write every sample to samples.npz.")] = False,
) -> None:
    """Sample the boundaries that agree with the marks, and write the results."""
    from curvecast.files.results import prepare_folder

    loaded, given = curvecast.read_image(image), curvecast.read_marks(marks)
    prepare_folder(out, [image, marks])
    contrast = {"mean_outside": mean_outside, "mean_inside": mean_inside, "noise": noise}
    settings = {"samples": samples, "seed": seed, "evidence": evidence, "length_weight": length_weight, **contrast}
    try:
        _sample_to(out, loaded, given, threads, {**settings, "keep_samples": save_samples})
    except MarkError as error:
        raise InputError(f"{marks}: {error}") from None


@app.command("info")
def info(file: Path, as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False) -> None:
    """Describe an image as it is loaded."""
    import numpy as np

    image = curvecast.read_image(file)
    finite = image.values[np.isfinite(image.values)]
    extremes = (finite.min(), finite.max(), finite.mean(dtype=float)) if finite.size else None
    facts: dict[str, Any] = {name: getattr(image, name) for name in ("size", "spacing", "origin", "direction")}
    facts |= zip(("min", "max", "mean"), map(float, extremes) if extremes else (None,) * 3, strict=True)
    if as_json:
        typer.echo(json.dumps(facts))
        return
    for name, fact in facts.items():
        typer.echo(f"{name:<10} {' '.join(f'{number:g}' for number in np.array(fact, float).ravel())}")


@app.command("demo")
def demo(
    name: Annotated[str, Argument(help="prostate or noisy.")] = "prostate",
    out: Annotated[Path | None, Option(help="Run without a window, and write the results and a figure here.")] = None,
) -> None:
    """A marked example on a generated image, sampling live."""
    from curvecast.experiments.phantoms import PHANTOMS

    if name not in PHANTOMS:
        raise InputError(f"there is no demo '{name}'; choose from {', '.join(PHANTOMS)}")
    if out is None and _has_display():
        from curvecast_app.document import Document
        from curvecast_app.launch import launch

        raise typer.Exit(launch(Document.of_demo(name)))

    from curvecast.files.figure import write_figure
    from curvecast.files.images import write_image
    from curvecast.files.results import prepare_folder

    phantom, out = PHANTOMS[name](), out or Path(f"curvecast-demo-{name}")
    prepare_folder(out, [])
    write_image(phantom.image, out / "demo-image.nii.gz")
    curvecast.write_marks(phantom.marks, out / "demo-marks.json")
    write_figure(_sample_to(out, phantom.image, phantom.marks, None, phantom.settings.model_dump()), out / "figure.png")


def _sample_to(folder: Path, image: Image, marks: list[Mark], threads: int | None, settings: dict[str, Any]) -> Result:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Warming up", total=None)

        def show(result: Result) -> None:
            progress.update(task, description=f"{result.samples:,} samples", total=1, completed=result.progress)

        result = curvecast.sample(image, marks, threads=threads, on_result=show, **settings)
        progress.update(task, description="Writing")
        curvecast.write_results(result, folder)
    size, interval = size_words(result)
    typer.echo(f"{size} (10 to 90%: {interval}). {status_words(result)}. Results are in {folder}")
    if result.status == "chains disagree":
        typer.echo(f"The chains disagree. {DISAGREEMENT}", err=True)
    return result


def _has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
