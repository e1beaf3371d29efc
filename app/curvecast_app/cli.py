"""The command line. Slow imports wait until a command needs them."""

from __future__ import annotations

import sys
from dataclasses import replace
from functools import reduce
from importlib.metadata import version
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import curvecast
from curvecast.errors import InputError, MarkError
from curvecast.files.access import naming
from curvecast_app.console import has_display, print_facts, progress
from curvecast_app.options import AsJson, GuideFile, Labels, ModelFile, ProbabilityFile, read_aids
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
    aids = read_aids(image, model, guide, label, probability) if image else None
    if not has_display():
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
    evidence: Annotated[str, Option(help="auto, none, chan-vese, histograms or band.")] = "auto",
    mean_outside: Annotated[float | None, Option(help="For chan-vese. Default: learned.")] = None,
    mean_inside: Annotated[float | None, Option(help="For chan-vese. Default: learned.")] = None,
    noise: Annotated[float | None, Option(help="Its standard deviation, for chan-vese. Default: learned.")] = None,
    band_width: Annotated[float | None, Option(help="For band: how far from the boundary it looks.")] = None,
    length_weight: Annotated[
        float | None, Option(help="The energy of a unit of boundary length, or of area in 3D.")
    ] = None,
    by_slices: Annotated[bool, Option("--by-slices", help="Measure that area as a stack of slices.")] = False,
    exemplar: Annotated[
        list[Path] | None, Option(help="A mask or marks for the Parzen shape prior; repeat for more.")
    ] = None,
    exemplar_weight: Annotated[list[float] | None, Option(help="One for each exemplar. Default: equal.")] = None,
    shape_weight: Annotated[float, Option(help="The energy of missing the whole of an exemplar.")] = 60.0,
    energy: Annotated[Path | None, Option(help="A Python file to run, which defines energy(mask, image).")] = None,
    pieces: Annotated[int | None, Option(help="The number of pieces in every sample. Default: free.")] = None,
    sampler: Annotated[str, Option(help="hamiltonian, published or descent.")] = "hamiltonian",
    explore: Annotated[bool, Option("--explore", help="Look for separate answers with tempered chains.")] = False,
    clusters: Annotated[bool, Option("--clusters", help="Also write the clusters, as exploring always does.")] = False,
    modes: Annotated[bool, Option("--modes", help="Also write the principal modes.")] = False,
    save_samples: Annotated[bool, Option("--save-samples", help="Also write every sample to samples.npz.")] = False,
) -> None:
    """Sample the boundaries that agree with the marks, and write the results."""
    from curvecast.files.aids import read_energy, read_exemplar
    from curvecast.files.results import prepare_folder

    sources = [path for path in (marks, guide, probability, *(exemplar or ())) if path]
    if not sources:
        raise InputError("give --marks, --guide, --probability or --exemplar")
    loaded, given = curvecast.read_image(image), curvecast.read_marks(marks) if marks else []
    aids = replace(
        read_aids(loaded, model, guide, label, probability),
        exemplars=[read_exemplar(path, loaded) for path in exemplar or ()],
        exemplar_weights=exemplar_weight or (),
        energy=read_energy(energy, loaded) if energy else None,
    )
    prepare_folder(out, [image, *sources])
    choices = vars(aids) | {"samples": samples, "seed": seed, "threads": threads, "keep_samples": save_samples}
    choices |= {"evidence": evidence, "mean_outside": mean_outside, "mean_inside": mean_inside, "noise": noise}
    choices |= {"band_width": band_width, "length_weight": length_weight, "by_slices": by_slices}
    choices |= {"shape_weight": shape_weight, "pieces": pieces, "sampler": sampler, "explore": explore}
    try:
        _sample_to(out, loaded, given, choices, clusters, modes)
    except MarkError as error:
        raise InputError(f"{sources[0]}: {error}") from None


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
    with progress("Learning") as show:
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
        print_facts(curvecast.compare(found, truth)._asdict(), as_json)


@app.command("info")
def info(file: Path, as_json: AsJson = False) -> None:
    """Describe an image as it is loaded."""
    import numpy as np

    image = curvecast.read_image(file)
    finite = image.values[np.isfinite(image.values)]
    extremes = (finite.min(), finite.max(), finite.mean(dtype=float)) if finite.size else None
    facts: dict[str, Any] = {name: getattr(image, name) for name in ("size", "spacing", "origin", "direction")}
    facts |= zip(("min", "max", "mean"), map(float, extremes) if extremes else (None,) * 3, strict=True)
    print_facts(facts, as_json)


@app.command("demo")
def demo(
    name: Annotated[str, Argument(help="prostate or noisy.")] = "prostate",
    out: Annotated[Path | None, Option(help="Run without a window, and write the results and a figure here.")] = None,
) -> None:
    """A marked example on a generated image, sampling live."""
    from curvecast.experiments.phantoms import PHANTOMS

    if name not in PHANTOMS:
        raise InputError(f"there is no demo '{name}'; choose from {', '.join(PHANTOMS)}")
    if out is None and has_display():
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
    write_figure(_sample_to(out, phantom.image, phantom.marks, phantom.choices()), out / "figure.png")


@app.command("experiment")
def experiment(
    name: Annotated[
        str,
        Argument(help="noisy, prostate-and-rectum, thalami, neighbour-slices, gaps, orthogonal, two-circles or all."),
    ],
    out: Annotated[Path, Option(help="The folder for each one's figure and numbers.")],
    image: Annotated[Path | None, Option(help="A real volume, in place of the generated one.")] = None,
    mask: Annotated[list[Path] | None, Option(help="Its label image; repeat to join several.")] = None,
    label: Labels = None,
    seed: Annotated[int, Option(min=0, help="For the noise and the chains.")] = 0,
    samples: Annotated[int | None, Option(help="For each run. Default: until settled.")] = None,
) -> None:
    """Rerun an experiment of the paper or the thesis."""
    from curvecast.experiments.catalogue import EXPERIMENTS, ON_ANY_VOLUME
    from curvecast.files.aids import read_guide
    from curvecast.files.results import prepare_folder

    known, case = ON_ANY_VOLUME if image else EXPERIMENTS, []
    if name not in (*known, "all"):
        raise InputError(
            f"there is no experiment '{name}'{' on a real volume' * bool(image)}; choose from {', '.join(known)}"
        )
    if bool(image) != bool(mask):
        raise InputError("--image and --mask go together")
    if image and mask:
        loaded = curvecast.read_image(image)
        joined = reduce(or_, (read_guide(path, loaded, label or ()).values for path in mask))
        with naming(image):
            if len(loaded.long_axes) < 3:
                raise InputError("the experiments need a volume")
            case = [curvecast.Case.of(loaded, replace(loaded, values=joined))]
    prepare_folder(out, [])
    names = list(known) if name == "all" else [name]
    with progress(names[0]) as show:
        for number, each in enumerate(names):
            show(each, number / len(names))
            known[each](seed, samples, *case).write(out, each)
    typer.echo(f"The figures and their numbers are in {out}")


def _sample_to(
    folder: Path, image: Image, marks: list[Mark], choices: dict[str, Any], clusters: bool = False, modes: bool = False
) -> Result:
    with progress("Warming up") as show:

        def on_result(result: Result) -> None:
            show(f"{result.samples:,} samples", result.progress)

        result = curvecast.sample(image, marks, on_result=on_result, **choices)
        show("Writing", 1)
        found = curvecast.clusters_of(result) if clusters or result.is_exploring else []
        curvecast.write_results(result, folder, found, curvecast.modes_of(result) if modes else None)
    typer.echo(f"{', '.join(filter(None, size_words(result)))}. {status_words(result)}. Results are in {folder}")
    if len(found) > 1:
        typer.echo(f"There are {len(found)} separate answers: {', '.join(f'{each.weight:.0%}' for each in found)}.")
    if result.status == "chains disagree":
        typer.echo(f"The chains disagree. {DISAGREEMENT}", err=True)
    return result
