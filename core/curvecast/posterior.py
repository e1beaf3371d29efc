"""From marks and aids to what the chains sample: a conditioned prior, and a cost image."""

from collections.abc import Callable

import numpy as np

from curvecast.aids import Aids
from curvecast.energies.appearance import appearance_costs
from curvecast.energies.evidence import EVIDENCE, costs_from_marks
from curvecast.energies.probability import probability_costs
from curvecast.energies.surroundings import Surroundings
from curvecast.errors import InputError
from curvecast.files.access import naming
from curvecast.image import Image
from curvecast.masks import as_probability, mask_on, onto
from curvecast.prior.conditioned import Prior
from curvecast.prior.exemplars import Frame, Likeness
from curvecast.prior.guide import fit_guide
from curvecast.prior.scales import looseness_of_mask
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements
from curvecast.samplers.search import first_guide
from curvecast.settings import Settings


def set_up(
    image: Image,
    said: Statements,
    settings: Settings,
    aids: Aids,
    rng: np.random.Generator,
    search: Callable[[Shape], Shape],
) -> tuple[Prior, np.ndarray]:
    """`search` moves a guide that the marks leave loose to where the image has a body."""
    model, shape = aids.model, said.voxels.shape
    if model and model.ndim != len(shape):
        raise InputError(f"the model was learned from {model.ndim}D images, and this one is {len(shape)}D")
    with naming("the probability map"):
        chances = aids.probability and as_probability(aids.probability)
    given, looseness = aids.guide or chances, 1.0
    if given:
        with naming("the guide" if aids.guide else "the probability map"):
            start = Shape.from_mask(said.voxels, mask_on(image, given).reshape(shape))
        guide, looseness = fit_guide(said, start), looseness_of_mask(said, start)
    else:
        guide, is_loose = first_guide(said, settings)
        guide = search(guide) if is_loose and not model else guide
    likeness = model and Likeness.to(said, guide, image.bearings, model.exemplars)
    if model and likeness and not given:
        guide, looseness = likeness.guide(), model.looseness_for(len(said.outlined))

    # With only a sketch, `auto` is a plain model of the image, as `chan-vese` always is.
    is_drawn = bool(len(said.pins.points) or given or model)
    has_hand = is_drawn and settings.evidence != "chan-vese"
    prior, values = Prior.around(said, guide, looseness, has_hand), image.values.reshape(shape)
    if settings.evidence != "auto" or not (given or model):
        costs = EVIDENCE[settings.evidence](prior, values, settings, rng)
    else:
        around = Surroundings.of(prior, values)
        # Whatever made a mask has seen the image already, so only marks give something new to learn from.
        costs = costs_from_marks(around, rng) if len(said.pins.points) else np.zeros(prior.grid.shape, np.float32)
        if model and likeness:
            costs += appearance_costs(around, model.network, Frame.of(guide, image.bearings, likeness.is_mirrored))
    if chances:
        costs = costs + probability_costs(prior, onto(image, chances).reshape(shape))
    return prior, costs
