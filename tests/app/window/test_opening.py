import numpy as np

import dicom_images
from curvecast import read_segments
from curvecast.tracing import outlines
from segy_files import noise, write_cube

OPEN = "Open an image or a project…"


def test_a_series_is_picked_from_a_folder_and_its_exports_lie_on_it(open_window, dialogs, tmp_path):
    body = np.hypot(*np.ogrid[-12:12, -12:12]) < 7 * np.array([0, 1, 1, 1, 0])[:, None, None]
    dicom_images.save(dicom_images.slices(), tmp_path / "cd")
    dicom_images.save(
        dicom_images.slices(100 * body.astype(np.int16), number=7, StudyInstanceUID="1.2.3"), tmp_path / "cd"
    )

    def pick(dialog):
        dialog.list.setCurrentRow([dialog.list.item(row).text()[0] for row in range(2)].index("7"))

    user = open_window(None)
    dialogs(tmp_path / "cd", fills=[pick])
    user.choose("Open a DICOM folder…")
    document = user.window.work.document
    document.set_marks("draw", [mark for index in range(5) for mark in outlines(document.image, body, 0, index)])
    user.wait_for()
    asked = dialogs(tmp_path)
    user.press("Ctrl+E")
    assert not asked
    for name in ("seg.dcm", "rtstruct.dcm"):
        assert np.array_equal(read_segments(tmp_path / name, document.image)[0].on_grid(body.shape, 0.5), body)


def test_a_cube_shows_its_header_takes_overrides_and_gives_a_section_with_its_marks(open_window, dialogs, tmp_path):
    write_cube(tmp_path / "cube.sgy", noise(40, 6, 30))
    seen, user = [], open_window(None)
    fills = [lambda dialog: seen.append(dialog.text.toPlainText()) or [("domain", "sideways")], {"domain": "time"}]
    asked = dialogs(tmp_path / "cube.sgy", "Discard", fills)
    user.choose(OPEN)
    assert "A TEST" in seen[0] and "domain" in asked[0]
    assert user.window.work.board.large.label.text() == "Inline 106"

    cube = user.window.work.document.image
    user.press("4")
    user.click(cube.to_physical((20, 3, 10)))
    dialogs(None, fills=[])
    user.window.work.document.saved = user.window.work.document.project
    user.choose("Open this line as a section")
    section = user.window.work.document.image
    assert np.array_equal(section.values, cube.values[:, 3]) and section.survey.domain == "time"
    assert np.allclose(section.to_indices(user.marks[0].points), (20, 10), atol=0.2)
