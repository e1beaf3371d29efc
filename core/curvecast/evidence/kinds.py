"""The kinds of evidence that `Settings.evidence` names."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from curvecast.aids import Aids
from curvecast.energies.terms import Energies
from curvecast.evidence.appearance import appearance_costs
from curvecast.evidence.chan_vese import chan_vese_costs, is_two_toned
from curvecast.evidence.histograms import histogram_costs
from curvecast.evidence.learned import costs_from_marks
from curvecast.evidence.surroundings import Surroundings
from curvecast.evidence.underside import underside_costs
from curvecast.prior.conditioned import Prior
from curvecast.prior.exemplars import Frame
from curvecast.settings import Evidence, Settings


@dataclass(frozen=True, eq=False)
class Inquiry:
    """All that evidence may draw on. `values` are the image's, on the grid `prior.said.voxels`."""

    prior: Prior
    values: np.ndarray
    settings: Settings
    aids: Aids
    rng: np.random.Generator
    strip_width: float
    frame: Frame | None
    """With a model: where the body lies in the model's terms."""
    is_under_top: bool
    """Whether a drawn top is given, and only the base is sought."""


def _none(asked: Inquiry) -> Energies:
    return Energies(asked.prior.grid, np.zeros(asked.prior.grid.shape, np.float32))


def _chan_vese(asked: Inquiry) -> Energies:
    return Energies(asked.prior.grid, chan_vese_costs(asked.prior, asked.values, asked.settings))


def _histograms(asked: Inquiry) -> Energies:
    return Energies(asked.prior.grid, _histogram_costs(asked)[0])


def _band(asked: Inquiry) -> Energies:
    costs = _histogram_costs(asked)
    return Energies(asked.prior.grid, np.zeros_like(costs[0]), strip_costs=costs[1:], strip_width=asked.strip_width)


def _auto(asked: Inquiry) -> Energies:
    prior, aids = asked.prior, asked.aids
    if asked.is_under_top:
        return Energies(prior.grid, underside_costs(prior, asked.values))
    if prior.said.is_tracked and not aids.model:
        return _none(asked)
    if len(prior.said.pins.points) or aids.model:
        return _learned(asked)
    # Whatever made a mask has seen the image already, so with no marks there is nothing new to learn from it.
    if aids.has_mask or not is_two_toned(prior, asked.values):
        return _none(asked)
    return _chan_vese(asked)


def _learned(asked: Inquiry) -> Energies:
    around, costs = Surroundings.of(asked.prior, asked.values), _none(asked).costs
    if len(asked.prior.said.pins.points):
        costs += costs_from_marks(around, asked.rng)
    if asked.aids.model and asked.frame:
        costs += appearance_costs(around, asked.aids.model.network, asked.frame)
    return Energies(asked.prior.grid, costs)


def _histogram_costs(asked: Inquiry) -> np.ndarray:
    given = asked.aids.histograms or (asked.aids.model.histograms if asked.aids.model else None)
    return histogram_costs(asked.prior, asked.values, given, asked.strip_width)


EVIDENCE: dict[Evidence, Callable[[Inquiry], Energies]] = {
    "auto": _auto,
    "none": _none,
    "chan-vese": _chan_vese,
    "histograms": _histograms,
    "band": _band,
}
