"""Finished shapes as the start of the guide: each is stretched onto the marks, and they are averaged.

An exemplar lives in the patient's axes, about its own centre and in its own radii, so it knows nothing of the axis
order or the unit of the image that it came from.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from curvecast.grid import Grid, thin_to
from curvecast.prior.extremes import extremes_of
from curvecast.prior.guide import fit_guide, shape_of
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements

STEP = {2: 1 / 40, 3: 1 / 10}
"""Of an exemplar's grid, in radii, by the number of axes."""
STRETCH = 0.2
"""The standard deviation of each term of the affine map."""
MISFIT = 0.08
"""In radii: how far an exemplar may miss the marks of another body of its kind."""
HINTS = 10
"""The most that the points of traces count for, as separate clicks."""
GUESSES = 2
"""And what the whole of the plain guide counts for."""
PLAIN_SHARE = 0.3
"""The plain guide's part in the average: a few exemplars are a poor sample of an organ that varies much."""


@dataclass(frozen=True, eq=False)
class Frame:
    """Takes the sampler's positions to the exemplars' coordinates."""

    centre: np.ndarray
    matrix: np.ndarray

    @classmethod
    def of(cls, shape: Shape, bearings: np.ndarray, is_mirrored: bool = False) -> Self:
        """`is_mirrored` swaps the patient's left and right."""
        sides = np.where(np.arange(len(bearings)) == 0, (-1) ** is_mirrored, 1)
        return cls(shape.grid.positions(shape.distance < 0).mean(0), bearings * sides / shape.size)

    def __call__(self, positions: np.ndarray) -> np.ndarray:
        return (positions - self.centre) @ self.matrix

    def back(self, coordinates: np.ndarray) -> np.ndarray:
        return coordinates @ np.linalg.inv(self.matrix) + self.centre


def exemplar_of(shape: Shape, frame: Frame) -> Shape:
    step, span = STEP[shape.grid.ndim], frame(np.vstack([shape.surface, shape.grid.positions(shape.distance < 0)]))
    counts = np.ceil((np.ptp(span, axis=0) + 0.8) / step).astype(int) + 1
    grid = Grid(span.min(0) - 0.4, np.full(len(counts), step), tuple(counts.tolist()))
    return Shape.from_level_set(grid, shape.at(frame.back(grid.positions())).reshape(grid.shape))


class Aim(NamedTuple):
    """Positions that an exemplar's surface should pass, with their errors in radii, and a box that it should fill."""

    points: np.ndarray
    errors: np.ndarray
    box: np.ndarray | None = None


def stretch_onto(exemplar: Shape, frame: Frame, aim: Aim) -> tuple[Frame, float]:
    """The frame, moved and stretched by Gauss-Newton steps, and the squared misfit that is left."""
    ndim, seen = exemplar.grid.ndim, frame(aim.points)
    ones = np.c_[seen, np.ones(len(seen))]
    prior = np.repeat(np.r_[np.full(ndim, 1 / STRETCH), 0.5 / STRETCH], ndim)
    change = np.zeros((ndim + 1, ndim))
    for _ in range(7):
        matrix = frame.matrix @ (np.eye(ndim) + change[:-1])
        moved = Frame(frame.centre - change[-1] @ np.linalg.inv(matrix), matrix)
        at = moved(aim.points)
        misses = exemplar.at(at) / aim.errors
        slopes = ones[:, :, None] * (exemplar.normals(at) / aim.errors[:, None])[:, None]
        if aim.box is not None:
            # The exemplar's extremes must lie on the faces of the box.
            outline = moved.back(exemplar.surface)
            ends = np.r_[outline.argmin(0), outline.argmax(0)]
            across = np.tile(np.linalg.inv(matrix).T, (2, 1))
            scale = np.linalg.norm(across, axis=1) * 0.3 * MISFIT
            faces = np.where(np.tile(np.eye(ndim), (2, 1)), np.repeat(aim.box, ndim, axis=0), outline[ends])
            misses = np.r_[misses, (faces - outline[ends]).sum(1) / scale]
            lifted = np.c_[frame(faces), np.ones(2 * ndim)]
            slopes = np.concatenate([slopes, lifted[:, :, None] * (across / scale[:, None])[:, None]])
        rows, misses = (
            np.vstack([slopes.reshape(len(slopes), -1), np.diag(prior)]),
            np.r_[misses, prior * change.ravel()],
        )
        change -= 0.8 * np.linalg.solve(rows.T @ rows, rows.T @ misses).reshape(change.shape)
    return moved, float(misses @ misses)


def misfits_by_side(shape: Shape, bearings: np.ndarray, exemplars: Sequence[Shape], error: float) -> list[float]:
    """The exemplars' mean misfit to a whole shape as it is, and mirrored. `error` is in radii."""
    points = shape.surface[thin_to(shape.surface, shape.size / 5, 200)]
    aim = Aim(points, np.full(len(points), error * np.sqrt(len(points) / 30)))
    frames = (Frame.of(shape, bearings, is_mirrored) for is_mirrored in (False, True))
    return [float(np.mean([stretch_onto(each, frame, aim)[1] for each in exemplars])) for frame in frames]


@dataclass(frozen=True, eq=False)
class Likeness:
    """The exemplars, stretched onto some marks on the side of the patient that suits them better."""

    said: Statements
    plain: Shape
    exemplars: tuple[Shape, ...]
    frames: tuple[Frame, ...]
    misfits: np.ndarray
    is_mirrored: bool

    @classmethod
    def to(cls, said: Statements, plain: Shape, bearings: np.ndarray, exemplars: tuple[Shape, ...]) -> Self:
        """`plain` is the guide that the marks give by themselves."""
        pins = said.pins.points[thin_to(said.pins.points, plain.size / 8, 150)]
        guessed = plain.surface[thin_to(plain.surface, plain.size / 3, 80)]
        errors = [np.full(len(pins), max(1, len(pins) / HINTS)), np.full(len(guessed), len(guessed) / GUESSES)]
        extremes = extremes_of(said)
        box = None if extremes is None else np.diagonal(extremes, axis1=0, axis2=2)
        aim = Aim(np.vstack([pins, guessed]), MISFIT * np.sqrt(np.concatenate(errors)), box)
        choices = []
        for is_mirrored in (False, True):
            frame = Frame.of(plain, bearings, is_mirrored)
            frames, misfits = zip(*(stretch_onto(exemplar, frame, aim) for exemplar in exemplars), strict=True)
            choices.append(cls(said, plain, exemplars, frames, np.array(misfits), is_mirrored))
        return min(choices, key=lambda choice: choice.misfits.mean())

    def guide(self) -> Shape:
        """Their average, bent through the marks."""
        span = np.vstack([frame.back(each.surface) for each, frame in zip(self.exemplars, self.frames, strict=True)])
        return fit_guide(self.said, shape_of(self._level_set, span, self.plain.size, self.said))

    def _level_set(self, positions: np.ndarray) -> np.ndarray:
        """The mean signed distance, in which an exemplar that suits the marks well counts for more."""
        weights = np.exp(-2 * self.misfits / self.misfits.mean())
        radii = np.array([abs(np.linalg.det(frame.matrix)) ** (-1 / positions.shape[1]) for frame in self.frames])
        distances = [each.at(frame(positions)) for each, frame in zip(self.exemplars, self.frames, strict=True)]
        return (1 - PLAIN_SHARE) * (weights * radii @ distances) / weights.sum() + PLAIN_SHARE * self.plain.at(
            positions
        )
