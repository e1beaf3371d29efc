"""An immutable snapshot of a run."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from curvecast.energies.gravity import Response
from curvecast.errors import InputError
from curvecast.grid import Box
from curvecast.image import Image
from curvecast.marks import Kind
from curvecast.posterior import Posterior
from curvecast.prior.conditioned import Prior
from curvecast.prior.rendering import Rendering
from curvecast.prior.shape import Shape
from curvecast.prior.voxels import Voxels
from curvecast.segment import Size
from curvecast.settings import Settings
from curvecast.summaries.diagnostics import ENOUGH_EFFECTIVE, MOST_SAMPLES, Mixing, Status, mixing, status_of
from curvecast.summaries.gravity_fit import Profile, profile_of
from curvecast.summaries.guidance import Advice, best_marks, best_wells
from curvecast.summaries.wording import size_words, status_words
from curvecast.units import Units, units_of


class Place(NamedTuple):
    """Where to mark: a physical point, and the index axis, in SimpleITK's order, across which to look at it."""

    point: tuple[float, ...]
    axis: int
    kind: Kind
    """`outline` to trace that plane, or `boundary` to click near the point."""
    gain: float
    """The share of the present error that the mark is expected to remove, after those listed before it."""


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What the samples so far say. Arrays are in NumPy's axis order.

    `probability`, `bound`, `median` and `most_likely` have the shape of `image.values`. `histogram` and `masks` cover
    only the part `box`.
    """

    posterior: Posterior
    voxels: Voxels | Rendering
    samples: int
    seconds: float
    """Spent on warm-up and sampling, without set-up and summaries."""
    histogram: np.ndarray
    """On the grid of `voxels`. `probability` gives it on the image's."""
    sector_sizes: np.ndarray
    energies: np.ndarray
    states: np.ndarray
    """These three are (chains, draws, ...), and are thinned evenly in a long run."""
    kept: tuple[np.ndarray, ...]
    """With `keep_samples`, the state of every draw, in stretches of (chains, draws, ...)."""
    has_energy: bool
    is_exploring: bool
    """Whether the chains are tempered, so that they can cross between separate answers."""
    response: Response | None = None
    whole: "Result | None" = None
    """The result of which this is one cluster."""

    def __repr__(self) -> str:
        return f"<Result: {', '.join(filter(None, size_words(self)))}. {status_words(self)}>"

    @property
    def image(self) -> Image:
        return self.posterior.image

    @property
    def prior(self) -> Prior:
        return self.voxels.prior

    @property
    def settings(self) -> Settings:
        return self.posterior.settings

    @property
    def units(self) -> Units:
        return units_of(self.image, self.posterior.aids.gravity)

    @cached_property
    def profile(self) -> Profile | None:
        """The fit to the gravity, if there is any."""
        return profile_of(self) if self.response else None

    @cached_property
    def box(self) -> Box:
        """The part of the image outside which no sample has anything."""
        within = dict(zip(self.image.long_axes, self.prior.said.voxels.box_of(self.voxels.grid), strict=True))
        return tuple(within.get(axis, slice(0, 1)) for axis in range(self.image.ndim))

    def in_box(self, values: np.ndarray) -> np.ndarray:
        """An array on the grid of `voxels`, with the image's number of axes."""
        return values.reshape([part.stop - part.start for part in self.box])

    def probability(self) -> np.ndarray:
        """The histogram image: the share of the samples that hold each voxel."""
        return self.on_image(self.histogram)

    def bound(self, level: float) -> np.ndarray:
        """The voxels that more than `level` of the samples hold: 0.9 gives an inner bound, and 0.1 an outer."""
        if not 0 <= level < 1:
            raise InputError(f"a confidence bound's level is a share from 0 up to 1, not {level}")
        return self.on_image(self.histogram > level)

    def median(self) -> np.ndarray:
        """The voxels that more than half of the samples hold."""
        return self.bound(0.5)

    def most_likely(self, count: int = 3) -> list[np.ndarray]:
        """Masks of the samples with the least energy or, with no evidence, of those nearest to the median."""
        return [self.on_image(mask) for mask in self.most_likely_in_box(count)]

    def most_likely_in_box(self, count: int) -> list[np.ndarray]:
        samples = np.concatenate(self.states)
        if (coefficients := self.voxels.coefficients(samples)) is None:
            strangeness = samples.sum(1, dtype=float)
        else:
            offsets, moves = coefficients - np.median(coefficients, axis=0), self.prior.field.at_nodes.astype(float)
            strangeness = (offsets @ (moves.T @ moves) * offsets).sum(1).astype(np.float32)
        # A rejected move repeats a sample, with the same rank.
        ranks = np.c_[self.energies.ravel() * self.has_energy, strangeness]
        best = np.unique(ranks, return_index=True, axis=0)[1][:count]
        return [self.in_box(self.voxels.mask(sample)) for sample in samples[best]]

    def masks(self) -> Iterator[np.ndarray]:
        """Every sample within `box`, chain by chain in draw order. It needs the setting `keep_samples`."""
        if not self.kept:
            raise InputError("the samples were not kept: sample with keep_samples=True")
        for chain in range(self.chains):
            for stretch in self.kept:
                yield from (self.in_box(self.voxels.mask(sample)) for sample in stretch[chain])

    @property
    def varies(self) -> bool:
        return bool(((self.histogram > 0) & (self.histogram < 1)).any())

    def spread_over(self, most: int) -> np.ndarray:
        """The numbers of some samples of the trace, evenly from all chains laid end to end."""
        return np.unique(np.linspace(0, self.energies.size - 1, most).astype(int))

    @property
    def chains(self) -> int:
        return len(self.states)

    @cached_property
    def size(self) -> Size:
        """Percentiles of the samples' volume or area, in the physical unit cubed or squared."""
        counts = self.sector_sizes.sum(-1) + np.count_nonzero(self.voxels.fixed_inside)
        return Size(*(np.percentile(counts, (10, 50, 90)) * self.image.voxel_size).tolist())

    @cached_property
    def mixing(self) -> Mixing:
        if not self.settings.gives_bounds:
            return Mixing(None, None)
        return self.whole.mixing if self.whole else mixing(self.sector_sizes)

    @property
    def status(self) -> Status:
        return status_of(self.mixing, (self.whole or self).samples) if self.settings.gives_bounds else "settled"

    @property
    def is_cut_short(self) -> bool:
        """Whether the stated number of samples was drawn before the picture had settled."""
        return self.status == "settling" and bool(self.settings.samples) and (self.whole or self).progress == 1

    @property
    def progress(self) -> float:
        """Roughly the share of the run that is done."""
        if not self.settings.gives_bounds:
            return 1.0
        if self.settings.samples:
            return min(1.0, self.samples / self.settings.samples)
        return min(1.0, max((self.mixing.effective_samples or 0) / ENOUGH_EFFECTIVE, self.samples / MOST_SAMPLES))

    @cached_property
    def next(self) -> list[Place]:
        """Where one more mark should help most, best first."""
        image, places = self.image, []
        for position, axis, kind, gain in self._advice():
            index = np.zeros(image.ndim)
            index[image.long_axes] = position / self.voxels.grid.step
            array_axis = image.long_axes[axis] if len(position) == image.ndim else image.values.shape.index(1)
            places.append(Place(tuple(image.to_physical(index).tolist()), image.other_order(array_axis), kind, gain))
        return places

    def _advice(self) -> list[Advice]:
        grid, prior = self.voxels.grid, self.prior
        if self.response:
            free = grid.average(prior.known == 0, prior.grid)
            covers = self.voxels.covers(np.concatenate(self.states)[self.spread_over(600)])
            return best_wells(prior.grid, covers * free, grid, self.histogram)
        if (coefficients := self.voxels.coefficients(np.concatenate(self.states))) is not None:
            return best_marks(prior, grid, self.histogram, coefficients)
        # These samples may be far from the guide, so the advice is reckoned round what most of them hold.
        if not self.histogram.any() or not len(
            (found := Shape.from_mask(grid, self.histogram > self.histogram.max() / 2)).surface
        ):
            return []
        return best_marks(Prior.around(prior.said, found), grid, self.histogram)

    def on_image(self, values: np.ndarray) -> np.ndarray:
        """An array within `box`, on the image's whole grid."""
        whole = np.zeros(self.image.values.shape, values.dtype)
        whole[self.box] = self.in_box(values)
        return whole
