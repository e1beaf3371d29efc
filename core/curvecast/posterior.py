"""From marks and aids to what is sampled: a guide, the prior round it, and the energies."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from curvecast.aids import Aids
from curvecast.attraction import Attraction
from curvecast.energies.gravity import Response
from curvecast.energies.parzen import make_parzen
from curvecast.energies.terms import Energies
from curvecast.errors import InputError, naming
from curvecast.evidence.histograms import usual_strip_width
from curvecast.evidence.kinds import EVIDENCE, Inquiry
from curvecast.evidence.probability import probability_costs
from curvecast.image import Image
from curvecast.masks import as_probability, mask_on, onto
from curvecast.model import Model
from curvecast.prior.base import Base
from curvecast.prior.conditioned import Prior
from curvecast.prior.exemplars import Frame, Likeness
from curvecast.prior.guide import first_guide, fit_guide
from curvecast.prior.roof import Roof, ceiling
from curvecast.prior.scales import looseness_of_mask
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements
from curvecast.prior.tops import clear_over_wells, layers_of
from curvecast.settings import Settings

UNSEEN_LOOSENESS = 1.3
"""With gravity a sketch is a guess at a body that no one has seen."""
TENSION = {2: 2.5, 3: 4.0}
"""The length weight, in radii, of the samplers that have no other prior. By the number of axes."""


@dataclass(frozen=True, eq=False)
class Posterior:
    image: Image
    said: Statements
    settings: Settings
    aids: Aids
    guide: Shape
    looseness: float = 1.0
    is_loose: bool = False
    """Whether the marks leave it to the image to say where the body is."""
    is_mirrored: bool = False
    """Whether the body is on the other side of the patient from the model's."""
    sketched: Shape | None = None
    """The guide before pilots moved it."""
    roof: Roof | None = None
    """With gravity, the tops that the marks draw, or the ground."""
    base: Base | None = None
    """In place of the usual prior, if all of the body lies under those tops."""

    @classmethod
    def of(cls, image: Image, said: Statements, settings: Settings, aids: Aids) -> Self:
        if aids.model and aids.model.ndim != said.voxels.ndim:
            raise InputError(
                f"the model was learned from {aids.model.ndim}D images, and this one is {said.voxels.ndim}D"
            )
        posterior = (
            cls._with_gravity(image, said, settings, aids)
            if aids.gravity
            else cls._from(image, said, settings, aids, said)
        )
        return posterior._fitted_to(aids.model) if aids.model and not posterior.base else posterior

    @classmethod
    def _from(cls, image: Image, said: Statements, settings: Settings, aids: Aids, start: Statements) -> Self:
        """Round a given mask, or else round the guide that the marks of `start` imply."""
        if mask := _given_mask(image, said, aids):
            looseness = looseness_of_mask(said, mask) if aids.has_mask else 1
            return cls(image, said, settings, aids, fit_guide(said, mask), looseness)
        guide, is_loose = first_guide(start, may_search=settings.evidence != "none" or bool(aids.gravity))
        return cls(image, said, settings, aids, guide, UNSEEN_LOOSENESS if aids.gravity else 1, is_loose)

    @classmethod
    def _with_gravity(cls, image: Image, said: Statements, settings: Settings, aids: Aids) -> Self:
        """A base under the drawn tops, unless something puts a part of the body elsewhere."""
        assert aids.gravity
        attraction, tops, start = Attraction.on(image, aids.gravity), None, said
        if layers := layers_of(said, attraction):
            base, sketches = Base.under(layers, attraction), said.of_kind("sketch")
            tops = base.roof
            if not aids.give_a_start:
                if all(tops.covers(mark.points) for mark in sketches):
                    return cls(image, said, settings, aids, base.guide, roof=tops, base=base)
                start = replace(said, marks=[*said.marks, *base.sketches(sketches)])
        roof = ceiling(tops, said.voxels, np.maximum(attraction.ground(said.voxels), clear_over_wells(said)))
        return replace(cls._from(image, said, settings, aids, start), roof=roof)

    def _fitted_to(self, model: Model) -> Self:
        """The model's shapes become the guide, unless a mask is."""
        likeness = Likeness.to(self.said, self.guide, self.image.bearings, model.exemplars)
        is_loose = self.is_loose and self.settings.evidence != "auto"
        sided = replace(self, is_mirrored=likeness.is_mirrored, is_loose=is_loose)
        if self.aids.has_mask:
            return sided
        return replace(sided, guide=likeness.guide(), looseness=model.looseness_for(len(self.said.outlined)))

    def moved_to(self, guide: Shape) -> Self:
        return replace(self, guide=guide, sketched=self.guide)

    @property
    def values(self) -> np.ndarray:
        return self.image.values.reshape(self.said.voxels.shape)

    @property
    def may_roam(self) -> bool:
        """Whether nothing but a start says where the body is."""
        is_held = self.aids.has_mask or self.aids.gravity
        return all(mark.kind == "sketch" for mark in self.said.marks) and not is_held

    def prior(self, margin: float = 0.0) -> Prior:
        """`margin` widens the part of the image that the body may occupy."""
        if self.base:
            return self.base.prior(has_image=self.settings.evidence != "none" and self.values.min() < self.values.max())
        # With only a sketch, `auto` is a plain model of the image, as the paper's likelihoods always are.
        is_drawn = len(self.said.pins.points) or self.aids.has_mask or self.aids.model
        has_hand = (
            bool(is_drawn) and self.settings.evidence in ("auto", "none") and self.settings.sampler == "hamiltonian"
        )
        # Gravity sees the body itself, and not an expert's line round it.
        has_hand &= not self.aids.gravity
        margin += self._strip_width * (self.settings.evidence == "band")
        return Prior.around(self.said, self.guide, self.looseness, has_hand, margin, self.roof)

    def energies(self, prior: Prior, rng: np.random.Generator) -> Energies:
        settings, aids, ndim = self.settings, self.aids, prior.grid.ndim
        energies = replace(self.evidence(prior, rng), gravity=self.response(prior))
        if aids.probability:
            chances = onto(self.image, as_probability(aids.probability)).reshape(self.values.shape)
            energies = replace(energies, costs=energies.costs + probability_costs(prior, chances))
        if aids.exemplars:
            weights = list(aids.exemplar_weights) or [1.0] * len(aids.exemplars)
            energies = replace(
                energies, parzen=make_parzen(prior, self._exemplar_masks, weights, settings.shape_weight)
            )
        weight = settings.length_weight
        if weight is None:
            weight = 0 if settings.sampler == "hamiltonian" else TENSION[ndim] / self.guide.size ** (ndim - 1)
        by_slices = ndim == 3 and (settings.by_slices or settings.sampler == "published")
        return replace(energies, length_weight=weight, slice_axis=self._slice_axis if by_slices else None)

    def response(self, prior: Prior) -> Response | None:
        return Response.of(Attraction.on(self.image, self.aids.gravity), prior) if self.aids.gravity else None

    def evidence(self, prior: Prior, rng: np.random.Generator) -> Energies:
        """What the image says."""
        frame = Frame.of(prior.guide, self.image.bearings, self.is_mirrored) if self.aids.model else None
        asked = Inquiry(prior, self.values, self.settings, self.aids, rng, self._strip_width, frame, bool(self.base))
        return EVIDENCE[self.settings.evidence](asked)

    @property
    def _strip_width(self) -> float:
        return self.settings.band_width or usual_strip_width(self.guide.size, self.said.voxels)

    @property
    def _slice_axis(self) -> int:
        """That of the thick slices, or else of most of the outlines."""
        axes = [section.plane.axis for section in self.said.outlined if section.plane]
        thick = self.said.voxels.thick_axis
        return int(np.bincount(axes, minlength=1).argmax()) if thick is None else thick

    @cached_property
    def _exemplar_masks(self) -> list[np.ndarray]:
        masks = []
        for number, exemplar in enumerate(self.aids.exemplars, 1):
            with naming(f"exemplar {number}"):
                masks.append(mask_on(self.image, exemplar).reshape(self.values.shape))
        return masks


def _given_mask(image: Image, said: Statements, aids: Aids) -> Shape | None:
    """Another tool's mask or map or, where the marks say too little, the first exemplar."""
    if aids.guide:
        name, mask = "the guide", aids.guide
    elif aids.probability:
        with naming(name := "the probability map"):
            mask = as_probability(aids.probability)
    elif aids.exemplars and not (said.places_a_body or said.of_kind("sketch")):
        name, mask = "the first exemplar", aids.exemplars[0]
    else:
        return None
    with naming(name):
        return Shape.from_mask(said.voxels, mask_on(image, mask).reshape(said.voxels.shape))
