"""No work is lost: not by a crash, a full disk, a moved image or the next case."""

import errno
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

from curvecast import Project, Source, Structure, read_image, read_project, write_project
from curvecast.batch.case import run_case
from curvecast.files.images import write_image
from curvecast_app.document import Document
from shapes import lumpy_volume

IMAGE, _, MARKS = lumpy_volume()
EDITOR = """
import os, signal, sys, pathlib, platformdirs
from PySide6.QtWidgets import QApplication
from curvecast import Mark
from curvecast_app.window import Window

platformdirs.user_state_path = lambda name: pathlib.Path(sys.argv[1])
application, window = QApplication([]), Window()
window.open_path(pathlib.Path(sys.argv[2]))
for x in range(1, 6):
    if x == 5:
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
    window.work.document.add(Mark(kind="outside", points=((x, 1, 0),)))
"""


@pytest.fixture
def scan(tmp_path):
    write_image(IMAGE, path := tmp_path / "Иванов.nrrd")
    return path


@pytest.fixture
def user(open_window, scan):
    return open_window(Document(Project(read_image(scan), (Structure(marks=tuple(MARKS)),), Source(path=scan)), "case"))


def add_mark(user, x=2):
    user.press("6")
    user.click((x, 2, 20))


def test_a_process_killed_while_it_saves_a_mark_leaves_every_earlier_one(open_window, dialogs, recovery, scan):
    assert subprocess.run([sys.executable, "-c", EDITOR, recovery.parent, scan], check=False).returncode
    assert not any("Иванов" in path.name for path in recovery.iterdir())
    user = open_window(None)
    asked = dialogs(None, "Recover")
    assert user.window.recover() and scan.name in asked[0]
    assert [mark.points[0][0] for mark in user.marks] == [1, 2, 3, 4]
    assert user.window.isWindowModified() and len(list(recovery.glob("*.curvecast"))) == 1


def test_the_work_of_a_running_window_is_not_offered_and_goes_when_it_is_discarded(
    user, open_window, dialogs, recovery
):
    add_mark(user)
    asked = dialogs(None, QMessageBox.StandardButton.Discard)
    assert (open_window(None).window.recover(), asked) == (False, [])
    assert list(recovery.glob("*.curvecast")) and user.window.close() and not list(recovery.iterdir())


def test_a_full_disk_is_announced_and_harms_neither_the_save_nor_the_copy(
    user, dialogs, recovery, tmp_path, monkeypatch
):
    asked = dialogs(saved := tmp_path / "work.curvecast")
    user.press("Ctrl+S")
    add_mark(user)
    (copy,) = recovery.glob("*.curvecast")

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        add_mark(user, 4)
        user.press("Ctrl+S")
    assert "No space left" in user.window.status.alarm.text() and "No space left" in asked[0]
    counts = [len(read_project(path).structures[0].marks) for path in (saved, copy)]
    assert (*counts, len(user.marks)) == (len(MARKS), len(MARKS) + 1, len(MARKS) + 2)
    user.press("Ctrl+S")
    assert (read_project(saved).structures[0].marks, user.window.status.alarm.text()) == (user.marks, "")


def test_a_reopened_project_shows_the_same_voxels_after_its_image_is_located(user, dialogs, scan, tmp_path):
    shown = user.wait_for().probability()
    dialogs(saved := tmp_path / "work.curvecast")
    user.press("Ctrl+S")
    asked = dialogs(scan.rename(tmp_path / "moved.nrrd"), "Locate the file")
    user.window.open(lambda: user.window.opening.project(saved))
    user.wait_for("effective")
    assert "cannot be read" in asked[0] and user.window.isWindowModified()
    assert np.array_equal(user.window.work.document.segment.on_grid(shown.shape), shown)


def test_a_changed_image_is_noticed(open_window, dialogs, scan, tmp_path):
    write_project(Project(read_image(scan), source=Source(path=scan)), tmp_path / "work.curvecast")
    write_image(replace(IMAGE, values=IMAGE.values + 1), scan)
    user, asked = open_window(None), dialogs(tmp_path / "work.curvecast", "Cancel")
    user.choose("Open an image or a project…")
    assert "have changed" in asked[0] and not user.window.has_work


def test_the_next_case_saves_this_one_and_keeps_its_structures_and_view(open_window, dialogs, scan, tmp_path):
    (tmp_path / "cases.csv").write_text(f"case,image\na,{scan.name}\nb,missing.nii\nc,{scan.name}\n", "utf-8")
    user, asked = open_window(None), dialogs(tmp_path / "cases.csv", fills=[{"name": "Left", "label": "10"}])
    user.choose("Open a case list…")
    user.press("F2")
    user.window.work.document.set_marks("draw", MARKS)
    user.wait_for()
    user.press("Shift+A")
    user.press("M")
    cases, view = user.window.study.cases, user.canvas().frame.slicing.name
    user.window.study.go_to(cases.entries[2])
    structure = user.window.work.document.structure
    assert (structure.name, structure.label, user.marks, user.canvas().frame.slicing.name) == ("Left", 10, (), view)
    assert [cases.table.topLevelItem(row).text(1) for row in range(3)] == ["approved", "new", "new"]

    for _ in range(2):
        user.choose("Previous case")
    assert "missing.nii" in asked[0] and len(asked) == 1
    assert user.window.work.document.structure.is_approved and user.marks == tuple(MARKS)


def test_every_case_is_exported_after_the_open_one_is_saved(open_window, dialogs, scan, tmp_path, monkeypatch):
    def in_this_process(entries, options, _):
        yield from ((entry, run_case(entry, options)) for entry in entries)

    monkeypatch.setattr("curvecast.batch.study.on_cores", in_this_process)
    (tmp_path / "cases.csv").write_text(f"case,image\na,{scan.name}\nb,{scan.name}\n", "utf-8")
    user, asked = open_window(None), dialogs(tmp_path / "cases.csv")
    user.choose("Open an image or a project…")
    user.window.work.document.set_marks("draw", MARKS)
    user.choose("Sample and export every case")
    assert "mL" in (tmp_path / "curvecast-results" / "results.csv").read_text() and not asked
    assert user.marks == tuple(MARKS) and user.window.study.cases.table.topLevelItem(0).text(2).endswith("%")


def test_saving_a_case_under_another_name_makes_a_copy_and_the_case_keeps_its_marks(
    open_window, dialogs, scan, tmp_path
):
    (tmp_path / "cases.csv").write_text(f"case,image\na,{scan.name}\nb,{scan.name}\n", "utf-8")
    user = open_window(None)
    user.window.open_path(tmp_path / "cases.csv")
    user.window.work.document.add(MARKS[0])
    dialogs(copy := tmp_path / "copy.curvecast")
    user.choose("Save the project as…")
    user.window.work.document.add(MARKS[1])
    user.choose("Next case")
    user.choose("Previous case")
    assert (user.marks, read_project(copy).structures[0].marks) == (tuple(MARKS[:2]), (MARKS[0],))


def test_a_tab_separated_case_list_opens_again_from_the_recent_files(open_window, dialogs, scan, tmp_path):
    (tmp_path / "cases.tsv").write_text(f"case\timage\na\t{scan.name}\n", "utf-8")
    user, asked = open_window(None), dialogs(tmp_path / "cases.tsv")
    user.choose("Open a case list…")
    user = open_window(None)
    user.window.open_path(user.window.memory.recent[0])
    assert not asked and user.window.work.document.name == "a"
