import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from curvecast import Project, Settings, Source, Structure, export, read_image, write_marks, write_project
from curvecast.experiments.scenes import two_circles
from curvecast.files.cases import write_case
from curvecast.files.images import write_image
from curvecast.tracing import extreme_clicks
from dicom_images import save, slices
from disks import contents, room_for
from segment_files import dicom_series, segment
from shapes import arc, comma, dice, ellipse, lumpy_volume, mark
from studies import DATA

SAMPLE = ("sample", "image.nrrd", "--marks", "marks.json", "--out", "out")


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
    assert set(summary["next"][0]) == {"point", "axis", "kind", "gain"}


def test_a_second_run_leaves_no_samples_of_the_first(run):
    run(*SAMPLE, "--samples", "8", "--save-samples")
    run(*SAMPLE, "--samples", "8", "--overwrite")
    assert sorted(path.name for path in Path("out").iterdir()) == ["mask.nii.gz", "probability.nii.gz", "summary.json"]


def test_results_never_replace_the_input(run):
    write_image(read_image("image.nrrd"), "mask.nii.gz")
    status, _, errors = run("sample", "mask.nii.gz", "--marks", "marks.json", "--out", ".")
    assert (status, "would replace the input" in errors) == (2, True)


def test_earlier_results_and_their_exports_are_set_aside_once_a_run_succeeds(run):
    run(*SAMPLE, "--samples", "8", "--export", "stl", "--export", "csv", "--name", "Left lobe", "--label-value", "300")
    assert read_image("out/mask.nii.gz").values.max() == 300
    assert '"Left lobe",300' in Path("out/sizes.csv").read_text()
    Path("out/notes.txt").touch()
    first = contents("out")
    assert run(*SAMPLE, "--pieces", "2")[0] == 2
    assert contents("out") == first
    assert "moved to out/earlier-1" in run(*SAMPLE, "--samples", "8")[1].replace(os.sep, "/")
    assert contents("out/earlier-1") | {"notes.txt": b""} == first
    assert not Path("out/Left-lobe.stl").exists()


def test_an_export_never_replaces_the_guide(run):
    image, truth, _ = lumpy_volume()
    write_image(replace(image, values=truth), "labels.nrrd")
    arguments = ("sample", "image.nrrd", "--guide", "labels.nrrd", "--out", ".", "--export", "nrrd", "--overwrite")
    assert "would replace the input labels.nrrd" in run(*arguments)[2]


def test_a_full_disk_is_explained_and_spares_earlier_results(run):
    run(*SAMPLE, "--samples", "8")
    first = contents("out")
    with room_for(500):
        status, _, errors = run(*SAMPLE, "--samples", "8", "--overwrite")
    assert (status, errors) == (2, f"curvecast: {Path('out/probability.nii.gz')}: File too large\n")
    assert contents("out") == first


def test_a_crash_shows_places_in_the_code_and_no_data(run, monkeypatch):
    monkeypatch.setattr("curvecast.image.extremes", lambda image: {}["Quill^Odalys"])
    status, _, errors = run("info", "image.nrrd")
    assert (status, "KeyError" in errors, "inspecting.py" in errors, "Quill" in errors) == (1, True, True, False)


@pytest.mark.parametrize(
    ("key", "file"), [("seg-nrrd", "segments.seg.nrrd"), ("rtstruct", "rtstruct.dcm"), ("seg", "seg.dcm")]
)
def test_any_segmentation_is_a_guide_and_a_reference(run, key, file):
    image, truth, _ = lumpy_volume()
    scan = dicom_series(Path("study"), replace(image, values=100 * image.values + 500))
    export(scan, [segment(truth), segment(ellipse(truth.shape, (8, 5, 5), (2, 4, 4)), "Other", 2)], ".", [key])
    assert run("sample", "study", "--guide", file, "--label", "1", "--samples", "16", "--out", "out")[0] == 0
    assert json.loads(run("compare", "out", file, "--label", "1", "--json")[1])["dice"] > 0.9
    assert "its labels are 1, 2" in run("compare", "out", file, "--label", "7")[2]


def test_export_samples_what_is_unfinished_and_reruns_it_alike(run):
    source = Source(path=Path("image.nrrd"))
    body = Structure("Body", 10, marks=tuple(lumpy_volume()[2]), settings=Settings(samples=16, seed=4))
    write_project(project := Project(source.read(), (body,), source), "new.curvecast")
    done = project.sampled().structures[0]
    cleared = replace(done.segment, histogram=0 * done.segment.histogram)
    write_project(project.with_structure(0, replace(done, segment=cleared)), "done.curvecast")
    assert run("export", "new.curvecast", "--out", "first", "--format", "csv")[0] == 0
    assert (read_image("first/mask.nii.gz").values.max(), Path("first/sizes.csv").exists()) == (10, True)
    Path("image.nrrd").rename("moved.nrrd")
    assert "--image" in run("export", "done.curvecast", "--out", "kept")[2]
    run("export", "done.curvecast", "--out", "kept", "--image", "moved.nrrd")
    assert not read_image("kept/mask.nii.gz").values.any()
    run("export", "done.curvecast", "--out", "again", "--image", "moved.nrrd", "--resample", "--format", "csv")
    assert contents("again") == contents("first")


def test_info_lists_the_series_of_a_folder(run):
    save(slices(number=3) + slices(number=7), Path("study"))
    status, output, _ = run("info", "study")
    assert (status, [line[:2] for line in output.splitlines()[:2]]) == (0, ["3:", "7:"])
    assert run("info", "study", "--json")[0] == 2
    assert json.loads(run("info", "study", "--series", "7", "--json")[1])["size"] == [8, 6, 5]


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
        (("sample", "cut.nrrd", *SAMPLE[2:]), "cut.nrrd: "),
        (("sample", "flat.nrrd", *SAMPLE[2:]), "flat.nrrd: every voxel of the image has the same value"),
        (("sample", "image.nrrd", "--marks", "nan.json", "--out", "out"), "nan.json: mark 1: point 1"),
        ((*SAMPLE[:-1], "marks.json/out"), "marks.json/out: Not a directory"),
        ((*SAMPLE, "--guide", "image.nrrd"), "image.nrrd: not a segmentation"),
        ((*SAMPLE, "--export", "dxf"), "there is no format 'dxf'"),
        ((*SAMPLE, "--export", "seg"), "cannot export seg: it refers to a DICOM series"),
        ((*SAMPLE, "--label-value", "0"), "a label value is from 1"),
        (("export", "marks.json", "--out", "out"), "marks.json: not a curvecast project"),
        (("batch", "marks.json", "--out", "out"), "marks.json: no line names the columns"),
        (("demo", "liver"), "there is no demo 'liver'"),
        (("missing.nii",), "missing.nii: No such file"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(run, arguments, message):
    write_marks([mark("inside", (900, 0, 0))], "far.json")
    Path("nan.json").write_text(Path("far.json").read_text().replace("900.0", "NaN"))
    Path("cut.nrrd").write_bytes(Path("image.nrrd").read_bytes()[:5000])
    write_image(replace(image := read_image("image.nrrd"), values=np.ones(image.values.shape, "u1")), "flat.nrrd")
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


def test_learn_makes_a_model_that_sample_takes(run):
    for seed in range(2):
        write_case(*comma(seed), f"cases/{seed}")
    Path("comma.model").write_bytes(earlier := (DATA / "comma-version-1.model").read_bytes())
    assert run("learn", "cases", "--out", "comma.model")[1].endswith("Learned from 2 cases. The model is comma.model\n")
    assert Path("earlier-1/comma.model").read_bytes() == earlier
    image, truth = comma(9)
    write_case(image, truth, "new")
    write_marks(extreme_clicks(image, truth), "marks.json")
    assert run("sample", "new/image.nii.gz", *SAMPLE[2:], "--model", "comma.model")[0] == 0
    assert json.loads(run("compare", "out", "new/label.nii.gz", "--json")[1])["dice"] > 0.9


def test_learn_names_the_case_at_fault_and_spares_other_files(run):
    image, truth = comma(0)
    write_case(image, 0 * truth.astype("u1"), "blank")
    assert "label.nii.gz: the mask is empty" in run("learn", "blank", "--out", "m.model")[2]
    Path("blank/label.nii.gz").unlink()
    assert "holds one file named label.*" in run("learn", "blank", "--out", "m.model")[2]
    assert "image.nrrd: this exists and is no model" in run("learn", "blank", "--out", "image.nrrd")[2]


def test_a_label_of_another_tools_mask_is_enough_to_start_from(run):
    image, truth, _ = lumpy_volume()
    write_image(replace(image, values=np.where(truth, 10, 49).astype("u1")), "labels.nrrd")
    assert run("sample", "image.nrrd", "--guide", "labels.nrrd", "--label", "10", "--out", "out")[0] == 0
    assert json.loads(run("compare", "out/mask.nii.gz", "labels.nrrd", "--label", "10", "--json")[1])["dice"] > 0.96
    assert "no voxel has the label 7" in run("compare", "out", "labels.nrrd", "--label", "7")[2]


def test_exemplars_give_clusters_and_modes_that_a_later_run_clears_away(run):
    scene = two_circles()
    write_image(scene.image, "blank.nrrd")
    write_image(scene.aids.exemplars[0], "left.nrrd")
    write_marks([mark("outline", arc((58, 24), 10))], "right.json")
    common = ("sample", "blank.nrrd", "--out", "out", "--evidence", "none", "--exemplar", "left.nrrd")
    assert "2 separate answers" in run(*common, "--exemplar", "right.json", "--samples", "120", "--modes")[1]
    assert json.loads(Path("out/summary.json").read_text())["modes"][0] > 0.9
    sides = [read_image(f"out/cluster-{n}-mask.nii.gz").values[24, [22, 58]].tolist() for n in (1, 2)]
    assert sorted(sides) == [[0, 1], [1, 0]]
    assert "would replace the input" in run(*common, "--guide", "out/cluster-1-mask.nii.gz")[2]
    run(*common, "--samples", "8", "--overwrite")
    assert len(list(Path("out").iterdir())) == 3


@pytest.mark.parametrize(
    ("source", "message"),
    [("def energy(mask, image): return 1 / 0", "ZeroDivisionError"), ("x = 1", "no function"), ("def", "SyntaxError")],
)
def test_a_faulty_energy_file_is_explained(run, source, message):
    Path("own.py").write_text(source)
    status, _, errors = run(*SAMPLE, "--energy", "own.py")
    assert (status, message in errors) == (2, True)


def test_an_experiment_runs_on_the_users_own_volume(run):
    write_case(*lumpy_volume()[:2], "case")
    own = ("--image", "case/image.nii.gz", "--mask", "case/label.nii.gz")
    assert run("experiment", "neighbour-slices", "--out", "out", "--samples", "40", *own)[0] == 0
    assert json.loads(Path("out/neighbour-slices.json").read_text())["dice"] > 0.9
    assert read_image("out/neighbour-slices.png").values.std() > 20
    assert "no experiment 'noisy' on a real volume" in run("experiment", "noisy", "--out", "out", *own)[2]
