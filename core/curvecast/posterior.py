"""From marks and aids to what is sampled: a guide, the prior round it, and the energies."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from curvecast.aids import Aids
from curvecast.attraction import Attraction
from curvecast.energies.appearance import appearance_costs
from curvecast.energies.chan_vese import chan_vese_costs, is_two_toned
from curvecast.energies.evidence import costs_from_marks
from curvecast.energies.gravity import Response
from curvecast.energies.histograms import histogram_costs, usual_strip_width
from curvecast.energies.parzen import make_parzen
from curvecast.energies.probability import probability_costs
from curvecast.energies.surroundings import Surroundings
from curvecast.energies.terms import Energies
from curvecast.energies.underside import underside_costs
from curvecast.errors import InputError, naming
from curvecast.grid import Grid
from curvecast.image import Image
from curvecast.masks import as_probability, mask_on, onto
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
        model, shape = aids.model, said.voxels.shape
        if model and model.ndim != len(shape):
            raise InputError(f"the model was learned from {model.ndim}D images, and this one is {len(shape)}D")
        roof, started = None, said
        if aids.gravity:
            attraction = Attraction.on(image, aids.gravity)
            if layers := layers_of(said, attraction):
                base, sketches = Base.under(layers, attraction), said.of_kind("sketch")
                roof = base.roof
                if not aids.place_a_body:
                    if all(roof.covers(mark.points) for mark in sketches):
                        return cls(image, said, settings, aids, base.guide, roof=roof, base=base)
                    started = replace(said, marks=[*said.marks, *base.sketches(sketches)])
            roof = ceiling(roof, said.voxels, np.maximum(attraction.ground(said.voxels), clear_over_wells(said)))
        with naming("the guide" if aids.guide else "the probability map" if aids.probability else "the first exemplar"):
            given = aids.guide or (aids.probability and as_probability(aids.probability))
            stand_in = (
                aids.exemplars[0] if aids.exemplars and not (said.places_a_body or said.of_kind("sketch")) else None
            )
            mask = given or stand_in
            start = Shape.from_mask(said.voxels, mask_on(image, mask).reshape(shape)) if mask else None
        if start:
            posterior = cls(
                image, said, settings, aids, fit_guide(said, start), looseness_of_mask(said, start) if given else 1
            )
        else:
            guide, is_loose = first_guide(started, may_search=settings.evidence != "none" or bool(aids.gravity))
            posterior = cls(image, said, settings, aids, guide, is_loose=is_loose)
        if roof:
            posterior = replace(posterior, roof=roof, looseness=posterior.looseness if start else UNSEEN_LOOSENESS)
        if not model:
            return posterior
        likeness = Likeness.to(said, posterior.guide, image.bearings, model.exemplars)
        posterior = replace(
            posterior, is_mirrored=likeness.is_mirrored, is_loose=posterior.is_loose and settings.evidence != "auto"
        )
        if given:
            return posterior
        return replace(posterior, guide=likeness.guide(), looseness=model.looseness_for(len(said.outlined)))

    def moved_to(self, guide: Shape) -> Self:
        return replace(self, guide=guide, sketched=self.guide)

    @property
    def values(self) -> np.ndarray:
        return self.image.values.reshape(self.said.voxels.shape)

    @property
    def may_roam(self) -> bool:
        """Whether nothing but a start says where the body is."""
        is_held = self.aids.guide or self.aids.probability or self.aids.gravity
        return all(mark.kind == "sketch" for mark in self.said.marks) and not is_held

    def prior(self, margin: float = 0.0) -> Prior:
        """`margin` widens the part of the image that the body may occupy."""
        if self.base:
            return self.base.prior(has_image=self.settings.evidence != "none" and self.values.min() < self.values.max())
        # With only a sketch, `auto` is a plain model of the image, as the paper's likelihoods always are.
        is_drawn = len(self.said.pins.points) or self.aids.guide or self.aids.probability or self.aids.model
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
        kind, model, costs = self.settings.evidence, self.aids.model, np.zeros(prior.grid.shape, np.float32)
        has_pins = bool(len(self.said.pins.points))
        if kind in ("histograms", "band"):
            found = histogram_costs(
                prior, self.values, self.aids.histograms or (model.histograms if model else None), self._strip_width
            )
            if kind == "band":
                return Energies(prior.grid, costs, strip_costs=found[1:], strip_width=self._strip_width)
            costs = found[0]
        elif kind == "auto" and self.base:
            costs = underside_costs(prior, self.values)
        elif kind == "auto" and self.said.is_tracked and not model:
            return Energies(prior.grid, costs)
        elif kind == "auto" and (has_pins or model):
            around = Surroundings.of(prior, self.values)
            if has_pins:
                costs += costs_from_marks(around, rng)
            if model:
                costs += appearance_costs(
                    around, model.network, Frame.of(prior.guide, self.image.bearings, self.is_mirrored)
                )
        # Whatever made a mask has seen the image already, so with no marks there is nothing new to learn from it.
        elif kind == "chan-vese" or (
            kind == "auto" and not (self.aids.guide or self.aids.probability) and is_two_toned(prior, self.values)
        ):
            costs = chan_vese_costs(prior, self.values, self.settings)
        return Energies(prior.grid, costs)

    def screen(self, box: Grid) -> Callable[[np.ndarray], float] | None:
        """The energy, of a mask on a box, that has no gradient: the user's own, and a stated number of pieces."""
        own, pieces, voxels = self.aids.energy, self.settings.pieces, self.said.voxels

        def energy(mask: np.ndarray) -> float:
            if pieces and count_pieces(mask) != pieces:
                return np.inf
            if not own:
                return 0.0
            whole = np.zeros(voxels.shape, bool)
            whole[voxels.box_of(box)] = mask
            try:
                value = float(own(whole.reshape(self.image.values.shape)))
            except Exception as error:
                raise InputError(f"your energy failed: {error!r}") from error
            if np.isnan(value) or value == -np.inf:
                raise InputError(f"your energy gave {value}; it may give any number, or infinity to rule a sample out")
            return value

        return energy if own or pieces else None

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


def count_pieces(mask: np.ndarray) -> int:
    """Voxels that touch, even at a corner, are one piece."""
    return int(ndimage.label(mask, np.ones((3,) * mask.ndim))[1])
