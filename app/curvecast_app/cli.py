"""The command line. Slow imports wait until a command needs them."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import curvecast
from curvecast.aids import Aids
from curvecast.errors import InputError, MarkError
from curvecast.files.access import naming
from curvecast_app.wording import DISAGREEMENT, size_words, status_words

if TYPE_CHECKING:
    from curvecast import Image, Mark, Result

ModelFile = Annotated[Path | None, Option("--model", help="A model made by `learn`.")]
GuideFile = Annotated[Path | None, Option("--guide", help="Another tool's mask, as an uncertain guide.")]
ProbabilityFile = Annotated[Path | None, Option("--probability", help="A network's probability map, as evidence.")]
Labels = Annotated[
    list[int] | None, Option("--label", help="A label value of the structure; repeat for more. Default: all but 0.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]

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
    model: ModelFile = None,
    guide: GuideFile = None,
    label: Labels = None,
    probability: ProbabilityFile = None,
) -> None:
    """Open the window. The word `open` may be left out."""
    if not file and (extra := marks or model or guide or probability):
        raise InputError(f"{extra}: name an image for it to go with")
    image = curvecast.read_image(file) if file else None
    start = curvecast.read_marks(marks) if marks else []
    aids = _read_aids(image, model, guide, label, probability) if image else None
    if not _has_display():
        raise InputError("there is no display for the window; `curvecast sample` works without one")
    from curvecast_app.document import Document
    from curvecast_app.launch import launch

    with naming(marks or ""):
        document = Document(image, file.name, start, path=file, aids=aids) if image and file else None
    raise typer.Exit(launch(document))


@app.command("sample")
def sample(
    image: Annotated[Path, Argument(help="A NIfTI, NRRD, MetaImage, PNG or TIFF image.")],
    out: Annotated[Path, Option(help="The folder for the results.")],
    marks: Annotated[
        Path | None, Option(help="The marks, as JSON. Not needed with a guide or a probability map.")
    ] = None,
    model: ModelFile = None,
    guide: GuideFile = None,
    label: Labels = None,
    probability: ProbabilityFile = None,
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

    if not (marks or guide or probability):
        raise InputError("give --marks, --guide or --probability")
    loaded, given = curvecast.read_image(image), curvecast.read_marks(marks) if marks else []
    aids = _read_aids(loaded, model, guide, label, probability)
    prepare_folder(out, [path for path in (image, marks, model, guide, probability) if path])
    contrast = {"mean_outside": mean_outside, "mean_inside": mean_inside, "noise": noise}
    settings = {"samples": samples, "seed": seed, "evidence": evidence, "length_weight": length_weight, **contrast}
    try:
        _sample_to(out, loaded, given, threads, {**settings, **vars(aids), "keep_samples": save_samples})
    except MarkError as error:
        raise InputError(f"{marks or guide or probability}: {error}") from None


@app.command("learn")
def learn(
    folders: Annotated[list[Path], Argument(help="Folders that each hold image.* and label.*, or a folder of such.")],
    out: Annotated[Path, Option(help="The model's file.")],
    label: Labels = None,
) -> None:
    """Learn a structure's shape, its boundary's appearance and the calibration from finished cases."""
    from curvecast.files.cases import case_folders, read_cases
    from curvecast.files.models import check_free

    found = [case for folder in folders for case in case_folders(folder)]
    check_free(out)
    with _progress("Learning") as show:
        model = curvecast.learn(read_cases(found, label or ()), lambda share: show("Learning", share))
    curvecast.write_model(model, out)
    typer.echo(f"Learned from {len(found)} case{'s' * (len(found) > 1)}. The model is {out}")


@app.command("compare")
def compare(
    result: Annotated[Path, Argument(help="A folder of results, a histogram image or a mask.")],
    reference: Annotated[Path, Argument(help="A label image. The two are matched in physical space.")],
    label: Labels = None,
    as_json: AsJson = False,
) -> None:
    """Dice, symmetric difference, L2 and surface distances, in physical units."""
    from curvecast.files.results import RESULT_NAMES
    from curvecast.masks import as_probability, is_label_image, select

    result = result / RESULT_NAMES[0] if result.is_dir() else result
    found, truth = curvecast.read_image(result), curvecast.read_mask(reference, label or ())
    with naming(result):
        found = select(found, label or ()) if is_label_image(found) else as_probability(found)
    with naming(reference):
        _print(curvecast.compare(found, truth)._asdict(), as_json)


@app.command("info")
def info(file: Path, as_json: AsJson = False) -> None:
    """Describe an image as it is loaded."""
    import numpy as np

    image = curvecast.read_image(file)
    finite = image.values[np.isfinite(image.values)]
    extremes = (finite.min(), finite.max(), finite.mean(dtype=float)) if finite.size else None
    facts: dict[str, Any] = {name: getattr(image, name) for name in ("size", "spacing", "origin", "direction")}
    facts |= zip(("min", "max", "mean"), map(float, extremes) if extremes else (None,) * 3, strict=True)
    _print(facts, as_json)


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


def _read_aids(
    image: Image, model: Path | None, guide: Path | None, labels: list[int] | None, probability: Path | None
) -> Aids:
    from curvecast.files.aids import read_guide, read_probability

    if labels and not guide:
        raise InputError("--label chooses among the labels of --guide")
    return Aids(
        curvecast.read_model(model) if model else None,
        read_guide(guide, image, labels or ()) if guide else None,
        read_probability(probability, image) if probability else None,
    )


def _print(facts: dict[str, Any], as_json: bool) -> None:
    if as_json:
        typer.echo(json.dumps(facts))
        return
    for name, fact in facts.items():
        numbers = fact if isinstance(fact, tuple) else [fact]
        typer.echo(
            f"{name:<{max(map(len, facts))}}  {' '.join('–' if each is None else f'{each:g}' for each in numbers)}"
        )


@contextmanager
def _progress(first_words: str) -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal, and a function that shows words and the share that is done."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(first_words, total=None)
        yield lambda words, share: progress.update(task, description=words, total=1, completed=share)


def _sample_to(folder: Path, image: Image, marks: list[Mark], threads: int | None, settings: dict[str, Any]) -> Result:
    with _progress("Warming up") as show:

        def on_result(result: Result) -> None:
            show(f"{result.samples:,} samples", result.progress)

        result = curvecast.sample(image, marks, threads=threads, on_result=on_result, **settings)
        show("Writing", 1)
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
