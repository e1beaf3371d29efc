"""Top salt where it is not drawn exactly: across gaps, past its ends, and tied to wells."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from curvecast.attraction import Attraction
from curvecast.grid import Grid, thin_to
from curvecast.prior.kriging import Kriging
from curvecast.prior.roof import DEVIATIONS, Roof
from curvecast.prior.statements import Pins

NARROW_GAP = 0.1
"""Between two pieces of one top, as a share of their joint length. Gravity decides on wider ones."""
FULL_GAP = 0.4
"""It must show this much salt there, as a share of that under the pieces."""
SLACK_UNDRAWN = 0.1
"""The standard deviation of the top where it is not drawn, as a share of the distance to where it is."""
MOST_MODES = 32
BEYOND = 0.3
"""How far a body may go on past an inside point off its top, as a share of that point's distance or of half the top."""


def bridges(roof: Roof, is_apart: np.ndarray, attraction: Attraction) -> np.ndarray:
    """The drawn columns, and the gaps within one top. Tops that each have their own inside point are two bodies."""
    covered = roof.is_drawn.copy()
    for left, right in pairwise(roof.runs):
        gap, is_two = slice(left.stop, right.start), is_apart[left.stop - 1] and is_apart[right.start]
        width, joint = gap.stop - gap.start, right.stop - left.start
        covered[gap] = width <= 2 or (not is_two and (width <= NARROW_GAP * joint or _is_full(roof, gap, attraction)))
    return covered


def _is_full(roof: Roof, gap: slice, attraction: Attraction) -> bool:
    """Whether gravity shows salt in a gap, when even layers there and on each side are fitted to it."""
    voxels, stations = roof.voxels, attraction.gravity.stations
    below = replace(roof, depths=joined(roof)).below(voxels)
    layer, columns = (below > 0) & (below <= 0.1 * voxels.step[1] * roof.is_drawn.sum()), np.arange(voxels.shape[1])
    left, right = columns < gap.start, columns >= gap.stop
    parts = [~left & ~right, left & roof.is_drawn, right & roof.is_drawn]
    readings = np.array([attraction.of(layer & part, voxels)[: len(stations.x)] for part in parts])
    amounts = np.linalg.lstsq(np.c_[readings.T, attraction.gravity.regional_fields], stations.gz)[0]
    return bool(amounts[0] > FULL_GAP * abs(amounts[1:3].mean()))


def joined(roof: Roof) -> np.ndarray:
    """The drawn depths in every column: straight across gaps, and level past the ends."""
    xs = roof.voxels.axes[1]
    return np.interp(xs, xs[roof.is_drawn], roof.depths[roof.is_drawn])


def carried_on(roof: Roof, inside: np.ndarray, boundary: np.ndarray) -> Roof:
    """The roof where it is not drawn: straight to boundary points, and over inside points to a tip."""
    voxels, xs, drawn = roof.voxels, roof.voxels.axes[1], np.flatnonzero(roof.is_drawn)
    depths, homes = roof.depths, [voxels.nearest(each)[1] for each in (inside, boundary)]
    for column in np.setdiff1d(np.concatenate(homes), drawn):
        held, edges = inside[homes[0] == column, 0], boundary[homes[1] == column, 0]
        end = drawn[np.abs(drawn - column).argmin()]
        along, far = (xs - xs[end]) * np.sign(column - end), abs(xs[column] - xs[end])
        top = edges.min(initial=np.inf)
        if top > held.min(initial=np.inf):
            top = min(roof.depths[end], held.min() - DEVIATIONS * SLACK_UNDRAWN * far - voxels.step[0])
        corners = [(0.0, roof.depths[end]), (far, top)]
        if len(held):
            corners.append((far + BEYOND * max(far, len(drawn) * voxels.step[1] / 2), held.mean()))
        stops, levels = np.transpose(corners)
        line = np.interp(along, stops, levels, left=np.inf, right=np.inf)
        depths = np.where(roof.is_drawn, depths, np.minimum(depths, line))
    return replace(roof, depths=depths)


def tied(roof: Roof, slack: np.ndarray, ties: Pins) -> Roof:
    """The roof with an error of this standard deviation in each column, given points on the top."""
    voxels, modes, columns = roof.voxels, _modes(slack, roof.voxels), roof.voxels.nearest(ties.points)[1]
    errors = np.hypot(ties.tolerances, 0.1 * voxels.step[0])
    seen = modes[:, columns] / errors
    misses = np.nan_to_num(ties.points[:, 0] - roof.depths[columns], neginf=0) / errors
    sureness, axes = np.linalg.eigh(np.eye(len(modes)) + seen @ seen.T)
    shift = (axes / sureness) @ axes.T @ seen @ misses @ modes
    return replace(roof, depths=roof.depths + shift, modes=(axes / np.sqrt(sureness)).T @ modes)


def _modes(slack: np.ndarray, voxels: Grid) -> np.ndarray:
    """The principal modes of a smooth error with this standard deviation in each column."""
    xs = voxels.axes[1][:, None]
    if not (loose := slack > 0.2 * voxels.step[0]).any():
        return np.zeros((0, len(xs)))
    length = max(loose.sum() * voxels.step[1] / 12, 3 * slack.max(), 3 * voxels.step[1])
    nodes = xs[loose][thin_to(xs[loose], length / 3, 200)]
    kriging = Kriging(nodes, np.zeros(len(nodes)), length)
    variances, vectors = (each[..., ::-1][..., :MOST_MODES] for each in np.linalg.eigh(kriging.covariance(nodes)))
    return (kriging.covariance(xs) @ vectors / np.sqrt(variances)).T * slack * loose
