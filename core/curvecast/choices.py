"""The keywords of `sample`, which are the fields of `Settings` and of `Aids`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any, TypedDict

import numpy as np

from curvecast.aids import Aids
from curvecast.errors import naming, validating
from curvecast.evidence.histograms import Histograms
from curvecast.gravity import Gravity
from curvecast.image import Image, ImageLike
from curvecast.model import Model
from curvecast.settings import Evidence, Sampler, Settings


class Choices(TypedDict, total=False):
    """For editors and type checkers. `Settings` and `Aids` say what each means."""

    samples: int | None
    seed: int
    evidence: Evidence
    mean_outside: float | None
    mean_inside: float | None
    noise: float | None
    band_width: float | None
    length_weight: float | None
    by_slices: bool
    shape_weight: float
    pieces: int | None
    sampler: Sampler
    explore: bool
    keep_samples: bool

    model: Model | None
    guide: "ImageLike | None"
    probability: "ImageLike | None"
    histograms: Histograms | None
    exemplars: Sequence[ImageLike]
    exemplar_weights: Sequence[float]
    energy: Callable[[np.ndarray], float] | None
    gravity: Gravity | None


def changed(image: Image, settings: Settings, aids: Aids, choices: Mapping[str, Any]) -> tuple[Settings, Aids]:
    """With the choices in place of their own fields. An array among them lies on the image's grid."""
    given = {field.name: choices.get(field.name, getattr(aids, field.name)) for field in fields(Aids)}
    with validating():
        settings = Settings(**settings.model_dump() | {name: choices[name] for name in choices.keys() - given})
    for name in ("guide", "probability"):
        with naming(name):
            given[name] = None if given[name] is None else Image.of(given[name], image)
    with naming("exemplars"):
        given["exemplars"] = [Image.of(each, image) for each in given["exemplars"]]
    return settings, Aids(**given)
