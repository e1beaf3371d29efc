"""Describing an image, and comparing a result with a reference."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import curvecast
from curvecast.errors import naming
from curvecast_app.commands.console import print_facts
from curvecast_app.commands.options import (
    IMAGE_HELP,
    AsJson,
    Crossline,
    Domain,
    Inline,
    Labels,
    Segy,
    Series,
    Volume,
    pairs,
    read_source,
)


def compare(
    result: Annotated[Path, Argument(help="A folder of results, a histogram image or a mask.")],
    reference: Annotated[
        Path, Argument(help="A label image, .seg.nrrd, RTSTRUCT or SEG. The two are matched in physical space.")
    ],
    label: Labels = None,
    as_json: AsJson = False,
) -> None:
    """Dice, symmetric difference, L2 and surface distances, in physical units."""
    from curvecast.files.aids import names_structures, read_guide
    from curvecast.files.results import RESULT_NAMES
    from curvecast.masks import as_probability, is_label_image, select

    result = result / RESULT_NAMES[0] if result.is_dir() else result
    found, labels = curvecast.read_image(result), label or ()
    truth = (
        read_guide(reference, found, labels) if names_structures(reference) else curvecast.read_mask(reference, labels)
    )
    with naming(result):
        found = select(found, labels) if is_label_image(found) else as_probability(found)
    with naming(reference):
        print_facts(curvecast.compare(found, truth)._asdict(), as_json)


def info(
    file: Annotated[Path, Argument(help=IMAGE_HELP)],
    as_json: AsJson = False,
    header: Annotated[bool, Option("--header", help="Show a SEG-Y file's text header and layout.")] = False,
    series: Series = None,
    volume: Volume = None,
    domain: Domain = None,
    segy: Segy = None,
    inline: Inline = None,
    crossline: Crossline = None,
) -> None:
    """Describe an image as it is loaded, or list the series of a DICOM folder that has several."""
    from curvecast.files.segy import describe_segy
    from curvecast.image import extremes

    if header:
        found = describe_segy(file, **(pairs(segy) | {"domain": domain}))
        typer.echo(
            "\n".join([found.text, *(f"{name}: {fact}" for name, fact in found.facts.items()), found.problem or ""])
        )
        return
    # With --json, a script expects the facts of one image, or a failure.
    if series is None and not as_json and file.is_dir() and len(choices := curvecast.list_series(file)) > 1:
        typer.echo("\n".join([*map(str, choices), "Choose one with --series."]))
        return
    image = read_source(file, series, volume, domain, segy, inline, crossline)
    facts: dict[str, Any] = {name: getattr(image, name) for name in ("size", "spacing", "origin", "direction")}
    facts |= zip(("min", "max", "mean"), extremes(image) or (None,) * 3, strict=True)
    print_facts(facts, as_json)
