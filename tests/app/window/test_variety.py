import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from curvecast import read_image, read_project
from curvecast.experiments.scenes import two_circles
from curvecast.files.images import write_image
from curvecast.settings import Settings
from curvecast_app.asking.forms import Form
from curvecast_app.document import Document
from shapes import arc, ellipse, mark, picture
from user import type_in

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def user(open_window):
    image = picture(ellipse((60, 60), (30, 30), (14, 14)), noise=1)
    return open_window(Document.of(image, "disc", [mark("stroke", arc((30, 30), 14, 0, 220))]))


def finished(user):
    user.qtbot.waitUntil(lambda: user.window.work.run.snapshot.modes is not None, timeout=120_000)
    return user.window.work.run.snapshot


def test_the_expert_looks_at_each_cluster_and_goes_on_with_one(open_window, dialogs, tmp_path, monkeypatch):
    weights = iter([(3.0, True), (2.0, True)])
    monkeypatch.setattr(QInputDialog, "getDouble", lambda *_: next(weights))
    scene = two_circles()
    for number, circle in enumerate(scene.aids.exemplars):
        write_image(circle, tmp_path / f"{number}.nrrd")
    user = open_window(Document.of(scene.image, "blank", settings=Settings(evidence="none", samples=200)))
    dialogs(tmp_path)
    user.choose("Use exemplar shapes…")
    assert finished(user).result.posterior.aids.exemplar_weights == [3, 2]
    variety, run, seen = user.window.work.panel.variety, user.window.work.run, []
    for row in (1, 2):
        QTest.mouseClick(
            variety.clusters.viewport(), LEFT, pos=variety.clusters.visualItemRect(variety.clusters.item(row)).center()
        )
        user.qtbot.waitUntil(lambda: run.snapshot.result is run.cluster)
        seen.append(user.window.work.run.snapshot.result.probability()[24, [22, 58]].tolist())
    assert sorted(seen) == [[0, 1], [1, 0]]
    QTest.mouseClick(variety.go_on, LEFT)
    assert finished(user).result.probability()[24, [22, 58]].tolist() == seen[-1]
    assert not variety.clusters.isVisible()


def test_the_slider_moves_a_mode_and_an_edit_clears_it(user):
    finished(user)
    variety, curve = user.window.work.panel.variety, user.canvas().posterior.mode
    QTest.keyClick(variety.modes, Qt.Key.Key_Down)
    first = curve.getData()[1].min()
    QTest.keyClick(variety.amount, Qt.Key.Key_Home)
    assert abs(curve.getData()[1].min() - first) > 0.5
    user.press("5")
    user.click((30, 30))
    assert len(curve.getData()[0]) == 0


def test_the_settings_dialog_names_a_bad_value_and_then_changes_the_sampler(user):
    problems = []

    def fill_in():
        dialog = user.window.findChild(Form)
        type_in(dialog, "sampler", "descent")
        for text in ("0,2", "0.2"):
            dialog.fields["length_weight"].setText(text)
            QTest.keyClick(dialog, Qt.Key.Key_Return)
            problems.append(dialog.problem.text())

    QTimer.singleShot(0, fill_in)
    user.choose("Settings…")
    assert problems[0].startswith("Length weight")
    assert user.wait_for("one answer").settings.length_weight == 0.2


def test_e_explores_and_undo_stops_it(user):
    user.press("E")
    assert user.wait_for("effective samples").is_exploring
    user.press("Ctrl+Z")
    assert not user.wait_for().is_exploring


def test_an_energy_from_a_file_shapes_the_samples(user, dialogs, tmp_path):
    before = user.wait_for().size.p50
    (tmp_path / "own.py").write_text("def energy(mask, image):\n    return 0.5 * mask.sum()\n")
    dialogs(tmp_path / "own.py")
    user.choose("Run an energy from a Python file…")
    assert np.less(user.wait_for("effective samples").size.p50, 0.95 * before)


@pytest.fixture
def looking(open_window):
    """A user who looks at the first of two clusters."""
    scene = two_circles()
    user = open_window(
        Document.of(scene.image, "blank", settings=Settings(evidence="none", samples=200), aids=scene.aids)
    )
    finished(user)
    before = user.canvas().posterior.tint.image.copy()
    user.window.work.panel.variety.clusters.setCurrentRow(1)
    user.qtbot.waitUntil(lambda: not np.array_equal(user.canvas().posterior.tint.image, before))
    return user


def sides(histogram):
    return sorted(histogram[24, [22, 58]].tolist())


def stored(user):
    document = user.window.work.document
    return sides(document.structure.segment.on_grid(document.image.values.shape))


def test_a_cluster_that_is_looked_at_is_exported_but_not_stored(looking, dialogs, tmp_path):
    dialogs(tmp_path)
    looking.press("Ctrl+E")
    assert sides(read_image(tmp_path / "probability.nii.gz").values) == [0, 1]
    assert stored(looking)[0] > 0.1


def test_approving_takes_the_cluster_that_is_looked_at_and_undo_brings_back_all_samples(looking):
    looking.press("Shift+A")
    assert stored(looking) == [0, 1]
    looking.press("Ctrl+Z")
    assert stored(looking)[0] > 0.1 and looking.window.work.panel.variety.clusters.currentRow() == 0


def test_exploring_from_the_published_sampler_by_slices_can_still_be_saved(user, dialogs, tmp_path):
    user.window.work.document.set_settings(Settings(sampler="published", by_slices=True, samples=8))
    user.press("E")
    dialogs(path := tmp_path / "work.curvecast")
    user.press("Ctrl+S")
    assert read_project(path).structures[0].settings.explore
