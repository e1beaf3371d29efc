"""The conditioned prior: level set = guide + field, within a narrow band, on the grid that the chains use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from curvecast.grid import Grid, thin_to
from curvecast.prior.band import cover_at
from curvecast.prior.ends import with_open_ends
from curvecast.prior.field import Cosines, Field
from curvecast.prior.known import known_sides
from curvecast.prior.roof import Roof
from curvecast.prior.scales import Scales
from curvecast.prior.shape import Shape
from curvecast.prior.slack import with_slack
from curvecast.prior.statements import Statements

BAND_REACHES = 4.0
"""The band's half-width. Beyond it a cell keeps the guide's side, and that is part of the prior."""
CELLS_PER_HALF_WAVE = 2.6
MOST_PROBES = 700
MOST_CELLS = 120_000
EDGE, SOFT_EDGE = 0.75, 1.6
"""In cells. Gravity sees no detail, and is stiff enough to feel the ripple of a sharp edge that crosses the cells."""
KEPT_FOR_GRAVITY = 0.998


@dataclass(frozen=True, eq=False)
class Prior:
    """`box` is the part of the image's grid that the body can occupy; `grid` covers it with larger cells."""

    said: Statements
    guide: Shape
    scales: Scales
    field: Field
    box: Grid
    grid: Grid
    roof: Roof | None = None

    @classmethod
    def around(
        cls,
        said: Statements,
        guide: Shape,
        looseness: float = 1.0,
        has_hand: bool = False,
        margin: float = 0.0,
        roof: Roof | None = None,
    ) -> Self:
        """`looseness` multiplies the reach. `has_hand` makes the boundary an expert's line, not an exact model's.

        `margin` widens the box. There is a `roof` if there is gravity.
        """
        scales = Scales.of(said, guide, looseness, has_hand)
        body = np.vstack([guide.surface, guide.grid.positions(guide.distance < 0), said.body])
        cosines = Cosines.over(said.room.around(np.vstack([guide.surface, said.pins.points]), scales.reach), scales)
        field = with_slack(
            Field.conditioned(cosines, scales, said.pins, guide.surface, KEPT_FOR_GRAVITY if roof else None), said
        )
        field = with_open_ends(field, said, guide) if has_hand else field
        step = cosines.finest / CELLS_PER_HALF_WAVE
        margins = BAND_REACHES * np.linalg.norm(field.at_nodes, axis=1, keepdims=True)
        box = said.room.around(np.vstack([body, field.nodes - margins, field.nodes + margins]), step + margin)
        return cls(said, guide, scales, field, box, box.coarsened(step, MOST_CELLS), roof)

    def crop(self, values: np.ndarray) -> np.ndarray:
        """The image within `box`, with the mean in place of any voxel that is not a number."""
        in_box = values[self.said.voxels.box_of(self.box)]
        in_box = in_box.astype(np.result_type(in_box, np.float32))
        if (finite := np.isfinite(in_box)).all():
            return in_box
        return np.where(finite, in_box, in_box.sum(where=finite) / max(1, finite.sum()))

    def level_set(self, coefficients: np.ndarray) -> np.ndarray:
        """One sample on `grid`."""
        level = self._levels(coefficients[None])[0]
        return np.maximum(level, self.roof.level_set(self.grid)) if self.roof else level

    def covers(self, samples: np.ndarray) -> np.ndarray:
        """(samples, *grid.shape): how much of each cell the energies see covered. They leave the roof to `known`."""
        return cover_of(self._levels(samples), self.edge)

    def _levels(self, samples: np.ndarray) -> np.ndarray:
        return self.level + self.band * self.field.on(self.grid, samples @ self.field.modes)

    def carry_over(self, old: "Prior", coefficients: np.ndarray) -> np.ndarray:
        """The coefficients that come nearest to a sample of an earlier prior, while staying likely under this one."""
        nodes, modes = self.field.nodes, self.field.at_nodes
        wanted = old.grid.look_up(old.level_set(coefficients), nodes)
        limit = 2 * np.linalg.norm(modes, axis=1)
        squares = (modes**2).sum(0)
        return (wanted.clip(-limit, limit) @ modes / (squares + squares.mean() / 10)).astype(np.float32)

    @property
    def patch(self) -> tuple[int, ...]:
        """The voxels along each axis that the finest half-wave spans, and so moves together."""
        return tuple(np.maximum(1, np.rint(self.field.cosines.finest / self.box.step)).astype(int))

    @cached_property
    def probes(self) -> tuple[np.ndarray, np.ndarray]:
        """Positions spread evenly over the guide's surface, and each mode's displacement there."""
        points = self.guide.surface[thin_to(self.guide.surface, self.scales.finest / 3, MOST_PROBES)]
        return points, self.field.at(points)

    @cached_property
    def known(self) -> np.ndarray:
        """The sides that the marks fix, on `box`: -1 inside, +1 outside and 0 free."""
        known = known_sides(self.said, self.guide, self.box)
        sides = self.roof.sides_in(self.box) if self.roof else known
        return np.where(sides, sides, known)

    @cached_property
    def level(self) -> np.ndarray:
        """The guide on `grid`."""
        return self.guide.at(self.grid.positions()).reshape(self.grid.shape).astype(np.float32)

    @cached_property
    def reach(self) -> np.ndarray:
        """The field's standard deviation, on `grid`."""
        return self.field.reach(self.grid)

    @cached_property
    def half_width(self) -> np.ndarray:
        """How far the boundary may stray from the guide, on `grid`."""
        return BAND_REACHES * self.reach

    @cached_property
    def edge(self) -> np.ndarray:
        """Half the distance over which a cell of `grid` goes from covered to uncovered."""
        normals = self.guide.normals(self.grid.positions()).reshape(*self.grid.shape, -1)
        extents = np.maximum(np.linalg.norm(normals * self.grid.step, axis=-1), self.grid.step.min())
        return ((SOFT_EDGE if self.roof else EDGE) * extents).astype(np.float32)

    @cached_property
    def band(self) -> np.ndarray:
        """The cells of `grid` whose cover can change."""
        return np.abs(self.level) < self.half_width + self.edge


def cover_of(level: np.ndarray, edge: np.ndarray | float) -> np.ndarray:
    return cover_at.py_func(np.clip(level / edge, -1, 1))  # type: ignore[attr-defined]
