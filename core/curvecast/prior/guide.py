"""The guide: the smooth shape that the marks imply.

A plain first shape is bent by kriging until it passes through the boundary marks and has every other mark on its
right side. All lengths are shares of the body's size, so the guide does not depend on the unit or the organ.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from curvecast.errors import MarkError, TooFewMarksError
from curvecast.grid import Grid, thin_to
from curvecast.placing import Placed
from curvecast.polylines import fill_polygons
from curvecast.prior.anchors import (
    MOST_ANCHORS,
    Anchors,
    boundary_anchors,
    joined,
    outline_anchors,
    wanted_sides,
)
from curvecast.prior.ellipsoid import fit_ellipsoid
from curvecast.prior.extremes import body_between, extremes_of
from curvecast.prior.kriging import Kriging
from curvecast.prior.pieces import split_pieces
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements

MOST_CELLS = 250_000

LevelSet = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class FirstShape:
    """A level set to bend, positions that span it, its size, and the distance over which a bend fades."""

    level_set: LevelSet
    span: np.ndarray
    size: float
    stiffness: float


def first_guide(said: Statements, may_search: bool) -> tuple[Shape, bool]:
    """The guide, and whether it is loose enough that pilots should move it. Whole outlines overrule a sketch."""
    sketches = [replace(mark, kind="outline") for mark in said.of_kind("sketch")]
    if said.outlined or said.encloses_area or said.sheet:
        return fit_guide(said), False
    if sketches:
        return fit_guide(said, _sketched(said, sketches)), may_search
    if not said.places_a_body:
        raise TooFewMarksError("mark the body with an outline, a sketch, a stroke or a few boundary points")
    guide = fit_guide(said)
    is_loose = extremes_of(said) is None and np.mean(said.distance_to_pins(guide.surface) > guide.size) > 0.1
    return guide, may_search and bool(is_loose) and not said.is_tracked


def fit_guide(said: Statements, start: Shape | None = None) -> Shape:
    """`start` takes the place of the ellipsoids as the first shape."""
    unmet = said if start else _without_enclosing_picks(said)
    start = start or _enclosed(said) or _beside_sheet(said) or _between_extremes(said)
    first = _ellipsoids(said) if start is None else _bendable(said, start)
    grid = _finest_grid(said) if said.sheet else _grid_for(said.room, np.vstack([said.body, first.span]), first.size)
    anchors = joined(
        boundary_anchors(unmet, first.size, along_picks=start is None or not said.encloses_area or said.is_tracked),
        outline_anchors(said, first.size),
    )
    sides = wanted_sides(said, grid, first.size)
    for _ in range(6):
        level_set = _bend(first, anchors, said.voxels)
        shortfall = np.abs(sides.values) / 2 - np.sign(sides.values) * level_set(sides.points)
        worst = np.argsort(-shortfall)[: np.count_nonzero(shortfall > 0)]
        if not len(worst):
            break
        worst = worst[thin_to(sides.points[worst], first.size / 3, MOST_ANCHORS // 6)]
        anchors = joined(anchors, Anchors(*(part[worst] for part in sides)))
        sides = Anchors(*(np.delete(part, worst, axis=0) for part in sides))
    guide = Shape.from_level_set(grid, _marked_pieces(_on_grid(level_set, grid), grid, said, start))
    if not (guide.distance < 0).any() and not len(guide.surface):
        # The body is thinner than a cell. A slightly swollen guide keeps it, and the known voxels trim it again.
        guide = Shape.from_level_set(grid, _around_points(said.body, grid))
    if not len(guide.surface):
        raise MarkError("the marks leave no boundary within the image")
    return guide


def shape_of(level_set: LevelSet, span: np.ndarray, size: float, said: Statements) -> Shape:
    """A level set as a shape to start from, on a grid that covers `span`."""
    grid = _grid_for(said.room, span, size)
    return Shape.from_level_set(grid, _on_grid(level_set, grid))


def _grid_for(voxels: Grid, span: np.ndarray, size: float) -> Grid:
    return voxels.around(span, size).coarsened(size / (10 if voxels.ndim == 3 else 60), MOST_CELLS)


def _finest_grid(said: Statements) -> Grid:
    """A sheet's detail does not follow the size of the body under it."""
    return said.room.coarsened(said.voxels.step.min(), MOST_CELLS)


def _beside_sheet(said: Statements) -> Shape | None:
    """The side that the seeds choose. With none it is the far side, which in a cube is below."""
    if not said.sheet:
        return None
    grid, votes = _finest_grid(said), said.seeds.signs @ np.sign(said.sheet.level(said.seeds.points))
    return Shape.from_level_set(grid, (1 if votes > 0 else -1) * said.sheet.level(grid.positions()).reshape(grid.shape))


def _ellipsoids(said: Statements) -> FirstShape:
    ellipsoids = [fit_ellipsoid(piece) for piece in split_pieces(said)]
    size = max(ellipsoid.size for ellipsoid in ellipsoids)
    # Outlines on several planes give the shape better than an ellipsoid does, so it then has less of a say.
    directions = {tuple(section.marks[0].across) for section in said.outlined}
    say = 1.0 if len(said.outlined) < 2 or len(ellipsoids) > 1 else 0.1 if len(directions) > 1 else 0.3

    def level_set(points: np.ndarray) -> np.ndarray:
        return say * np.min([ellipsoid.bowl(points) for ellipsoid in ellipsoids], axis=0) + (1 - say) * 0.3 * size

    return FirstShape(level_set, np.vstack([ellipsoid.corners for ellipsoid in ellipsoids]), size, 2 * size)


def _sketched(said: Statements, sketches: list[Placed]) -> Shape:
    """Each piece is bent through its own marks alone: bent all together, they would run into each other."""
    pieces = split_pieces(Statements([*sketches, *said.marks], said.voxels))
    if len(pieces) == 1:
        return fit_guide(Statements(sketches, said.voxels))
    shapes = []
    for piece in pieces:
        start = fit_guide(Statements(piece.of_kind("outline"), said.voxels))
        shapes.append(
            fit_guide(Statements([mark for mark in piece.marks if mark.kind != "outline"], said.voxels), start)
        )
    span, size = np.vstack([each.surface for each in shapes]), max(each.size for each in shapes)
    return shape_of(lambda points: np.min([each.at(points) for each in shapes], axis=0), span, size, said)


def _between_extremes(said: Statements) -> Shape | None:
    if (extremes := extremes_of(said)) is None:
        return None
    size = np.ptp(said.body, axis=0).prod() ** (1 / said.voxels.ndim) / 2
    level_set = body_between(extremes)
    return shape_of(lambda points: size * level_set(points), said.body, size, said)


def _bendable(said: Statements, shape: Shape) -> FirstShape:
    stiffness = min(shape.size, 3 * said.distance_to_pins(shape.surface).max(initial=shape.size / 10))
    return FirstShape(
        shape.at, np.vstack([shape.surface, shape.grid.positions(shape.distance < 0)]), shape.size, stiffness
    )


def _enclosed(said: Statements) -> Shape | None:
    """The regions into which whole curves divide a 2D image, if they do."""
    if not said.encloses_area:
        return None
    curves = [trace for trace in said.traces if trace.polygon is not None]
    curves = [trace for trace in curves if trace.mark.kind == "outline"] or curves
    polygons = [trace.polygon for trace in curves if trace.polygon is not None]
    whole = said.voxels.coarsened(said.voxels.step.min(), 4 * MOST_CELLS)
    inside = fill_polygons(polygons, [0, 1], whole)
    votes = -said.seeds.signs @ np.where(inside[whole.nearest(said.seeds.points)], 1, -1)
    is_open = any(len(polygon) > len(trace.points) for polygon, trace in zip(polygons, curves, strict=True))
    flip = curves[0].mark.kind != "outline" and (votes < 0 or (votes == 0 and is_open and inside.mean() > 0.5))
    points = np.vstack([trace.points for trace in curves])
    cells = whole.positions(inside ^ flip)
    size = max(np.sqrt(len(cells) * whole.cell_size / np.pi), 2 * whole.step.min())
    grid = _grid_for(said.room, np.vstack([points, cells]), size)
    limit = 3 * grid.step.max()
    distance = np.minimum(KDTree(points).query(grid.positions(), distance_upper_bound=limit)[0], limit)
    signs = np.where(fill_polygons(polygons, [0, 1], grid) ^ flip, -1, 1)
    return Shape.from_level_set(grid, signs * (distance.reshape(grid.shape) + 1e-9))


def _without_enclosing_picks(said: Statements) -> Statements:
    """The first shape runs through these already. Bent to a pick at a tip finer than its grid, it would swell there."""
    met = {trace.mark for trace in said.traces if trace.is_tracked and trace.polygon is not None and said.encloses_area}
    return replace(said, marks=[mark for mark in said.marks if mark not in met]) if met else said


def _bend(first: FirstShape, anchors: Anchors, voxels: Grid) -> LevelSet:
    if not len(anchors.points):
        return first.level_set
    noise = np.hypot(anchors.errors, 0.002 * first.stiffness) / (0.8 * first.stiffness)
    across = voxels.thick_axis
    kriging = Kriging(anchors.points, noise, first.stiffness, None if across is None else (across, voxels.step[across]))
    weights = kriging.weights(anchors.values - first.level_set(anchors.points))
    return lambda points: first.level_set(points) + kriging.predict(weights, points)


def _on_grid(level_set: LevelSet, grid: Grid) -> np.ndarray:
    """The level set: exact near its zero level, and interpolated from a coarser grid elsewhere."""
    coarse = grid.coarsened(2.5 * grid.step.min())
    level = coarse.resample(level_set(coarse.positions()).reshape(coarse.shape), grid).astype(float)
    inside = level < 0
    near = (np.abs(level) < 0.4 * coarse.step.min()) | (inside != ndimage.binary_erosion(inside, border_value=1))
    near = ndimage.binary_dilation(near)
    level[near] = level_set(grid.positions(near))
    return level


def _marked_pieces(level: np.ndarray, grid: Grid, said: Statements, start: Shape | None) -> np.ndarray:
    """The level set without the pieces that interpolation made up, far from any mark."""
    pieces, _ = ndimage.label(level < 0)
    marked = _around_points(said.body, grid) < 0
    if start is not None:
        marked |= start.grid.resample(start.distance, grid) < 0
    return np.where(np.isin(pieces, pieces[marked]), level, np.abs(level))


def _around_points(points: np.ndarray, grid: Grid) -> np.ndarray:
    """A level set that is negative in the cells at and beside the points."""
    cells = np.zeros(grid.shape, bool)
    cells[grid.nearest(points)] = True
    return 0.5 - ndimage.maximum_filter(cells, 3)
