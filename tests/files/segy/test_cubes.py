import numpy as np
import pytest

from curvecast import InputError, read_image
from curvecast.files.segy import geometry as segy_geometry
from curvecast.files.segy.traces import TraceFile
from curvecast.image import to_world
from segy_files import BINS, CORNER, noise, write_cube

VALUES = noise(4, 12, 300)
CELLS = np.argwhere(np.ones(VALUES.shape[1:]))
ORDERS = {
    "by inline": CELLS,
    "by crossline": CELLS[np.lexsort(CELLS.T)],
    "reversed": CELLS[::-1],
    "to and fro": CELLS[np.lexsort((CELLS[:, 1] * (-1) ** CELLS[:, 0], CELLS[:, 0]))],
    "shuffled": np.random.default_rng(0).permutation(CELLS),
    "holes": np.delete(CELLS, [0, 450, 451, 2000, *range(900, 1200)], 0),
    "wedge": CELLS[CELLS[:, 1] >= 25 * CELLS[:, 0]],
}


@pytest.fixture(params=["small", "large"])
def path(request, tmp_path, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(segy_geometry, "LARGE", 0)
    return tmp_path / "cube.sgy"


@pytest.mark.parametrize("order", ORDERS)
def test_every_trace_lands_in_its_place(path, order):
    cells, expected = ORDERS[order], np.full_like(VALUES, np.nan)
    expected[:, *cells.T] = VALUES[:, *cells.T]
    image = read_image(write_cube(path, VALUES, cells))
    np.testing.assert_array_equal(np.asarray(image.values), expected)
    assert image.spacing == pytest.approx((12.5, 25, 4))
    assert image.survey.lines[3, 5].tolist() == [106, 12]
    assert to_world(image, (25, 12.5, 0)) == pytest.approx(CORNER + (0.5, 2) @ BINS, abs=0.01)


def test_a_large_cube_opens_from_few_of_its_headers(tmp_path, monkeypatch):
    read, headers = [], TraceFile.headers
    monkeypatch.setattr(segy_geometry, "LARGE", 0)
    monkeypatch.setattr(TraceFile, "headers", lambda file, traces: read.extend(traces) or headers(file, traces))
    monkeypatch.delattr(TraceFile, "read")
    assert read_image(write_cube(tmp_path / "a.sgy", noise(2, 20, 1000))).size == (1000, 20, 2)
    assert len(set(read)) < 2000


def test_a_lone_late_trace_is_moved_down(path):
    image = read_image(write_cube(path, VALUES, delay=8 * (np.arange(len(CELLS)) == 1550)))
    np.testing.assert_array_equal(image.values[:4, 5, 50], [np.nan, np.nan, *VALUES[:2, 5, 50]])


def test_padding_traces_and_wild_coordinates_are_ignored(path):
    is_real = np.arange(len(CELLS)) % 700 != 300
    x = (CORNER + CELLS @ BINS)[:, 0] * 100 * (1 + (np.arange(len(CELLS)) == 128))
    lines = {"inline": (100 + 2 * CELLS[:, 0]) * is_real, "crossline": (7 + CELLS[:, 1]) * is_real}
    image = read_image(write_cube(path, VALUES, x=x, **lines))
    assert np.array_equal(image.values[0].ravel()[is_real], VALUES[0].ravel()[is_real])
    assert image.spacing == pytest.approx((12.5, 25, 4))


def test_lines_may_count_from_zero_and_lack_coordinates(path):
    image = read_image(write_cube(path, VALUES, inline=CELLS[:, 0], crossline=CELLS[:, 1], x=0, y=0))
    assert np.array_equal(image.values, VALUES)
    assert (image.spacing, image.survey.has_distances) == ((1, 1, 4), False)


def test_line_numbers_in_unusual_bytes_are_asked_for(path):
    with pytest.raises(InputError, match=r"jump back at trace 301.*inline_byte"):
        read_image(write_cube(path, VALUES, names=("spare", "last")))
    assert np.array_equal(read_image(path, inline_byte=233, crossline_byte=237).values, VALUES)


@pytest.mark.parametrize(
    ("cells", "more", "cause"),
    [
        (CELLS.repeat(2, 0), {"offset": np.arange(2 * len(CELLS)) % 2}, "prestack"),
        (np.r_[CELLS, CELLS[:1]], {}, "several traces have inline 100 and crossline 7"),
        (CELLS, {"inline": np.r_[CELLS[:-1, 0], 2**31 - 1]}, "span 2,147,483,648 × 300"),
    ],
)
def test_traces_that_make_no_cube_are_refused(path, cells, more, cause):
    with pytest.raises(InputError, match=cause):
        read_image(write_cube(path, VALUES, cells, **more))
