import numpy as np
import pytest

import curvecast
from curvecast import InputError, Mark, lazy, read_image
from curvecast.files.segy import geometry as segy_geometry
from curvecast.image import extremes
from curvecast.lazy import LazyTraces
from curvecast.slicing import grey_range, slicings_of
from segy_files import noise, write_cube

VALUES = noise(30, 40, 50)


@pytest.fixture
def cube(tmp_path, monkeypatch):
    """Reading it whole is refused."""
    monkeypatch.setattr(segy_geometry, "LARGE", 0)
    monkeypatch.setattr(lazy, "AT_ONCE", 5000)
    monkeypatch.setattr(lazy, "MOST_VOXELS", 0)
    return read_image(write_cube(tmp_path / "cube.sgy", VALUES))


@pytest.mark.parametrize(
    "key",
    [
        3,
        (-1, 2, np.int64(5)),
        np.s_[:, 4],
        np.s_[::-3, 5:90:2, -1],
        np.s_[4:4],
        np.s_[:, :, 7:8],
        (np.array([1, 29, 1]), np.array([7, 0, 39]), np.array([3, 3, 4])),
    ],
)
def test_indexing_is_as_for_an_array(cube, key):
    assert isinstance(cube.values, LazyTraces)
    np.testing.assert_array_equal(cube.values[key], VALUES[key], strict=True)


def test_views_and_statistics_do_not_hold_the_whole(cube):
    for slicing in slicings_of(cube):
        assert np.array_equal(slicing.cut(cube.values, 2), slicing.cut(VALUES, 2))
    assert grey_range(cube) == pytest.approx((-2.58, 2.58), abs=0.05)
    assert extremes(cube) == pytest.approx((VALUES.min(), VALUES.max(), VALUES.mean(dtype=float)))
    assert np.array_equal(cube.values.ravel()[::701], VALUES.ravel()[::701])
    with pytest.raises(InputError, match="the limit"):
        np.asarray(cube.values)


def test_arithmetic_reads_the_whole(cube, monkeypatch):
    monkeypatch.setattr(lazy, "MOST_VOXELS", VALUES.size)
    assert np.array_equal(cube.values > 0, VALUES > 0)


def test_a_file_that_changes_under_an_open_cube_is_named(cube, tmp_path):
    write_cube(tmp_path / "cube.sgy", VALUES[:, :2])
    with pytest.raises(InputError, match=r"cube\.sgy: it has changed"):
        cube.values[:, 30]


def test_marks_on_a_few_inlines_are_sampled_without_the_whole(cube):
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    rings = [np.c_[15 + 8 * np.sin(turns), np.full(12, inline), 25 + 3 * np.cos(turns)] for inline in (19, 21)]
    marks = [Mark(kind="outline", points=cube.to_physical(ring)) for ring in rings]
    assert curvecast.sample(cube, marks, samples=8, threads=1).median()[15, 20, 25]
