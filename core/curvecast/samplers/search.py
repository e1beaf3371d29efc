"""Finding the body where the marks do not enclose it.

The prior is centred on the guide, which is right for marks and wrong for a sketch. So short pilot runs move the
guide to their median, again and again, until it has forgotten where it began.
"""

from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from curvecast.energies.terms import Energies
from curvecast.evidence.chan_vese import chan_vese_costs, is_two_toned
from curvecast.masks import count_pieces
from curvecast.posterior import Posterior
from curvecast.prior.conditioned import Prior
from curvecast.prior.guide import fit_guide, shape_of
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements
from curvecast.samplers.stiff import chains_for
from curvecast.workers import CHAINS, Workers

MOST_PILOTS = 12
LOOSENESS = 1.3


def search(posterior: Posterior, rng: np.random.Generator, workers: Workers) -> Shape:
    """The guide that the pilots arrive at.

    They follow the look of inside and outside, which in anatomy leaks into whatever is alike. So unless the user has
    said that there is a plain contrast, the first guide stays if they leak, and under `auto` if they find none.
    """
    said, guide, values, settings = posterior.said, posterior.guide, posterior.values, posterior.settings
    has_gravity = bool(posterior.aids.gravity)
    first, is_wary = guide, settings.evidence == "auto" and not has_gravity
    if settings.evidence == "band" and not (posterior.aids.histograms or posterior.aids.model):
        # A band learned round a wrong guide would only confirm it.
        posterior = replace(posterior, settings=settings.model_copy(update={"evidence": "histograms"}))
    prior, pieces = Prior.around(said, guide, LOOSENESS, roof=posterior.roof), count_pieces(guide.distance < 0)
    for _ in range(MOST_PILOTS):
        energies = (
            Energies(prior.grid, chan_vese_costs(prior, values, settings))
            if is_wary
            else posterior.evidence(prior, rng)
        )
        energies = replace(energies, length_weight=settings.length_weight or 0, gravity=posterior.response(prior))
        chains = chains_for(prior, energies, rng.spawn(CHAINS), workers)
        chains.warm_up(annealing=5 + 5 * has_gravity, stages=3)
        start = _smoothed_median(prior, np.concatenate(chains.draw(6).coefficients))
        if not len(start.surface) or start.size < 2 * said.voxels.step.min():
            break
        before, guide = guide, fit_guide(said, _posed_like(first, guide, start, said) if has_gravity else start)
        if (pieces > 1 or settings.pieces) and count_pieces(guide.distance < 0) != pieces:
            guide = before
            break
        if settings.evidence != "chan-vese" and not has_gravity and _has_leaked(first, guide, said, values):
            return first
        prior = Prior.around(said, guide, LOOSENESS, roof=posterior.roof)
        if np.abs(before.at(guide.surface)).mean() < (0.05 if has_gravity else 0.02) * guide.size:
            break
    return first if is_wary and not is_two_toned(prior, values) else guide


def _posed_like(first: Shape, last: Shape, found: Shape, said: Statements) -> Shape:
    """The pieces of the first guide, each moved and stretched to where a pilot found it.

    Gravity leaves the rest of a shape free, so a guide that took that from the pilots too would wander.
    """
    cells, (pieces, count) = found.grid.positions(found.distance < 0), ndimage.label(first.distance < 0)
    drawn = [first.grid.positions(pieces == number + 1) for number in range(count)]
    homes = np.argmin([KDTree(piece).query(cells)[0] for piece in drawn], axis=0)
    pairs = [(piece, cells[homes == n]) for n, piece in enumerate(drawn) if (homes == n).sum() > 4]

    def level_set(points: np.ndarray) -> np.ndarray:
        levels = []
        for piece, part in pairs:
            scales = np.sqrt((piece.var(0) + first.grid.step**2) / (part.var(0) + found.grid.step**2))
            moved = piece.mean(0) + (points - part.mean(0)) * scales
            levels.append(np.maximum(first.at(moved), KDTree(piece).query(moved)[0] - first.size / 4))
        return np.min(levels, axis=0)

    return shape_of(level_set, np.vstack([cells, found.surface]), found.size, said) if pairs else last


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
    if prior.roof:
        # With gravity only the pose is taken, and a blur would move mass from thin pieces to plump ones.
        return median
    doubt = np.sqrt(coefficients.var(0) @ prior.field.variances)
    smooth = prior.grid.blur(median.distance, min(8 * doubt, median.size / 2))
    return Shape.from_level_set(prior.grid, smooth - np.quantile(smooth, np.mean(median.distance < 0)))
