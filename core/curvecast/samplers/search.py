"""Finding the body where the marks do not enclose it.

The prior is centred on the guide, which is right for marks and wrong for a sketch. So short pilot runs move the
guide to their median, again and again, until it has forgotten where it began.
"""

from dataclasses import replace

import numpy as np

from curvecast.energies.chan_vese import chan_vese_costs, is_two_toned
from curvecast.energies.total import make_target
from curvecast.errors import TooFewMarksError
from curvecast.prior.conditioned import Prior
from curvecast.prior.extremes import extremes_of
from curvecast.prior.guide import fit_guide
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements
from curvecast.samplers.chains import CHAINS, Chains, Workers
from curvecast.settings import Settings

MOST_PILOTS = 12
LOOSENESS = 1.3


def first_guide(said: Statements, settings: Settings) -> tuple[Shape, bool]:
    """The guide, and whether it is loose enough that pilots should move it. A sketch is used only if it is needed."""
    sketches = [replace(mark, kind="outline") for mark in said.of_kind("sketch")]
    may_search = settings.evidence != "none"
    if said.places_a_body:
        guide = fit_guide(said)
        loose = np.mean(said.distance_to_pins(guide.surface) > guide.size) > 0.1
        is_enclosed = said.outlined or said.encloses_area or extremes_of(said) is not None
        if is_enclosed or not (loose and may_search):
            return guide, False
        if not sketches:
            return guide, True
    if not sketches:
        raise TooFewMarksError("mark the body with an outline, a sketch, a stroke or a few boundary points")
    return fit_guide(said, fit_guide(Statements(sketches, said.voxels))), may_search


def search(
    said: Statements, guide: Shape, values: np.ndarray, settings: Settings, rng: np.random.Generator, workers: Workers
) -> Shape:
    """The guide that the pilots arrive at.

    They follow the contrast between inside and outside, which in anatomy leaks into whatever looks alike. So unless
    the user chose that evidence, the first guide stays if they leak or find no plain contrast.
    """
    first, is_wary = guide, settings.evidence == "auto"
    prior = Prior.around(said, guide, LOOSENESS)
    for _ in range(MOST_PILOTS):
        target = make_target(prior, chan_vese_costs(prior, values, settings, rng), settings.length_weight)
        chains = Chains(target, prior.field.variances, rng.spawn(CHAINS), workers)
        chains.warm_up(annealing=5, stages=3)
        start = _smoothed_median(prior, np.concatenate(chains.draw(6).coefficients))
        if not len(start.surface) or start.size < 2 * said.voxels.step.min():
            break
        before, guide = guide, fit_guide(said, start)
        if is_wary and _has_leaked(first, guide, said, values):
            return first
        prior = Prior.around(said, guide, LOOSENESS)
        if np.abs(before.at(guide.surface)).mean() < 0.02 * guide.size:
            break
    return first if is_wary and not is_two_toned(prior, values) else guide


def _has_leaked(first: Shape, guide: Shape, said: Statements, values: np.ndarray) -> bool:
    """Whether the body has left its start, or has taken in tissue much more varied than it began with."""
    cells = guide.grid.positions(guide.distance < 0)
    shared, seen = (
        first.at(cells) < 0,
        np.nan_to_num(values[said.voxels.nearest(cells)].astype(float), posinf=0, neginf=0),
    )
    if not shared.any() or shared.mean() < 0.5 * min(1, first.size / guide.size) ** guide.grid.ndim:
        return True
    # A pilot may overshoot into the background a little, so the outliers of either part do not count.
    spreads = [np.ptp(np.percentile(part, (20, 80))) for part in (seen, seen[shared])]
    return bool(spreads[0] > 1.6 * spreads[1] + 0.05 * np.ptp(seen))


def _smoothed_median(prior: Prior, coefficients: np.ndarray) -> Shape:
    """The median, less the detail that the data leave in doubt: as a guide, that detail would count them twice."""
    median = Shape.from_level_set(prior.grid, prior.level_set(coefficients.mean(0)))
    doubt = np.sqrt(coefficients.var(0) @ prior.field.variances)
    smooth = prior.grid.blur(median.distance, min(8 * doubt, median.size / 2))
    return Shape.from_level_set(prior.grid, smooth - np.quantile(smooth, np.mean(median.distance < 0)))
