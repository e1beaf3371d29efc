"""The options that several commands share, and the files behind them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import curvecast
from curvecast.aids import Aids
from curvecast.errors import InputError

if TYPE_CHECKING:
    from curvecast import Image

ModelFile = Annotated[Path | None, Option("--model", help="A model made by `learn`.")]
GuideFile = Annotated[Path | None, Option("--guide", help="Another tool's mask, as an uncertain guide.")]
ProbabilityFile = Annotated[Path | None, Option("--probability", help="A network's probability map, as evidence.")]
Labels = Annotated[
    list[int] | None, Option("--label", help="A label value of the structure; repeat for more. Default: all but 0.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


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
