"""The paper's own sampler: random walks of closed curves, and in a volume of one slice at a time.

It has no Gaussian prior, so only the length prior keeps its curves smooth, and it cannot change their number.
"""

from itertools import pairwise, starmap

import numpy as np
from scipy.linalg import circulant
from skimage.measure import find_contours

from curvecast.energies.terms import Energies
from curvecast.errors import MarkError
from curvecast.grid import thin_to
from curvecast.prior.conditioned import EDGE, Prior
from curvecast.samplers.chains import Samples
from curvecast.samplers.curves import by_arc_length, level_set_of, normals_of
from curvecast.samplers.perturbation import Arena, Proposal, plane_energy, walk
from curvecast.samplers.screening import Screen, chance_of
from curvecast.workers import Workers

POINTS = 24
KERNEL_WIDTH = 2.0
"""In points. The kernel is an exponential, whose H can be inverted where a Gaussian's is nearly singular."""
DRIFT = 2.0
"""The mean perturbation's weight, over the random part's variance."""
WANTED_CHANCE = 0.3
STEPS = {2: 60, 3: 12}
"""On each plane between two samples, by the number of axes."""
WARM_UP = 40


def make_proposal(size: float) -> Proposal:
    """`size` is the perturbation's standard deviation."""
    offsets = np.arange(POINTS)
    weights = np.exp(-np.minimum(offsets, len(offsets) - offsets) / KERNEL_WIDTH)
    smoothing = circulant(weights / np.linalg.norm(weights))
    return Proposal(smoothing, smoothing @ smoothing.T, float(size), float(DRIFT * size**2))


class Walkers:
    """A state is every curve's points, slice by slice. Outlined slices are known, and are never visited."""

    def __init__(self, prior: Prior, energies: Energies, streams: list[np.random.Generator], workers: Workers) -> None:
        self.energies, self.streams, self.workers = energies, streams, workers
        self.screen: Screen | None = None
        grid, said = prior.grid, prior.said
        self.axis = energies.slice_axis
        self.across = [axis for axis in range(grid.ndim) if axis != self.axis]
        self.step = grid.step[self.across]
        self.width = float(2 * self.step.max() + energies.strip_width)
        self.start = self._as_slices(prior.level).clip(-self.width, self.width)
        heights = [0.0] if self.axis is None else grid.axes[self.axis]
        known = [
            each.plane.slice * said.voxels.step[self.axis]
            for each in said.sections
            if each.plane and each.plane.axis == self.axis
        ]
        thickness = np.inf if self.axis is None else grid.step[self.axis]
        found = {
            n: _curves_in(self.start[n], self.step)
            for n, height in enumerate(heights)
            if all(abs(height - k) > thickness / 2 for k in known)
        }
        found = {n: curves for n, curves in found.items() if len(curves)}
        if not found:
            raise MarkError("the published sampler has no unknown slice with a curve to move")
        ends = np.cumsum([0, *map(len, found.values())])
        self.owned = dict(zip(found, starmap(slice, pairwise(ends)), strict=True))
        self.first_state = np.concatenate(list(found.values()))
        self.curves = [self.first_state.copy() for _ in streams]
        self.gaps = {n: float(np.mean([normals_of(curve)[2] for curve in curves])) for n, curves in found.items()}
        self.sizes = {n: 0.05 * gap for n, gap in self.gaps.items()}
        self.steps = STEPS[grid.ndim]

        def on_slice(points: np.ndarray, n: int, within: float) -> np.ndarray:
            return (
                np.ones(len(points), bool) if self.axis is None else np.abs(points[:, self.axis] - heights[n]) < within
            )

        self.marks = {}
        for n in found:
            pins = said.pins.points[on_slice(said.pins.points, n, said.voxels.step[self.axis or 0] / 2)]
            pins = (pins - grid.start)[:, self.across]
            seeds = np.c_[(said.seeds.points - grid.start)[:, self.across], said.seeds.signs]
            self.marks[n] = (
                pins[thin_to(pins, self.gaps[n] / 3, 200)],
                seeds[on_slice(said.seeds.points, n, thickness / 2)],
            )

    def level_set(self, state: np.ndarray) -> np.ndarray:
        """On the energies' grid."""
        levels, curves = self.start.copy(), state.astype(float).reshape(-1, POINTS, 2)
        for n, owned in self.owned.items():
            level_set_of(curves[owned], self.step, self.width, levels[n])
        return levels[0] if self.axis is None else np.moveaxis(levels, 0, self.axis)

    def warm_up(self) -> None:
        for round_ in range(WARM_UP):
            chances = list(
                self.workers.run(lambda chain: self._sweep(chain, 4 * self.steps)[1], range(len(self.streams)))
            )
            for n in self.sizes:
                chance = np.mean([each[n] for each in chances])
                self.sizes[n] = min(
                    self.sizes[n] * np.exp(2 * (chance - WANTED_CHANCE) / (1 + round_ / 10)), self.gaps[n] / 3
                )

    def draw(self, count: int) -> Samples:
        def run(chain: int) -> tuple[np.ndarray, np.ndarray]:
            states, energies = np.empty((count, self.curves[chain].size), np.float32), np.empty(count)
            for n in range(count):
                energies[n], states[n] = self._sweep(chain, self.steps)[0], self.curves[chain].ravel()
            return states, energies

        return Samples(*map(np.stack, zip(*self.workers.run(run, range(len(self.streams))), strict=True)))

    def _as_slices(self, values: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(values[None] if self.axis is None else np.moveaxis(values, self.axis, 0))

    def _sweep(self, chain: int, steps: int) -> tuple[float, dict[int, float]]:
        """Walk each unknown slice while its neighbours stand still. Returns the energy, and the chances by slice."""
        self.workers.check()
        rng, curves, chances = self.streams[chain], self.curves[chain], {}
        levels, edge = self._as_slices(self.level_set(curves)), EDGE * self.step.max()
        screened = self.screen(curves) if self.screen else 0.0
        for n, owned in self.owned.items():
            energies = self.energies
            if self.axis is not None:
                energies = energies.on_slice(
                    self.axis, n, np.moveaxis(np.clip(0.5 - levels / (1.5 * edge), 0, 1), 0, self.axis)
                )
            terms = energies.terms(np.ones(levels[n].shape, bool), edge)
            plane = Arena(terms, levels[n].shape, self.step, self.width, *self.marks[n])
            proposal, chances[n] = make_proposal(self.sizes[n]), 0.0
            # An energy with no gradient is written in Python, and has its own test after each step.
            stretches = [1] * steps if self.screen else [steps]
            for stretch in stretches:
                before = curves[owned].copy()
                chance = walk(
                    plane, proposal, curves[owned], rng.standard_normal((stretch, POINTS)), rng.random((stretch, 2))
                )
                if self.screen and (before != curves[owned]).any():
                    new = self.screen(curves)
                    if rng.random() < chance_of(new, screened):
                        screened = new
                    else:
                        curves[owned], chance = before, 0.0
                chances[n] += chance / len(stretches)
            level_set_of(curves[owned], self.step, self.width, levels[n])
        if self.axis is None:
            return plane_energy(plane, curves) + screened, chances
        return self.energies.of_level_set(np.moveaxis(levels, 0, self.axis), edge) + screened, chances


def _curves_in(level: np.ndarray, step: np.ndarray) -> np.ndarray:
    """(curves, POINTS, 2). A body that runs off the plane is closed just beyond its edge. Specks are left out."""
    padded = np.pad(np.pad(level, 1, mode="edge"), 1, constant_values=step.max())
    contours = [(contour[:-1] - 2) * step for contour in find_contours(padded, 0, positive_orientation="low")]
    curves = [by_arc_length(np.ascontiguousarray(each), POINTS) for each in contours if len(each) >= 10]
    return np.reshape(curves, (-1, POINTS, 2))
