import numpy as np
import pytest

from curvecast import InputError, read_image
from curvecast.image import to_world
from segy_files import CORNER, numbered, write_line, write_segy


@pytest.fixture
def path(tmp_path):
    return tmp_path / "line.sgy"


def along(distances):
    return CORNER + np.outer(distances, (0.6, 0.8))


@pytest.mark.parametrize(("scalar", "factor"), [(-100, 100), (0, 1), (10, 0.1)])
def test_the_coordinate_scalar_is_applied(path, scalar, factor):
    image = read_image(write_line(path, along(np.arange(9) * 50) * factor, scalar=scalar))
    assert image.spacing[0] == pytest.approx(50)
    assert image.survey.world == pytest.approx(along(np.arange(9) * 50))
    assert read_image(path, scalar=-2).spacing[0] == pytest.approx(25 * factor)


def test_distance_follows_a_crooked_line(path):
    points = np.add(CORNER, [(0, 0), (20, 0), (40, 0), (40, 20), (40, 40)])
    image = read_image(write_line(path, points))
    assert image.spacing[0] == 20
    assert to_world(image, [(10, 0), (70, 8), (90, 0)]) - CORNER == pytest.approx(
        np.array([(10, 0), (40, 30), (40, 50)])
    )


@pytest.mark.parametrize("spacing", [0.4, 1.5, 6.25])
def test_rounded_coordinates_do_not_lengthen_a_line(path, spacing):
    image = read_image(write_line(path, along(np.arange(400) * spacing)))
    assert image.size[0] == 400
    assert image.spacing[0] == pytest.approx(spacing, rel=0.01)


def test_other_bytes_may_hold_the_coordinates(path):
    x, y = along(np.arange(5) * 25).T
    assert read_image(write_segy(path, numbered(5), source_x=x, source_y=y)).spacing[0] == 25
    assert read_image(write_segy(path, numbered(5), spare=x, last=y), x_byte=233).spacing[0] == 25


@pytest.mark.parametrize(
    ("units", "scalar", "latitudes"),
    [
        (2, -100, (60 * 3600 + np.arange(5) * 3.6) * 100),
        (3, -10000, (60 + np.arange(5) / 1000) * 10000),
        (4, -100, (600_000 + np.arange(5) * 3.6) * 100),
    ],
)
def test_angles_give_distances_but_no_eastings(path, units, scalar, latitudes):
    image = read_image(write_segy(path, numbered(5), x=20_000, y=latitudes, scalar=scalar, units=units))
    assert image.spacing[0] == pytest.approx(111.41, abs=0.01)
    assert to_world(image, (0, 0)) is None


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"x": 5000, "y": 70},
        {"x": 20_000 + np.arange(5) * 3, "y": 600_000, "scalar": -10_000},
        {"x": 600_000 + np.arange(5) * 25, "y": 6_000_000, "units": 3},
        {"x": np.arange(5) * 25, "scalar": 82},
    ],
)
def test_without_usable_coordinates_the_unit_is_one_trace(path, fields):
    image = read_image(write_segy(path, numbered(5), **fields))
    assert (image.spacing[0], image.survey.has_distances, image.survey.world) == (1, False, None)
    spaced = read_image(path, trace_spacing=12.5)
    assert (spaced.spacing[0], spaced.survey.has_distances) == (12.5, True)


def test_a_gap_stays_empty(path):
    image = read_image(write_line(path, along([0, 25, 50, 75, 150, 175, 200])))
    assert image.spacing[0] == 25
    np.testing.assert_array_equal(image.values[0], [0, 1, 2, 3, np.nan, np.nan, 4, 5, 6])


def test_a_change_of_spacing_leaves_every_trace_in_its_place(path):
    distances = np.r_[0:500:10, 500:1500:50]
    image = read_image(write_line(path, along(distances)))
    assert image.spacing[0] == pytest.approx(10)
    assert np.array_equal(image.values[0, distances // 10], np.arange(len(distances)))
    assert np.isfinite(image.values).all()


def test_blank_and_repeated_positions_are_filled_in(path):
    points = along(np.arange(12) // 2 * 50)
    points[[0, 1, 6, 7]] = 0
    image = read_image(write_line(path, points))
    assert image.survey.world == pytest.approx(along(np.arange(12) * 25))


def test_a_wild_coordinate_is_refused_until_the_spacing_is_given(path):
    with pytest.raises(InputError, match=r"jump by .* at trace 5.*trace_spacing"):
        read_image(write_line(path, along([0, 25, 50, 75, 9e6])))
    assert read_image(path, trace_spacing=25).survey.world is None


@pytest.mark.parametrize("crosslines", [np.arange(30), np.arange(30) // 4, np.arange(30) // 15, 5])
def test_a_line_cut_across_a_cube_is_a_line(path, crosslines):
    image = read_image(write_line(path, along(np.arange(30) * 25), inline=np.arange(30), crossline=crosslines))
    assert image.size == (30, 6)
    assert image.survey.lines[-1, 0] == 29


@pytest.mark.parametrize("gathered", ["cdp", "shot", "crossline"])
def test_gathers_are_refused(path, gathered):
    with pytest.raises(InputError, match="prestack gathers, with offsets from 0 to 300"):
        read_image(write_segy(path, numbered(12), offset=np.arange(12) % 4 * 100, **{gathered: np.arange(12) // 4}))
