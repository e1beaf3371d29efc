"""A result on a seismic image, as tables: its horizons, whole realisations, and the fit to gravity."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from curvecast.files.access import replacing
from curvecast.image import to_world
from curvecast.summaries.contours import contour_lines
from curvecast.summaries.horizons import PERCENTS, horizons_of
from curvecast.summaries.result import Result

SALT_NAMES = ("horizons.csv", "realisations.csv", "gravity-fit.csv", "section.png")
REALISATIONS = 10
CONVENTION = (
    "z is positive downward. Pn is the value that n% of the samples stay below: P10 is shallow or thin and P90 is deep "
    "or thick. Each trace is taken by itself over the samples that have salt on it; so these lines are no realisations."
)

Named = dict[str, np.ndarray]


def write_salt(result: Result, folder: Path, prefix: str = "") -> tuple[list[Path], dict[str, Any]]:
    """Returns the files, whose names start with `prefix`, and the facts for the summary."""
    horizons, realisations, fit, figure = (folder / f"{prefix}{name}" for name in SALT_NAMES)
    units, written = result.units, [horizons]
    facts: dict[str, Any] = {
        "convention": CONVENTION,
        "size": {name: size * units.size_factor for name, size in result.size._asdict().items()} | {"unit": units.size},
    }
    write_table(horizons, _horizon_columns(result), CONVENTION)
    if result.image.ndim == 2:
        from curvecast.files.results.section_figure import write_section_figure

        columns, facts["realisations"] = _realisations(result)
        write_table(realisations, columns, "Closed outlines of whole samples. A ring within another is a hole.")
        write_section_figure(result, figure)
        written += [realisations, figure]
    if (gravity := result.posterior.aids.gravity) and (profile := result.profile):
        stations = gravity.stations
        given = {"x_m": stations.x, "offset_m": stations.offset, "elevation_m": stations.elevation}
        given |= {"observed_mgal": stations.gz, "error_mgal": stations.error}
        names = ("calculated", "calculated_p10", "calculated_p90", "regional", "residual")
        found = {f"{name}_mgal": values for name, values in zip(names, profile[:5], strict=True)}
        write_table(fit, given | found, "The calculated anomaly includes the regional field.")
        facts["gravity"] = gravity.model_dump() | {
            "stations": len(stations.x),
            "fitted": profile.is_fitted,
            "residual_mgal": profile.noise,
            "misfit": profile.misfit,
            "fitted_contrast": dict(zip(("p10", "p50", "p90"), profile.contrast, strict=True)),
        }
        written.append(fit)
    return written, facts


def _horizon_columns(result: Result) -> Named:
    image, found = result.image, horizons_of(result)
    columns = _places(result, image.to_physical(np.insert(found.traces, 0, 0, axis=1)))
    if image.survey and image.survey.lines is not None:
        columns |= dict(zip(("inline", "crossline"), image.survey.lines[tuple(found.traces.T)].T, strict=True))
    columns |= {"salt_share": found.share, "base_below_image_share": found.runs_off}
    for name in ("top", "base", "thickness"):
        for percent, values in zip(PERCENTS, getattr(found, name).T, strict=True):
            columns |= _vertical(result, f"{name}_p{percent}", values)
    return columns


def _realisations(result: Result) -> tuple[Named, list[dict[str, float]]]:
    """Their outlines, and the size of each with its own fit to the gravity."""
    image, response, rows, facts = result.image, result.response, [np.zeros((0, 4))], []
    corner = [part.start for part in result.box]
    for number, state in enumerate(np.concatenate(result.states)[result.spread_over(REALISATIONS)], 1):
        mask = result.voxels.mask(state)
        for ring, line in enumerate(contour_lines(mask, 0.5), 1):
            turns = np.r_[True, np.diff(line, 2, axis=0).any(1), True]
            points = image.to_physical(line[turns, ::-1] + corner)
            rows.append(np.c_[np.full((len(points), 2), (number, ring)), points])
        facts.append({"size": float(mask.sum() * image.voxel_size * result.units.size_factor)})
        if response:
            factor, residual = response.fitted(response.attraction.of(mask, result.voxels.grid))
            facts[-1] |= {"contrast": float(factor * response.attraction.gravity.contrast)}
            facts[-1] |= {"residual_mgal": float(np.sqrt(np.mean(residual**2)))}
    table = np.vstack(rows)
    columns = {"realisation": table[:, 0], "ring": table[:, 1]} | _places(result, table[:, 2:])
    return columns | _vertical(result, "z", table[:, 3]), facts


def _places(result: Result, points: np.ndarray) -> Named:
    names = ["distance"] if result.image.ndim == 2 else ["along_inline", "across_inlines"]
    columns = {f"{name}_{result.units.across}": points[:, axis] for axis, name in enumerate(names)}
    world = to_world(result.image, points)
    return columns if world is None else columns | {"easting_m": world[:, 0], "northing_m": world[:, 1]}


def _vertical(result: Result, name: str, values: np.ndarray) -> Named:
    """In the image's unit, and also in metres if a velocity says how."""
    gravity, columns = result.posterior.aids.gravity, {f"{name}_{result.units.z}".rstrip("_"): values}
    return columns | {f"{name}_m": values * gravity.metres_per_unit(result.image)} if gravity else columns


def write_table(path: Path, given: Mapping[str, np.ndarray | None], remark: str) -> None:
    """As CSV, under a comment. A column that is None is left out."""
    columns = {name: values for name, values in given.items() if values is not None}
    table, header = np.column_stack(list(columns.values())).round(4), f"# {remark}\n{','.join(columns)}"
    with replacing(path) as draft:
        np.savetxt(draft, table, "%.12g", ",", header=header, comments="", encoding="utf-8")
