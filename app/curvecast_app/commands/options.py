"""The options that several commands share, and the files behind them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import curvecast
from curvecast.aids import Aids
from curvecast.errors import InputError, UnclearError

if TYPE_CHECKING:
    from curvecast import Image
    from curvecast.files.sources import Source

IMAGE_HELP = "A DICOM folder, or a NIfTI, MGZ, NRRD, MetaImage, SEG-Y, PNG or TIFF file."
Series = Annotated[str | None, Option(help="The DICOM series, where a folder has several.")]
Volume = Annotated[int | None, Option(help="The volume of a 4D image, from 1.")]
Inline = Annotated[int | None, Option(help="Take this inline of a seismic cube as the section.")]
Crossline = Annotated[int | None, Option(help="Or this crossline.")]
Domain = Annotated[str | None, Option(help="time or depth: what a seismic image's vertical axis measures.")]
Segy = Annotated[
    list[str] | None,
    Option(metavar="KEY=VALUE", help="Override a SEG-Y header, such as inline_byte=9 or scalar=-100; repeat for more."),
]
ModelFile = Annotated[Path | None, Option("--model", help="A model made by `learn`.")]
GuideFile = Annotated[Path | None, Option("--guide", help="A mask, .seg.nrrd, RTSTRUCT or SEG, as an uncertain guide.")]
ProbabilityFile = Annotated[Path | None, Option("--probability", help="A network's probability map, as evidence.")]
Labels = Annotated[
    list[int] | None, Option("--label", help="A label value of the structure; repeat for more. Default: all but 0.")
]
Threads = Annotated[int | None, Option(help="Threads for the four chains. Default: one a core.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def pairs(options: list[str] | None) -> dict[str, str]:
    if wrong := [option for option in options or () if "=" not in option]:
        raise InputError(f"expected KEY=VALUE, not '{wrong[0]}'")
    parts = (option.partition("=") for option in options or ())
    return {key.strip().lower().replace("-", "_"): value.strip() for key, _, value in parts}


@contextmanager
def asking(flag: str) -> Iterator[None]:
    """Say how to answer a reader's question. The flag has {} in place of the option's name."""
    try:
        yield
    except UnclearError as error:
        start = f"--{error.option} " if error.option in ("series", "volume") else flag.format(error.option)
        choices = error.choices if len(error.choices) <= 12 else (*error.choices[:3], "...", error.choices[-1])
        raise InputError(f"{error}\nSay which with {start}{'|'.join(choices)}") from None


def source_of(
    path: Path,
    series: str | None,
    volume: int | None,
    domain: str | None,
    segy: list[str] | None,
    inline: int | None,
    crossline: int | None,
) -> Source:
    from curvecast.files.sources import Source

    named = {"series": series, "volume": volume, "domain": domain}
    options = pairs(segy) | {name: str(value) for name, value in named.items() if value is not None}
    return Source(path=path, options=options, inline=inline, crossline=crossline)


def read_source(path: Path, *choices: Any) -> Image:
    """`choices` are those of `source_of`."""
    source = source_of(path, *choices)
    with asking("--segy {}="):
        return source.read()


def read_aids(
    image: Image, model: Path | None, guide: Path | None, labels: list[int] | None, probability: Path | None
) -> Aids:
    from curvecast.files.aids import read_guide, read_probability

    if labels and not guide:
        raise InputError("--label chooses among the labels of --guide")
    return Aids(
        model=curvecast.read_model(model) if model else None,
        guide=read_guide(guide, image, labels or ()) if guide else None,
        probability=read_probability(probability, image) if probability else None,
    )
