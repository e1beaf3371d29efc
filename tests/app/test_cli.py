import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from curvecast import read_image, write_marks
from curvecast.files.images import write_image
from curvecast_app.cli import main
from shapes import dice, lumpy_volume, mark

SAMPLE = ("sample", "image.nrrd", "--marks", "marks.json", "--out", "out")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder with an image and its marks, and gives the exit status, output and errors."""
    image, _, marks = lumpy_volume()
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    write_image(image, "image.nrrd")
    write_marks(marks, "marks.json")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["curvecast", *arguments])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, *capsys.readouterr()

    return run


def test_sample_writes_results_that_agree_with_each_other(run):
    status, output, _ = run(*SAMPLE, "--samples", "120", "--seed", "3", "--save-samples")
    assert (status, "mL" in output) == (0, True)
    probability, mask = read_image("out/probability.nii.gz"), read_image("out/mask.nii.gz")
    assert probability.spacing == pytest.approx((0.8, 0.8, 2.5))
    assert np.array_equal(mask.values, probability.values > 0.5)
    assert dice(mask.values > 0, lumpy_volume()[1]) > 0.95
    with np.load("out/samples.npz") as saved:
        masks, box = saved["masks"], tuple(slice(*edges) for edges in saved["box"])
    assert masks.shape[:2] == (4, 30)
    assert masks.mean((0, 1)) == pytest.approx(probability.values[box], abs=1e-6)
    summary = json.loads(Path("out/summary.json").read_text())
    assert (summary["samples"], summary["seed"]) == (120, 3)
    assert summary["size"]["p50"] == pytest.approx(np.median(masks.sum((2, 3, 4))) * 1.6)
    assert set(summary["next"][0]) == {"point", "axis"}


def test_a_second_run_leaves_no_samples_of_the_first(run):
    run(*SAMPLE, "--samples", "8", "--save-samples")
    run(*SAMPLE, "--samples", "8")
    assert sorted(path.name for path in Path("out").iterdir()) == ["mask.nii.gz", "probability.nii.gz", "summary.json"]


def test_results_never_replace_the_input(run):
    write_image(read_image("image.nrrd"), "mask.nii.gz")
    status, _, errors = run("sample", "mask.nii.gz", "--marks", "marks.json", "--out", ".")
    assert (status, "would replace the input" in errors) == (2, True)


def test_info_describes_the_image(run):
    facts = json.loads(run("info", "image.nrrd", "--json")[1])
    assert (facts["size"], facts["spacing"]) == ([60, 56, 18], pytest.approx([0.8, 0.8, 2.5]))
    assert facts["mean"] == pytest.approx(lumpy_volume()[0].values.mean())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("info", "marks.json"), "marks.json: not an image"),
        (("sample", "image.nrrd", "--marks", "image.nrrd", "--out", "out"), "image.nrrd: not valid JSON"),
        (("sample", "image.nrrd", "--marks", "far.json", "--out", "out"), "far.json: mark 1 (inside) lies outside"),
        ((*SAMPLE[:-1], "marks.json"), "marks.json: expected a folder"),
        ((*SAMPLE, "--evidence", "magic"), "evidence"),
        (("demo", "liver"), "there is no demo 'liver'"),
        (("missing.nii",), "missing.nii: No such file"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(run, arguments, message):
    write_marks([mark("inside", (900, 0, 0))], "far.json")
    status, _, errors = run(*arguments)
    assert (status, message in errors) == (2, True), errors


@pytest.mark.parametrize("name", ["prostate", "noisy"])
def test_a_demo_writes_results_and_a_figure(run, name):
    assert run("demo", name, "--out", "demo")[0] == 0
    assert json.loads(Path("demo/summary.json").read_text())["status"] == "settled"
    assert read_image("demo/figure.png").values.std() > 20


def test_sampling_never_loads_qt(run):
    code = "import sys; from curvecast_app.cli import main; sys.modules['PySide6'] = None; main()"
    done = subprocess.run([sys.executable, "-c", code, *SAMPLE], capture_output=True, text=True, env=os.environ)
    assert done.returncode == 0, done.stderr
