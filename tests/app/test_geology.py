"""The geologist's options on the command line."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from curvecast import blank_section, read_image
from curvecast.experiments import bodies, demos
from segy_files import noise, write_cube, write_segy
from shapes import ellipse
from tables import rows

FEW = ("--samples", "8", "--out", "out")
SALT = ("--horizon", "top.csv", "--gravity", "gravity.csv", "--density-contrast", "-250", *FEW)


@pytest.fixture
def run(run):
    """With the top and the gravity of a body in a section 4,000 m long and 2,000 m deep."""
    image = blank_section(0, 4000, 2000, cell=50)
    body = ellipse(image.values.shape, (16, 40), (6, 18))
    stations = bodies.gravity_of(image, body, 20, 0.1, 0).stations
    Path("gravity.csv").write_text("x_m,gz_mgal,error_mgal\n" + rows(stations.x, stations.gz, 0.1, separator=","))
    Path("top.csv").write_text(
        "distance_m,z\n" + rows(*np.transpose(bodies.top_of(image, body)[0].points), separator=",")
    )
    Path("wells.csv").write_text("well,x_m,depth_m,kind\nA,2025,525,top\nA,2025,1125,base\n")
    return run


def summary():
    return json.loads(Path("out/summary.json").read_text())


def test_a_blank_section_takes_a_horizon_wells_and_gravity_with_its_physics(run):
    assert run("section", "line.nrrd", "--end", "4000", "--depth", "2000", "--cell", "50")[0] == 0
    assert run("section", "line.nrrd", "--end", "4000", "--depth", "2000")[0] == 2
    physics = {
        "contrast_error": 20,
        "deep_contrast": -200,
        "contrast_decay": 0.5,
        "strike": 90000,
        "regional": "offset",
    }
    options = [word for name, value in physics.items() for word in (f"--{name.replace('_', '-')}", str(value))]
    status, output, errors = run("sample", "line.nrrd", *SALT, "--wells", "wells.csv", "--tolerance", "10", *options)
    assert (status, "20 stations" in output) == (0, True), errors
    assert summary()["salt"]["gravity"].items() >= (physics | {"contrast": -250}).items()
    assert read_image("out/mask.nii.gz").values[[5, 16, 27], 40].tolist() == [0, 1, 0]
    assert Path("out/horizons.csv").exists() and Path("out/gravity-fit.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((*SALT, "--domain", "time"), "needs the average velocity"),
        (SALT[:4] + FEW, "needs --density-contrast"),
        (("--horizon", "top.csv", "--strike", "900", *FEW), "belongs to --gravity"),
        ((*SALT, "--domain", "depth", "--kernel", "vector"), "needs the strike length"),
        ((*SALT, "--segy", "scalar"), "expected KEY=VALUE"),
    ],
)
def test_what_gravity_lacks_exits_with_2(run, options, message):
    write_segy(Path("line.sgy"), noise(81, 500), x=50 * np.arange(81), y=0)
    status, _, errors = run("sample", "line.sgy", *options)
    assert (status, message in errors) == (2, True), errors


def test_a_time_section_is_sampled_with_a_velocity(run):
    write_segy(Path("line.sgy"), noise(81, 100), x=5000 * np.arange(81), y=0, binary={(3217, "i2"): 20000})
    reading = ("--domain", "time", "--segy", "scalar=-100")
    assert json.loads(run("info", "line.sgy", *reading, "--json")[1])["spacing"] == [50, 20]
    status, _, errors = run("sample", "line.sgy", *reading, *SALT, "--velocity", "2000", "--evidence", "none")
    assert status == 0, errors
    assert "base_p50_ms" in Path("out/horizons.csv").read_text()


def test_a_cube_shows_its_header_and_gives_its_lines(run):
    write_cube(Path("cube.sgy"), noise(30, 4, 9))
    assert "C 1 A TEST" in run("info", "cube.sgy", "--header")[1]
    assert json.loads(run("info", "cube.sgy", "--inline", "102", "--json")[1])["size"] == [9, 30]
    assert json.loads(run("info", "cube.sgy", "--crossline", "8", "--json")[1])["size"] == [4, 30]
    assert "there is no inline 101" in run("sample", "cube.sgy", "--inline", "101", *SALT)[2]


def test_the_salt_demo_writes_its_tables(run, monkeypatch):
    phantom = demos.DEMOS["salt"]()
    few = replace(phantom, settings=phantom.settings.model_copy(update={"samples": 8}))
    monkeypatch.setitem(demos.DEMOS, "salt", lambda: few)
    assert run("demo", "salt", "--out", "out")[0] == 0
    assert (summary()["samples"], Path("out/figure.png").exists(), Path("out/horizons.csv").exists()) == (8, True, True)
