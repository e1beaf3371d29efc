"""Evidence from the intensity profile across the boundary, learned from the user's own marks.

A kernel regression tells profiles centred on the marks from profiles a little off them. Its score, summed over the
boundary, is the evidence. It is bounded, so the boundary cannot leak into tissue that merely looks like the inside.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from curvecast.evidence.surroundings import Surroundings
from curvecast.grid import Grid, thin_to

HALF_TRUSTED = {2: 8, 3: 30}
"""The number of separate places to learn from at which the evidence has half its weight, by the number of axes."""
EXAMPLES = 600
CENTRES = 200
LEAST_SPREAD = 0.3
"""A feature that the marks happen to hold still, such as the way that one stroke faces, must not rule the rest."""
SCALES = ((0.5, 1.5), (1.5, 2.5))
"""The blur of each profile and the gap between its five samples, in units."""
BANDWIDTH = 1.3
FARTHEST = 5
"""Of the profiles that are off the boundary, in units."""


def profile_costs(around: Surroundings, rng: np.random.Generator) -> np.ndarray:
    pins, unit = around.prior.said.pins.points, around.unit
    places = len(thin_to(pins, 3 * unit, EXAMPLES))
    trust = places**2 / (places**2 + HALF_TRUSTED[around.grid.ndim] ** 2)
    if trust < 0.05:
        return np.zeros(around.grid.shape, np.float32)
    pins, profiles = pins[thin_to(pins, unit, EXAMPLES)], Profiles.of(around)
    on = np.repeat(pins, max(2, EXAMPLES // len(pins)), axis=0)
    on += rng.normal(0, 0.25 * unit, on.shape)
    normals = around.prior.guide.normals(on)
    shifts = [0, *(side * unit * rng.uniform(1, FARTHEST, (len(on), 1)) for side in (-1, 1))]
    examples = np.vstack([profiles.features(on + shift * normals, normals) for shift in shifts])
    scorer = Scorer.fit(examples, np.arange(len(examples)) < len(on), rng)
    chances = scorer.chances(profiles.features(around.points, around.normals)).clip(0.1, 0.95)
    return trust * around.costs_of_scores(np.log(chances / (1 - chances)))


@dataclass(frozen=True, eq=False)
class Profiles:
    """The image at each of `SCALES`, and the log of its local variance."""

    grid: Grid
    unit: float
    images: list[np.ndarray]
    texture: np.ndarray

    @classmethod
    def of(cls, around: Surroundings) -> Self:
        grid, unit, image = around.grid, around.unit, around.image
        texture = np.log(grid.blur((image - grid.blur(image, 1.2 * unit)) ** 2, 1.2 * unit) + 1e-3)
        texture = (texture - texture.mean()) / max(texture.std(), 0.1)
        return cls(grid, unit, [grid.blur(image, blur * unit) for blur, _ in SCALES], texture)

    def along(self, image: np.ndarray, points: np.ndarray, normals: np.ndarray, gap: float, count: int) -> np.ndarray:
        """(count, n): samples `gap` units apart, from the inside out."""
        offsets = (np.arange(count) - count // 2)[:, None, None] * gap * self.unit
        return self.grid.look_up(image, points + offsets * normals)

    def features(self, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
        """(n, features): the samples, their slopes and bends with and without sign, and the way the boundary faces."""
        fine, broad = (
            self.along(image, points, normals, gap, 5) for image, (_, gap) in zip(self.images, SCALES, strict=True)
        )
        texture = self.along(self.texture, points, normals, 2.5, 3)
        slopes = [fine[3] - fine[1], broad[3] - broad[1], fine[4] - fine[0], texture[2] - texture[0]]
        bends = [profile[1] + profile[3] - 2 * profile[2] for profile in (fine, broad)]
        inner, outer = np.abs(fine[2] - fine[0]), np.abs(fine[4] - fine[2])
        unsigned = [inner, outer, outer - inner, np.abs(slopes[0]), np.abs(slopes[1])]
        return np.array([*fine, *broad, *texture, *slopes, *bends, *unsigned, *(normals.T / 2)], np.float32).T


@dataclass(frozen=True, eq=False)
class Scorer:
    """Ridge regression on Gaussian bumps round some of the examples. An unfamiliar profile gets `UNFAMILIAR`."""

    middle: np.ndarray
    spread: np.ndarray
    centres: np.ndarray
    weights: np.ndarray

    UNFAMILIAR = 0.3

    @classmethod
    def fit(cls, examples: np.ndarray, is_on: np.ndarray, rng: np.random.Generator) -> Self:
        middle, spread = (
            examples.mean(0),
            np.maximum(examples.std(0), LEAST_SPREAD) * (BANDWIDTH * examples.shape[1]) ** 0.5,
        )
        centres = (rng.choice(examples, CENTRES, replace=False) - middle) / spread
        bumps = _bumps((examples - middle) / spread, centres).astype(float)
        weighted = bumps.T * np.where(is_on, 1, is_on.sum() / (~is_on).sum())
        weights = np.linalg.solve(weighted @ bumps + 2 * np.eye(CENTRES), weighted @ (is_on - cls.UNFAMILIAR))
        return cls(middle, spread, centres, weights.astype(np.float32))

    def chances(self, features: np.ndarray) -> np.ndarray:
        blocks = np.array_split((features - self.middle) / self.spread, len(features) // 512 + 1)
        return np.concatenate([_bumps(block, self.centres) @ self.weights for block in blocks]) + self.UNFAMILIAR


def _bumps(features: np.ndarray, centres: np.ndarray) -> np.ndarray:
    exponents = features @ (2 * centres.T)
    exponents -= (features**2).sum(1, keepdims=True)
    exponents -= (centres**2).sum(1)
    return np.exp(exponents, out=exponents)
