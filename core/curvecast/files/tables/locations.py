"""Where a table's rows lie: by distance along a section, on the map, or by line numbers."""

from typing import Literal, NamedTuple

import numpy as np

from curvecast.errors import InputError
from curvecast.files.tables.columns import Columns, between, fitting_unit
from curvecast.files.tables.headings import METRES
from curvecast.image import Image
from curvecast.seismic.projection import into_cube, local_metres, onto_line
from curvecast.survey import Survey

Frame = Literal["distance", "map", "degrees", "lines"]
AXES = {"distance": ["distance"], "map": ["easting", "northing"], "lines": ["inline", "crossline"]}
PAIRS: dict[tuple[str, str], Frame] = {
    ("easting", "northing"): "map",
    ("x", "y"): "map",
    ("inline", "crossline"): "lines",
    ("longitude", "latitude"): "degrees",
}
SMALLEST_PROJECTED = 50_000
"""Two unnamed columns that stay above this are eastings and northings."""


class Locations(NamedTuple):
    """`points` are (n, 1) distances or else (n, 2), in metres or line numbers. Degrees have become local metres."""

    frame: Frame
    points: np.ndarray


def survey_of(image: Image) -> Survey:
    return image.survey or Survey("depth")


def extent_of(image: Image, axis: int) -> np.ndarray:
    """The image's outer edges along a physical axis."""
    return np.sort(image.to_physical([[-0.5] * image.ndim, np.array(image.values.shape) - 0.5])[:, axis])


def traces_in(frame: Frame, image: Image) -> np.ndarray | None:
    """(*traces, 1 or 2), if the image knows them. A cube with no world coordinates is its own map."""
    survey = survey_of(image)
    if (frame, image.ndim) == ("distance", 2) or (frame, image.ndim, survey.world is None) == ("map", 3, True):
        indices = np.moveaxis(np.indices((1, *image.values.shape[1:])), 0, -1)[0]
        return image.to_physical(indices)[..., :-1]
    traces = {"map": survey.world, "lines": survey.lines}.get(frame)
    return None if traces is None else np.asarray(traces, float)


def name_plain_columns(columns: Columns, value: str) -> None:
    """Two columns are distance and then `value`. More, without headings, may start with map coordinates."""
    table, roles = columns.table, columns.roles
    if len(table.numeric) == 2:
        first, second = table.numeric
        if roles[first] in (None, "x", "distance") and roles[second] in (None, "other", "y", value):
            roles[first], roles[second] = "distance", value
        elif roles[second] is None and not table.headings[first].unit:
            roles[first] = None  # The heading may be a title of two words, such as "Gravity profile".
    elif len(table.numeric) > 2 and not columns.has_headings:
        points = pair_of(columns, *table.numeric[:2])
        if len(points) and abs(points).min() > SMALLEST_PROJECTED:
            roles[table.numeric[0]], roles[table.numeric[1]] = "easting", "northing"
            _name_distances(columns)


def pair_of(columns: Columns, first: int, second: int) -> np.ndarray:
    """(n, 2): the rows in which both columns have a number."""
    points = np.column_stack([columns.table.numbers(first), columns.table.numbers(second)])
    return points[np.isfinite(points).all(1)]


def locate(columns: Columns, rows: np.ndarray, image: Image, wanted: Frame | None = None) -> Locations:
    """The places of the rows where `rows` is true, in the frame that suits the image best."""
    frame, chosen = _frame(columns, image, wanted)
    points = np.column_stack([columns.filled(column, rows) for column in chosen])
    if frame == "lines":
        return Locations(frame, points)
    units = [columns.unit(column, "length_unit", [*METRES, "degrees"]) for column in chosen]
    if frame == "map" and not points[:, 1].any() and traces_in(frame, image) is None:
        frame, points, units = "distance", points[:, :1], units[:1]
    unit = units[0] or units[-1]
    if frame == "degrees" or unit == "degrees":
        if frame == "distance":
            raise InputError("degrees need two columns, longitude and latitude")
        return Locations("degrees", local_metres(points))
    if frame == "distance" and not survey_of(image).has_distances:
        if unit:
            raise InputError(f"its distances are in {unit}, but the spacing of the section's traces is not known")
    elif unit is None and frame == "distance":
        unit = fitting_unit(points, extent_of(image, 0), METRES, "length_unit", "the distances")
    elif unit is None and traces_in(frame, image) is None and abs(points).max() < SMALLEST_PROJECTED:
        span, length = np.array([0, np.hypot(*np.ptp(points, axis=0))]), np.ptp(extent_of(image, 0))
        scales = {**METRES, "degrees": 111_000.0}
        unit = fitting_unit(span, np.array([0, length]), scales, "length_unit", "the distances on the map")
    return Locations(frame, points * [METRES[own or unit or "m"] for own in units])


def traces_for(locations: Locations, image: Image) -> np.ndarray:
    """As `traces_in`, but says what is missing."""
    traces = traces_in(locations.frame, image)
    if traces is not None:
        return traces
    causes = {
        "distance": "a distance does not place a point in a cube: map coordinates or line numbers are needed",
        "map": "it gives map coordinates, but the section has none: a distance along the section is needed",
        "lines": "it gives inline and crossline numbers, but the image has none",
        "degrees": "it gives longitude and latitude, which cannot be matched to the image's projected coordinates: "
        "eastings and northings in the image's system, or distances along the section, are needed",
    }
    raise InputError(causes[locations.frame])


def onto_image(locations: Locations, image: Image) -> tuple[np.ndarray, np.ndarray]:
    """Continuous trace indices (n, 1 or 2), and each point's distance from a section's line."""
    traces, points = traces_for(locations, image), locations.points
    if image.ndim == 3:
        return into_cube(traces, points), np.zeros(len(points))
    if locations.frame == "distance":
        return (points - traces[0]) / image.steps[1, 0], np.zeros(len(points))
    along, offset = onto_line(traces, points)
    return along[:, None], offset


def extents(locations: Locations, image: Image) -> str:
    """Where the points are and where the image is, for a message."""

    def told(points: np.ndarray) -> str:
        return ", ".join(f"{name} {between(points[..., axis])}" for axis, name in enumerate(AXES[locations.frame]))

    unit = "" if locations.frame == "lines" else " m"
    return f"the file covers {told(locations.points)}{unit}, and the image {told(traces_for(locations, image))}{unit}"


def _name_distances(columns: Columns) -> None:
    """A column that grows just as the eastings and northings move is the distance along them."""
    steps = np.hypot(*(np.diff(columns.table.numbers(column)) for column in columns.table.numeric[:2]))
    for column in columns.spare():
        if steps.any() and np.allclose(abs(np.diff(columns.table.numbers(column))), steps, rtol=0.02):
            columns.roles[column] = "distance"


def _frame(columns: Columns, image: Image, wanted: Frame | None) -> tuple[Frame, list[int]]:
    x, y = columns.chosen.get("x"), columns.chosen.get("y")
    if y is not None:
        x = columns.need("x", "the eastings", "easting", "x", "longitude")
        named = PAIRS.get((columns.roles[x] or "", columns.roles[y] or ""), "map")
        return wanted or named, [x, y]
    found: list[tuple[Frame, list[int]]] = []
    for (first, second), frame in PAIRS.items():
        firsts = columns.having(first) if x is None else [x] * (columns.roles[x] == first)
        if firsts and (seconds := columns.having(second)) and "y" not in columns.chosen and wanted in (None, frame):
            found.append((frame, [*firsts, *seconds]))
    usable = [(frame, pair) for frame, pair in found if traces_in(frame, image) is not None]
    if found and (usable or image.ndim == 3 or not columns.having("distance")):
        frame, pair = (usable or found)[0]
        for option, role in (("x", columns.roles[pair[0]]), ("y", columns.roles[pair[-1]])):
            columns.find(option, f"the {role}", role or "")
        return frame, pair
    x = columns.need("x", "the positions", "distance", "x", or_else=("label", "easting", "northing"))
    if image.ndim == 3 or (not columns.has_headings and survey_of(image).world is not None):
        columns.offer("y", "the northings", columns.spare())
    return "distance", [x]
