"""An interpreted horizon, as marks on a section or in a cube."""

from typing import Any

import numpy as np

from curvecast.errors import InputError, UnclearError, naming
from curvecast.files.access import PathLike
from curvecast.files.tables.columns import Columns, overlap
from curvecast.files.tables.depths import check_tolerance, choose_horizon, domain_of, find_z, z_extents, z_scale
from curvecast.files.tables.horizon_formats import horizon_table
from curvecast.files.tables.locations import (
    AXES,
    Frame,
    Locations,
    extent_of,
    extents,
    locate,
    name_plain_columns,
    onto_image,
    pair_of,
    survey_of,
    traces_for,
    traces_in,
)
from curvecast.files.tables.options import HorizonOptions
from curvecast.files.tables.text import Limits, read_lines
from curvecast.image import Image
from curvecast.marks import Mark
from curvecast.seismic.horizon import Horizon, cube_marks, section_marks
from curvecast.seismic.projection import trace_spacing

LIMITS = Limits(megabytes=1_000, lines=10_000_000)
FRAMES: tuple[Frame, ...] = ("map", "lines")


def read_horizon(path: PathLike, image: Image, tolerance: float | None = None, **options: Any) -> list[Mark]:
    """`tolerance` is in the image's physical units. `options` are those of `HorizonOptions`. Raises `InputError`."""
    with naming(path):
        given = HorizonOptions.of(options)
        check_tolerance(tolerance)
        columns = Columns(horizon_table(read_lines(path, LIMITS), given.decimal), given)
        name_plain_columns(columns, "z")
        if not columns.has_headings and len(columns.table.numeric) > 2:
            _name_by_order(columns, image, given)
        column = find_z(columns, image)
        places = [
            each
            for each in columns.table.numeric
            if columns.roles[each] not in ("label", "name", "horizon") and each != column
        ]
        rows = _chosen_rows(columns, places, given)
        z = _vertical(columns, column, rows, image, given)
        # A row with neither a position nor a value says nothing.
        rows &= np.isfinite(z) | np.isfinite(columns.table.numbers([*places, column][0]))
        locations = locate(columns, rows, image, given.coordinates)
        samples = (z[rows] - image.origin[-1]) / image.steps[0, -1]
        if marks := _marks(locations, samples, image, tolerance, given):
            return marks
        raise InputError(f"the horizon misses the image: {extents(locations, image)}; {z_extents(z[rows], image)}")


def _name_by_order(columns: Columns, image: Image, options: HorizonOptions) -> None:
    """Without headings, z follows one pair of coordinates or two, and attributes follow z."""
    numeric = columns.table.numeric
    if columns.roles[numeric[0]] is None and not {"x", "y"} & columns.chosen.keys():
        points = pair_of(columns, *numeric[:2])
        known = [frame for frame in FRAMES if traces_in(frame, image) is not None and _may_be(frame, points)]
        frames = [options.coordinates] if options.coordinates else _meeting(points, image) or known[-1:]
        if len(frames) > 1:
            raise UnclearError("the first two columns may be map coordinates or line numbers", "coordinates", FRAMES)
        if frames:
            columns.roles[numeric[0]], columns.roles[numeric[1]] = AXES[frames[0]]
    if columns.roles[numeric[0]] is None:
        return
    following = numeric[2]
    if len(numeric) > 4:
        points, other = pair_of(columns, *numeric[2:4]), "map" if columns.roles[numeric[0]] == "inline" else "lines"
        if other in _meeting(points, image):
            columns.roles[numeric[2]], columns.roles[numeric[3]] = AXES[other]
            following = numeric[4]
        elif _may_be("lines", points) or (other == "map" and not overlap(points[:, 0], extent_of(image, -1))):
            return
    columns.roles[following] = columns.roles[following] or "z"


def _may_be(frame: Frame, points: np.ndarray) -> bool:
    return frame != "lines" or not (points % 1).any()


def _meeting(points: np.ndarray, image: Image) -> list[Frame]:
    """The frames in which the points come near the image."""
    meeting = []
    for frame in FRAMES:
        if len(points) and (traces := traces_in(frame, image)) is not None and _may_be(frame, points):
            box = np.nanpercentile(traces.reshape(-1, 2), [0, 100], axis=0)
            if overlap(points, box + np.ptp(box, axis=0).max() * np.array([[-0.01], [0.01]])):
                meeting.append(frame)
    return meeting


def _chosen_rows(columns: Columns, places: list[int], options: HorizonOptions) -> np.ndarray:
    """A column of words under another heading names the horizons if one is asked for, or if the places repeat."""
    table = columns.table
    words = [column for column in columns.having(None) if column not in table.numeric]
    if words and columns.has_headings and not options.horizon:
        distinct = set(zip(*map(table.texts, places[:2]), strict=True))
        words *= len(distinct) <= 0.75 * len(table.rows)
    if named := columns.having("horizon") or columns.having("name") or words:
        return choose_horizon(table.texts(named[0]), options.horizon)
    if options.horizon:
        raise InputError(f"no column names the horizons, so {options.horizon!r} cannot be chosen")
    return np.ones(len(table.rows), bool)


def _vertical(columns: Columns, column: int, rows: np.ndarray, image: Image, options: HorizonOptions) -> np.ndarray:
    """Each row's z in the image's unit."""
    stated, domain = domain_of(columns, column, options), survey_of(image).domain
    if stated and domain and stated != domain:
        raise InputError(f"the horizon is in {stated}, but the image is in {domain}")
    values = columns.table.numbers(column)
    if not len(known := values[rows & np.isfinite(values)]):
        raise InputError(f"{columns.table.title(column)} holds only null values")
    return values * z_scale(columns, column, known, extent_of(image, -1), stated or domain or "depth", options)


def _marks(
    locations: Locations, samples: np.ndarray, image: Image, tolerance: float | None, options: HorizonOptions
) -> list[Mark]:
    if image.ndim == 3:
        return cube_marks(onto_image(locations, image)[0], samples, image, options.planes, tolerance)
    if locations.frame == "distance":
        return section_marks(np.column_stack([samples, onto_image(locations, image)[0]]), image, tolerance)
    traces = traces_for(locations, image)
    corridor = (options.corridor / image.spacing[0] if options.corridor else 0.5) * trace_spacing(traces)
    return section_marks(Horizon(locations.points, samples).along(traces, corridor), image, tolerance)
