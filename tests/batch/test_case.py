import os
from dataclasses import replace

import numpy as np
import pytest

from curvecast import Project, read_case_list, read_image, read_project, write_marks, write_project
from curvecast.batch.case import run_case
from curvecast.batch.options import Options
from curvecast.files.images import write_image
from disks import contents, room_for
from shapes import mark
from studies import PATIENT, write_list, write_subject


@pytest.fixture
def case(tmp_path):
    """An entry of two structures, its folder of results, and a function that runs it."""
    write_subject(tmp_path / PATIENT)
    rows = [f"one,{PATIENT}/image.nrrd,{row}" for row in (f"{PATIENT}/marks.json,,10", f",{PATIENT}/auto.nrrd,49")]
    (entry,) = read_case_list(write_list(tmp_path, "case,image,marks,guide,labels", *rows), tmp_path / "out")
    return entry, entry.project.parent, lambda **more: run_case(entry, Options(tmp_path / "out", samples=8, **more))


def test_a_finished_case_is_skipped_untouched_until_more_is_asked(case):
    _, folder, run = case
    first = run()
    assert np.unique(read_image(folder / "mask.nii.gz").values).tolist() == [0, 10, 49]
    times = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    assert run() == first._replace(action="skipped")
    assert {path: path.stat().st_mtime_ns for path in folder.iterdir()} == times
    assert (run(formats=("csv",)).action, run().action) == ("exported", "skipped")
    (folder / "sizes.csv").unlink()
    assert (run().action, (folder / "sizes.csv").exists()) == ("exported", True)


@pytest.mark.parametrize("change", ["seed", "marks", "image"])
def test_a_changed_case_is_redone_with_its_earlier_results_set_aside(case, change):
    entry, folder, run = case
    run(formats=("csv",))
    before = contents(folder)
    if change == "marks":
        write_marks([*entry.open().structures[0].marks, mark("inside", (14, 16))], entry.starts[0].marks)
    if change == "image":
        write_subject(entry.source.path.parent, seed=1)
    assert run(seed=int(change == "seed"))[::2] == ("sampled", "earlier results are in earlier-1")
    del before["batch.json"]
    assert contents(folder / "earlier-1") == before


def test_the_users_edits_and_approvals_are_kept_and_exported(case):
    entry, folder, run = case
    run()
    write_project(entry.open(), entry.project)
    assert run().action == "skipped"
    project = entry.open().approved(0)
    second = replace(project.structures[1], marks=(mark("outside", (34, 8)),), segment=None)
    write_project(project.with_structure(1, second), entry.project)
    outcome = run(seed=5)
    assert [(row["status"] == "approved", row["seed"]) for row in outcome.rows] == [(True, 0), (False, 5)]
    assert np.array_equal(entry.open().segment_of(0).histogram, project.segment_of(0).histogram)
    assert (entry.open().structures[1].marks, read_image(folder / "mask.nii.gz").values[8, 34]) == (second.marks, 0)
    assert run(seed=6).action == "skipped"


def test_an_edit_during_sampling_is_not_overwritten(case, monkeypatch):
    entry, _, run = case

    def edit(project, threads):
        write_project(project.with_structure(0, replace(project.structures[0], name="Edited")), entry.project)
        return project

    monkeypatch.setattr(Project, "sampled", edit)
    assert "was edited while" in run().note
    assert read_project(entry.project).structures[0].name == "Edited"


@pytest.mark.parametrize("step", range(1, 11))
def test_a_case_goes_on_from_wherever_it_was_stopped(case, monkeypatch, step):
    _, folder, run = case
    steps, move = iter(range(1, 99)), os.replace

    def stopping(*paths):
        if next(steps) == step:
            raise KeyboardInterrupt
        move(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", stopping)
        patch.setattr("shutil.rmtree", lambda *_, **__: None)
        run()
    outcome = run()
    assert (outcome.action in ("sampled", "exported"), "by hand" in outcome.note) == (True, False)
    assert {"mask.nii.gz", "probability.nii.gz", "summary.json"} < {path.name for path in folder.iterdir()}
    assert not list(folder.glob(".unfinished*"))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("missing", "the image: No such file"),
        ("constant", "the same value"),
        ("marks", "the marks: mark 1 (inside) lies outside"),
        ("contradiction", "contradicts"),
        ("full", "the project: File too large"),
        ("crash", "KeyError at"),
    ],
)
def test_a_failure_gives_its_cause_and_no_path(case, monkeypatch, fault, message):
    entry, _, run = case
    if fault == "constant":
        write_image(replace(entry.open().image, values=np.zeros((32, 48))), entry.source.path)
    if fault == "missing":
        entry.source.path.unlink()
    if fault in ("marks", "contradiction"):
        point = (900, 9) if fault == "marks" else (9, 9)
        write_marks([mark("inside", point), mark("outside", point)], entry.starts[0].marks)
    if fault == "crash":
        monkeypatch.setattr(Project, "sampled", lambda *_: {}[PATIENT])
    with room_for(400 if fault == "full" else 10**9):
        outcome = run()
    assert (outcome.action, message in outcome.note, "Quill" in outcome.note) == ("failed", True, False), outcome.note
