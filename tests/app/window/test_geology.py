import filecmp
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from curvecast import Aids, Project, Settings, Source, Structure, blank_section, write_results
from curvecast.experiments.bodies import gravity_of, top_of
from curvecast.masks import mask_on
from curvecast.survey import Survey
from curvecast_app.document import Document
from segy_files import noise, write_segy
from shapes import dice, ellipse

SECTION = blank_section(1000, 9000, 3000, cell=50)
DEPTH, X = np.ogrid[25:3000:50, 1025:9000:50]
BODY = np.hypot((X - 5000) / 2200, (DEPTH - 1200) / 500) < 1


@pytest.fixture
def table(tmp_path):
    stations = gravity_of(SECTION, BODY, 40, 0.1, 0).stations
    rows = [f"{x:.0f};{gz:.3f};{gz + 9:.3f}".replace(".", ",") for x, gz in zip(stations.x, stations.gz, strict=True)]
    (tmp_path / "gravity.csv").write_text("\n".join(["Line 7", "Distance (m);Bouguer (mGal);Free air (mGal)", *rows]))
    return tmp_path / "gravity.csv"


def test_a_horizon_and_gravity_give_the_base_with_its_curves_wells_and_tables(open_window, dialogs, table, tmp_path):
    np.savetxt(tmp_path / "top.txt", top_of(SECTION, BODY)[0].points, header="x_m depth_m", comments="")
    user = open_window(Document.of(SECTION, "line"))
    dialogs(tmp_path / "top.txt")
    user.choose("Import a horizon…")
    asked = dialogs(table, fills=[{"contrast": "-0.25", "gz": "2"}, {"contrast": "-250", "contrast_error": "10"}])
    user.press("Ctrl+G")
    result, work = user.wait_for(), user.window.work
    assert "kg/m³" in asked[0] and dice(result.median(), BODY) > 0.88
    assert "km²" in work.panel.size_label.text() and "gravity fits" in work.panel.fit.text()
    assert "A well at" in work.panel.places.item(0).text()

    plot, canvas = work.board.gravity, user.canvas()
    assert np.allclose(plot.calculated.getData()[1], result.profile.calculated)
    canvas.zoom(2, np.array([3000, 1000]))
    above = plot.mapFromScene(plot.plots[0].vb.mapViewToScene(QPointF(4000, 0)))
    assert abs(above.x() - user.pixel_of((4000, 1000)).x()) <= 2

    dialogs(tmp_path)
    user.press("Ctrl+E")
    assert "base_p90_m" in (tmp_path / "horizons.csv").read_text() and (tmp_path / "section.png").exists()


def test_gravity_on_a_time_section_asks_for_a_velocity(open_window, dialogs, table):
    user = open_window(Document.of(replace(SECTION, survey=Survey("time")), "line"))
    asked = dialogs(table, fills=[{"contrast": "-250", "gz": "2"}, {"velocity": "2400"}])
    user.press("Ctrl+G")
    assert "velocity" in asked[0] and user.window.work.document.aids.gravity.velocity == 2400


def test_clicks_land_on_target_under_vertical_exaggeration(open_window):
    user = open_window(Document.of(SECTION, "line"))
    user.window.work.board.section_bar.exaggeration.setValue(1.8)
    corners = [user.pixel_of(point) for point in ((4000, 1000), (5000, 2000))]
    assert (corners[1] - corners[0]).y() / (corners[1] - corners[0]).x() == pytest.approx(1.8, rel=0.03)
    user.press("4")
    user.click((4200, 1500))
    assert user.marks[0].points[0] == pytest.approx((4200, 1500), abs=12)


def test_polarity_turns_the_colours_round_and_clip_narrows_them(open_window):
    values = np.random.default_rng(0).normal(size=BODY.shape)
    user = open_window(Document.of(replace(SECTION, values=values), "line"))
    bar, picture = user.window.work.board.section_bar, user.canvas().picture
    bar.colours.setCurrentIndex(1)
    before = picture.lut.copy()
    bar.polarity.click()
    bar.clip.setValue(68.3)
    assert np.abs(picture.lut.astype(int) - before[::-1]).max() <= 1
    assert picture.levels == pytest.approx((-1, 1), abs=0.05)


def test_enter_takes_a_typed_number_and_letters_in_its_box_are_still_commands(open_window):
    user = open_window(Document.of(SECTION, "line"))
    box, viewing = user.window.work.board.section_bar.exaggeration, user.window.work.viewing
    for keys, last in (("3", Qt.Key.Key_Return), ("4", Qt.Key.Key_G)):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, keys)
        QTest.keyClick(box, last)
        assert viewing.exaggeration == int(keys) and user.canvas().hasFocus()
    assert viewing.is_bare and "hidden" in user.window.work.panel.hint.text()


def test_going_back_to_the_marks_alone_keeps_the_gravity(open_window):
    gravity = gravity_of(SECTION, BODY, 40, 0.1, 0)
    user = open_window(Document.of(SECTION, "line", aids=Aids(gravity=gravity)))
    user.choose("Use the marks alone")
    assert user.window.work.document.aids.gravity is gravity


def test_a_gravity_table_that_is_dropped_is_pointed_to_its_menu(open_window, dialogs, table):
    user, asked = open_window(Document.of(SECTION, "line")), dialogs(None)
    user.window.open_path(table)
    assert "Section menu" in asked[0] and user.window.work.document.image is SECTION


def test_an_approved_structure_exports_the_tables_of_its_seeded_run(open_window, dialogs, tmp_path):
    user = open_window(document := Document.of(SECTION, "line", top_of(SECTION, BODY)))
    user.qtbot.waitUntil(lambda: document.structure.is_finished, timeout=120_000)
    # This run starts from where the first ended.
    document.set_settings(Settings(seed=1, samples=64))
    user.qtbot.waitUntil(lambda: document.structure.is_finished, timeout=120_000)
    user.press("Shift+A")
    dialogs(tmp_path / "window")
    user.press("Ctrl+E")
    write_results(document.structure.sample(SECTION), tmp_path / "library")
    for name in ("horizons.csv", "realisations.csv"):
        assert filecmp.cmp(tmp_path / "window" / name, tmp_path / "library" / name, shallow=False)


def test_a_guide_keeps_its_samples_when_the_file_is_read_again(open_window, dialogs, tmp_path):
    write_segy(path := tmp_path / "line.sgy", noise(30, 40))
    image = (source := Source(path=path, options={"domain": "depth", "trace_spacing": "4"})).read()
    guide = image.with_values(ellipse(image.values.shape, (15, 15), (6, 8)))
    user = open_window(Document(Project(image, (Structure(aids=Aids(guide=guide)),), source), "line"))
    dialogs(None, fills=[{"sample_interval": "9"}])
    user.choose("Headers, time or depth…")
    document = user.window.work.document
    assert document.image.spacing != image.spacing
    assert np.array_equal(mask_on(document.image, document.aids.guide), guide.values)


def test_undo_names_the_gravity_that_was_loaded(open_window, dialogs, table):
    user = open_window(Document.of(SECTION, "line"))
    dialogs(table, fills=[{"contrast": "-250", "gz": "2"}])
    user.press("Ctrl+G")
    user.press("Ctrl+Z")
    assert user.window.status.currentMessage() == "Undone: load gravity"
    user.window.work.document.history.redo()
    assert not user.window.status.currentMessage()
