"""What horizons and wells have in common: a choice of horizon, and depths or times put on the image's axis."""

import re
from collections.abc import Sequence

import numpy as np

from curvecast.errors import InputError, UnclearError
from curvecast.files.tables.columns import Columns, between, fitting_unit, overlap
from curvecast.files.tables.headings import METRES, MILLISECONDS, words_of
from curvecast.files.tables.locations import extent_of, survey_of
from curvecast.files.tables.options import PickOptions
from curvecast.image import Image

SCALES = {"depth": {unit: METRES[unit] for unit in ("m", "km", "ft")}, "time": MILLISECONDS}
MOST_HORIZONS = 200


def check_tolerance(tolerance: float | None) -> None:
    if tolerance is not None and not 0 <= tolerance < np.inf:
        raise InputError("the tolerance must be a finite number, and not negative")


def choose_horizon(names: Sequence[str], wanted: str | None) -> np.ndarray:
    """True for each name that is the wanted one, or the only one."""
    distinct = {name.casefold(): name for name in dict.fromkeys(names)}
    if len(distinct) > MOST_HORIZONS:
        raise InputError(f"the file names {len(distinct):,} horizons, and the limit is {MOST_HORIZONS}")
    if wanted is None and len(distinct) > 1:
        raise UnclearError(f"the file holds {len(distinct)} horizons", "horizon", distinct.values())
    if wanted is not None and wanted.casefold() not in distinct:
        raise UnclearError(f"the file holds no horizon named {wanted!r}", "horizon", distinct.values())
    same = {name for name in set(names) if wanted is None or name.casefold() == wanted.casefold()}
    return np.array([name in same for name in names])


def domain_of(columns: Columns, column: int, options: PickOptions) -> str | None:
    """'time' or 'depth', if the option or the heading says which."""
    if options.z_unit:
        return "time" if options.z_unit in MILLISECONDS else "depth"
    return columns.table.headings[column].domain


def find_z(columns: Columns, image: Image) -> int:
    """Of a depth and a time, the one that suits the image."""
    found = columns.having("z")
    suited = [column for column in found if columns.table.headings[column].domain == survey_of(image).domain]
    if len(suited) == 1:
        columns.chosen.setdefault("z", suited[0])
    if len(sides := columns.having("top", "base", "bottom")) > 1 and not found and "z" not in columns.chosen:
        raise columns.question("z", "the horizon", sides)
    return columns.need("z", "the depths or times", "z", "top", "base", "bottom", "elevation")


def z_scale(
    columns: Columns, column: int, values: np.ndarray, extent: np.ndarray, domain: str, options: PickOptions
) -> float:
    """What turns a column's values into metres or milliseconds downwards. `extent` is the image's, in those."""
    scales = SCALES[domain]
    unit = columns.unit(column, "z_unit", scales)
    table = columns.table
    if re.search(r"\b(owt|one ?way)\b", " ".join(words_of(table.headings[column].text))):
        raise InputError(f"{table.title(column)} is in one-way time; double it, since sections are in two-way time")
    if unit is None and domain == "depth" and "ft" in table.units:
        raise UnclearError(
            f"{table.title(column)} has no unit, and the rest of the file speaks of feet", "z_unit", scales
        )
    direction = options.z_direction or ("up" if columns.roles[column] == "elevation" else None)
    sign = -1 if direction == "up" or (direction is None and np.median(values) < 0) else 1
    scale = scales[unit or fitting_unit(sign * values, extent, scales, "z_unit", f"the {domain}s")]
    if direction is None and sign < 0 and overlap(np.median(values, keepdims=True) * scale, extent):
        raise UnclearError("the values are negative, and the image reaches above 0", "z_direction", ["down", "up"])
    return sign * scale


def z_extents(z: np.ndarray, image: Image) -> str:
    """Where the values are and where the image is, for a message."""
    unit = {"time": " ms", "depth": " m", None: ""}[survey_of(image).domain]
    return f"vertically the file covers {between(z)}{unit}, and the image {between(extent_of(image, -1))}{unit}"
