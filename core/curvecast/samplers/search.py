"""Finding the body where the marks do not enclose it.

The prior is centred on the guide, which is right for marks and wrong for a sketch. So short pilot runs move the
guide to their median, again and again, until it has forgotten where it began.
"""

from dataclasses import replace

import numpy as np

from curvecast.energies.chan_vese import chan_vese_costs
from curvecast.energies.total import make_target
from curvecast.errors import TooFewMarksError
from curvecast.prior.conditioned import Prior
from curvecast.prior.guide import fit_guide
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements
from curvecast.samplers.chains import CHAINS, Chains, Workers
from curvecast.settings import Settings

MOST_PILOTS = 12


def first_guide(said: Statements, settings: Settings) -> tuple[Shape, bool]:
    """The guide, and whether it is loose enough that pilots should move it. A sketch is used only if it is needed."""
    sketches = [replace(mark, kind="outline") for mark in said.of_kind("sketch")]
    may_search = settings.evidence != "none"
    if said.places_a_body:
        guide = fit_guide(said)
        loose = np.mean(said.distance_to_pins(guide.surface) > guide.size) > 0.1
        if said.of_kind("outline") or said.encloses_area or not (loose and may_search):
            return guide, False
        if not sketches:
            return guide, True
    if not sketches:
        raise TooFewMarksError("mark the body with an outline, a sketch, a stroke or a few boundary points")
    return fit_guide(said, fit_guide(Statements(sketches, said.voxels))), may_search


def search(
    said: Statements, guide: Shape, values: np.ndarray, settings: Settings, rng: np.random.Generator, workers: Workers
) -> Shape:
    for _ in range(MOST_PILOTS):
        prior = Prior.around(said, guide, looseness=1.3)
        target = make_target(prior, chan_vese_costs(prior, values, settings, rng), settings.length_weight)
        chains = Chains(target, prior.field.variances, rng.spawn(CHAINS), workers)
        chains.warm_up(annealing=5, stages=3)
        start = _smoothed_median(prior, np.vstack(chains.draw(6).coefficients))
        if not len(start.surface) or start.size < 2 * said.voxels.step.min():
            break
        before, guide = guide, fit_guide(said, start)
        if np.abs(before.at(guide.surface)).mean() < 0.02 * guide.size:
            break
    return guide


def _smoothed_median(prior: Prior, coefficients: np.ndarray) -> Shape:
    """The median, less the detail that the data leave in doubt: as a guide, that detail would count them twice."""
    median = Shape.from_level_set(prior.grid, prior.level_set(coefficients.mean(0)))
    doubt = np.sqrt(coefficients.var(0) @ prior.field.variances)
    smooth = prior.grid.blur(median.distance, min(8 * doubt, median.size / 2))
    return Shape.from_level_set(prior.grid, smooth - np.quantile(smooth, np.mean(median.distance < 0)))
