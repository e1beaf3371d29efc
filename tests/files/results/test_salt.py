"""The tables of a result on a section."""

import json
from dataclasses import replace

import numpy as np
import pytest
from skimage.measure import points_in_poly

from curvecast import Gravity, write_results
from curvecast.attraction import Attraction
from curvecast.placing import voxel_grid
from curvecast.survey import Survey
from salt_scenes import CELL, DEPTH, KEELED, SECTION, SEED, TOP, X, invert, readings_of
from shapes import all_masks, mark

METRES = 2
"""In a millisecond, at 4,000 m/s."""
READ = readings_of(KEELED)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """A result on a time section that runs to the north-east, and its folder."""
    survey = Survey("time", world=(500_000, 6_000_000) + X[0][:, None] * (0.6, 0.8))
    image = replace(SECTION, spacing=(CELL, CELL / METRES), origin=(CELL / 2, CELL / 2 / METRES), survey=survey)
    marks = [mark(each.kind, np.divide(each.points, (1, METRES))) for each in (TOP, SEED)]
    result = invert(marks, image=image, gravity=Gravity(READ.stations, -250, velocity=4_000), keep_samples=True)
    write_results(result, folder := tmp_path_factory.mktemp("salt"))
    return result, folder


def table(folder, name):
    return np.genfromtxt(folder / f"{name}.csv", delimiter=",", names=True, skip_header=1, encoding="utf-8")


def test_horizons_are_the_samples_percentiles_from_shallow_to_deep(written):
    result, folder = written
    horizons, masks = table(folder, "horizons"), all_masks(result)[..., KEELED.any(0)]
    bases = 6_000 - CELL * masks[:, ::-1].argmax(1)
    for percent in (10, 50, 90):
        assert horizons[f"base_p{percent}_m"] == pytest.approx(np.percentile(bases, percent, axis=0), abs=CELL)
        assert horizons[f"base_p{percent}_ms"] * METRES == pytest.approx(horizons[f"base_p{percent}_m"])
        assert horizons[f"top_p{percent}_m"] == pytest.approx(np.array(TOP.points)[:, 1])
    assert "P10 is shallow" in (folder / "horizons.csv").read_text()


@pytest.mark.parametrize("name", ["horizons", "realisations"])
def test_places_have_world_coordinates(written, name):
    rows = table(written[1], name)
    assert rows["easting_m"] == pytest.approx(500_000 + 0.6 * rows["distance_m"], abs=0.01)
    assert rows["northing_m"] == pytest.approx(6_000_000 + 0.8 * rows["distance_m"], abs=0.01)


def test_each_exported_realisation_fits_the_readings(written):
    rows, stations, centres = table(written[1], "realisations"), READ.stations, np.c_[X.ravel(), DEPTH.ravel()]
    assert set(rows["realisation"]) == set(range(1, 11))
    for number in range(1, 11):
        own = rows[rows["realisation"] == number]
        rings = [np.c_[own["distance_m"], own["z_m"]][own["ring"] == ring] for ring in set(own["ring"])]
        body = np.sum([points_in_poly(centres, ring) for ring in rings], 0).reshape(X.shape) % 2
        residual = stations.gz - Attraction.on(SECTION, READ).of(body, voxel_grid(SECTION))
        assert (residual - np.polyval(np.polyfit(stations.x, residual, 1), stations.x)).std() < 0.12


def test_the_summary_and_the_fit_have_units(written):
    fit, summary = table(written[1], "gravity-fit"), json.loads((written[1] / "summary.json").read_text())
    assert fit["calculated_mgal"] + fit["residual_mgal"] == pytest.approx(READ.stations.gz, abs=1e-3)
    assert summary["salt"]["size"]["unit"] == "km²"
    assert summary["salt"]["size"]["p50"] == pytest.approx(KEELED.sum() * CELL**2 / 1e6, rel=0.05)
    assert (written[1] / "section.png").stat().st_size > 10_000
