"""The demos and the experiments."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import curvecast
from curvecast.errors import InputError, naming
from curvecast_app.commands.console import has_display, progress
from curvecast_app.commands.options import Labels
from curvecast_app.commands.sampling import describe, sample_to
from curvecast_app.commands.saving import Overwrite, saving


def demo(
    name: Annotated[str, Argument(help="prostate, noisy or salt.")] = "prostate",
    out: Annotated[Path | None, Option(help="Run without a window, and write the results and a figure here.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """A marked example on a generated image, sampling live."""
    from curvecast_app.demos import demo_of, phantom_named, structure_of

    if out is None and has_display():
        project, title = demo_of(name)
        from curvecast_app.document import Document
        from curvecast_app.launch import launch

        raise typer.Exit(launch(Document(project, title)))

    from curvecast.experiments.demos import write_demo
    from curvecast.files.figure import write_figure
    from curvecast.files.results import all_results_in

    phantom, out = phantom_named(name), out or Path(f"curvecast-demo-{name}")
    with saving(out, [], all_results_in(out), overwrite) as draft:
        write_demo(phantom, draft)
        result, found = sample_to(draft, phantom.image, structure_of(phantom))
        write_figure(result, draft / "figure.png")
    describe(result, found, out)


def experiment(
    name: Annotated[
        str,
        Argument(
            help="noisy, prostate-and-rectum, thalami, neighbour-slices, gaps, orthogonal, two-circles, "
            "salt-circle, two-salt-bodies, salt-sheet or all."
        ),
    ],
    out: Annotated[Path, Option(help="The folder for each one's figure and numbers.")],
    image: Annotated[Path | None, Option(help="A real volume, in place of the generated one.")] = None,
    mask: Annotated[list[Path] | None, Option(help="Its label image; repeat to join several.")] = None,
    label: Labels = None,
    seed: Annotated[int, Option(min=0, help="For the noise and the chains.")] = 0,
    samples: Annotated[int | None, Option(help="For each run. Default: until settled.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Rerun an experiment of the paper or the thesis."""
    from curvecast.experiments.catalogue import EXPERIMENTS, ON_ANY_VOLUME
    from curvecast.files.aids import read_guide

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
    names = list(known) if name == "all" else [name]
    with progress(names[0]) as show:
        for number, each in enumerate(names):
            show(each, number / len(names))
            with saving(out, [image, *(mask or ())], [], overwrite) as draft:
                known[each](seed, samples, *case).write(draft, each)
    typer.echo(f"The figures and their numbers are in {out}")
