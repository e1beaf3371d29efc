"""The prior for a body under a drawn top. Its level set only places the base: the roof does the rest.

Lengths are in mean thicknesses of the body, which the strength of its anomaly gives, unless they say otherwise.
"""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np
from scipy import ndimage

from curvecast.attraction import Attraction, G
from curvecast.grid import Grid
from curvecast.placing import Placed
from curvecast.polylines import fill_polygons
from curvecast.prior.conditioned import KEPT_FOR_GRAVITY, SOFT_EDGE, Prior
from curvecast.prior.field import Cosines, Field
from curvecast.prior.guide import fit_guide
from curvecast.prior.roof import Roof
from curvecast.prior.scales import Scales
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Pins, Statements
from curvecast.prior.tops import Topped

SMOOTHING = 3.0
"""The first base follows the top, blurred by this."""
TAPER, TIP = 3.0, 0.13
"""It rises over this distance to meet the end of a top, and misses that by this standard deviation."""
REACH = 1.25
"""Layers share it, and share one field too."""
LENGTH, WIDEST = 2.7, 0.4
"""The field's correlation length along the section, which is also less than this share of the body's width."""
DEEP_LENGTH = 4.5
"""And in depth. It is long, so that the body has keels and stems sooner than loose pieces."""
HALF_WAVES = 7
KEELS = 0.45
"""The guide flattens below this depth under the base, times the body's width over its thickness. So a diapir may have
a stem of any length, and a sheet hardly."""
FLANKS = 1.5
"""And it is steeper by this share under a tip, so that stems rise toward the middle."""
ROW, MOST_CELLS = 0.12, 8_000
MOST_SLABS = 8
"""A narrow body may be this many times thicker than the infinite slab that has the whole of its anomaly."""


class BasePrior(Prior):
    """Its guide is no distance, so a cell's edge follows the guide's slope."""

    @cached_property
    def edge(self) -> np.ndarray:
        slopes = np.linalg.norm(self.grid.gradient(self.level), axis=-1).clip(0.3, 2)
        return (SOFT_EDGE * self.grid.step[0] * slopes).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Base:
    """`layers` run from the highest down, and `roof` is that of them all."""

    layers: list["Layer"]
    roof: Roof
    thickness: float

    @classmethod
    def under(cls, layers: list[Topped], attraction: Attraction) -> Self:
        roof = reduce(Roof.over, (layer.roof for layer in layers))
        share = roof.columns.sum() / sum(layer.roof.columns.sum() for layer in layers)
        thickness = share * _even_thickness(roof, attraction)
        return cls([Layer(*layer, thickness) for layer in layers], roof, thickness)

    @cached_property
    def guide(self) -> Shape:
        """Each layer's own, down to the next top. The step there is too high for the field to move."""
        first, *lower = self.layers
        if not lower:
            return first.guide
        grid = _fine_grid(self.roof, self.thickness)
        depths, level = grid.axes[0][:, None], first.guide.at(grid.positions()).reshape(grid.shape)
        for layer in lower:
            tops = layer.roof.depths_on(grid)
            # Where nothing lies above a top the roof holds it, and the step stands clear of its cells.
            tops = tops - (tops <= self.roof.depths_on(grid)) * 3 * ROW * self.thickness
            level = np.where(depths > tops, layer.guide.at(grid.positions()).reshape(grid.shape), level)
        return Shape(grid, level, np.vstack([layer.guide.surface for layer in self.layers]))

    def prior(self, has_image: bool = False) -> Prior:
        """With an image to follow, the cells are finer."""
        roof, thickness, box, guide = self.roof, self.thickness, self.roof.room, self.guide
        width = roof.columns.sum() * box.step[1]
        length = max(np.hypot(1 / (LENGTH * thickness), 1 / (WIDEST * width)) ** -1, 3 * box.step[1])
        scales = Scales(REACH * thickness / len(self.layers), length, length / HALF_WAVES, 0.0, np.ones(2))
        cosines = Cosines.over(box, scales, np.array([DEEP_LENGTH * thickness / length, 1]))
        grid = box.coarsened(np.array([ROW * thickness / (1 + has_image), cosines.finest / 2.6]), MOST_CELLS)

        said = Statements([mark for layer in self.layers for mark in layer.said.marks], roof.voxels)
        tips = np.vstack([layer.tips[:, :2] for layer in self.layers])
        tolerances = np.r_[said.pins.tolerances, np.full(len(tips), TIP * thickness)]
        near = (roof.level_set(grid) < 0) & (np.abs(guide.grid.resample(guide.distance, grid)) < 2 * scales.reach)
        pins, nodes = Pins(np.vstack([said.pins.points, tips]), tolerances), [guide.surface, grid.positions(near)]
        field = Field.conditioned(cosines, scales, pins, np.vstack(nodes), KEPT_FOR_GRAVITY)
        modes = np.pad(field.modes, ((0, len(roof.modes)), (0, 0)))
        return BasePrior(said, guide, scales, replace(field, modes=modes), box, grid, roof)

    def sketches(self, others: list[Placed]) -> list[Placed]:
        """A rough body under each top that no sketch lies under."""
        voxels, roof, sketches = self.roof.voxels, self.roof, []
        taken = [voxels.nearest(mark.points.mean(0)[None])[1][0] for mark in others]
        for run in roof.runs:
            if run.stop - run.start > 2 and not any(run.start <= column < run.stop for column in taken):
                top = np.c_[roof.depths, voxels.axes[1]][run]
                sag = min(self.thickness, np.ptp(top[:, 1]) / 4) * np.sqrt(1 - np.linspace(-1, 1, len(top)) ** 2)
                base = np.c_[top[:, 0] + sag + 2 * voxels.step[0], top[:, 1]]
                sketches.append(replace(others[0], points=np.vstack([top, base[::-1]])))
        return sketches


@dataclass(frozen=True, eq=False)
class Layer:
    """The body under one roof. `said` holds the marks that the roof has not taken."""

    roof: Roof
    said: Statements
    thickness: float

    @cached_property
    def guide(self) -> Shape:
        """The base that the marks imply, with the body above it."""
        said, box, grid = self.said, self.roof.room, _fine_grid(self.roof, self.thickness)
        depths = np.interp(grid.axes[1], said.voxels.axes[1], self._first_depths())
        depths = np.clip(depths, box.start[0] + grid.step[0] / 2, box.end[0] - grid.step[0] / 2)
        guide = Shape(grid, grid.axes[0][:, None] - depths, np.c_[depths, grid.axes[1]])
        if len(said.pins.points) or (said.seeds.signs * guide.at(said.seeds.points) <= 0).any():
            guide = fit_guide(said, guide)

        flat, level = KEELS * self.roof.columns.sum() * box.step[1], guide.distance
        from_tips = np.abs(guide.grid.axes[1][:, None] - self.tips[:, 1]) / self.tips[:, 2]
        steepness = 1 + FLANKS * np.maximum(1 - 2.5 * from_tips.min(1, initial=1), 0) ** 2
        return replace(guide, distance=np.where(level > 0, steepness * flat * np.log1p(np.abs(level) / flat), level))

    def _first_depths(self) -> np.ndarray:
        """In each column: the lower edge of a sketch, or else an even layer that thins out toward its tips."""
        voxels, roof = self.said.voxels, self.roof
        xs, blur = voxels.axes[1], SMOOTHING * self.thickness / voxels.step[1]
        top = np.interp(xs, xs[roof.columns], roof.depths[roof.columns])
        depths = ndimage.gaussian_filter1d(top, min(blur, len(xs)), mode="nearest") + self.thickness
        for depth, x, length in self.tips:
            near = np.maximum(1 - np.abs(xs - x) / min(TAPER * self.thickness, length / 2), 0) ** 2
            depths += near * (depth - np.interp(x, xs, depths))
        sketched = fill_polygons([mark.points for mark in self.said.of_kind("sketch")], [0, 1], voxels)
        lower = voxels.end[0] - voxels.step[0] * sketched[::-1].argmax(0)
        return ndimage.gaussian_filter1d(np.where(sketched.any(0), lower, depths), 2, mode="nearest")

    @cached_property
    def tips(self) -> np.ndarray:
        """(tips, 3): the depth and distance of each end of a top within the image, and that top's length."""
        voxels, tips = self.roof.voxels, []
        for run in self.roof.runs:
            ends = [end for end in (run.start, run.stop - 1) if 2 < end < voxels.shape[1] - 3]
            tips += [(self.roof.depths[end], *voxels.step[1] * np.array([end, run.stop - run.start])) for end in ends]
        return np.reshape(tips, (-1, 3))


def _fine_grid(roof: Roof, thickness: float) -> Grid:
    return roof.room.coarsened(thickness / 20, 40_000)


def _even_thickness(roof: Roof, attraction: Attraction) -> float:
    """That of the layer under the top whose anomaly is as strong as the observed one."""
    box, stations = roof.room, attraction.gravity.stations
    below, extent = roof.below(box), box.end - box.start
    cells = box.coarsened(extent / (100, 40))
    by_cell = attraction.by_cell(below > 0, box, cells)[: len(stations.x)]
    tops = np.interp(cells.axes[1], roof.voxels.axes[1][roof.columns], roof.depths[roof.columns])
    tried = np.geomspace(4 * box.step[0], max(extent[0], 5 * box.step[0]), 80)
    covers = np.clip((tried[:, None, None] + tops - cells.axes[0][:, None]) / cells.step[0] + 0.5, 0, 1)
    readings = np.vstack([np.tensordot(covers, by_cell, ((1, 2), (1, 2))), stations.gz])
    regional = np.linalg.qr(attraction.gravity.regional_fields)[0]
    *strengths, observed = np.linalg.norm(readings - readings @ regional @ regional.T, axis=1)
    # A layer that is even from side to side has little but an offset to show, so the anomaly's depth has a say too.
    slab = np.ptp(stations.gz) / (2 * np.pi * G * attraction.gravity.largest_contrast) / attraction.metres[0]
    even = tried[np.argmax(strengths >= min(observed, 0.9 * max(strengths)))]
    beside = 1 - min(1, roof.columns.sum() * box.step[1] / np.ptp(stations.x))
    return float(np.clip(min(even, (1 + MOST_SLABS * beside) * slab), tried[0], tried[-1]))
