from dataclasses import replace

import numpy as np
import pytest

from curvecast import Image, InputError, Mark, read_image
from curvecast.image import to_world
from curvecast.sections import blank_section, marks_on_section, section_of
from curvecast.survey import Survey
from segy_files import noise, write_cube

VALUES = noise(6, 4, 5)


@pytest.fixture
def cube(tmp_path):
    return read_image(write_cube(tmp_path / "cube.sgy", VALUES, delay=100), domain="depth")


def test_a_section_is_chosen_by_its_number_and_keeps_its_place(cube):
    inline, crossline = section_of(cube, inline=104), section_of(cube, crossline=8)
    assert np.array_equal(inline.values, VALUES[:, 2])
    assert np.array_equal(crossline.values, VALUES[:, :, 1])
    assert (*inline.spacing, *crossline.spacing, *inline.origin) == pytest.approx((12.5, 4, 25, 4, 0, 100))
    assert to_world(inline, (12.5, 110)) == pytest.approx(to_world(crossline, (50, 110)), abs=1e-3)
    assert (inline.survey.domain, inline.survey.lines[0].tolist()) == ("depth", [104, 7])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [({"inline": 103}, "100 to 106, in steps of 2"), ({}, "either"), ({"inline": 100, "crossline": 7}, "either")],
)
def test_a_line_that_is_not_there_is_refused(cube, lines, cause):
    with pytest.raises(InputError, match=cause):
        section_of(cube, **lines)


def test_lines_without_numbers_count_from_one():
    cube = replace(Image.from_array(VALUES), survey=Survey("time"))
    assert np.array_equal(section_of(cube, crossline=1).values, VALUES[:, :, 0])


def test_only_marks_on_the_plane_reach_the_section(cube):
    marks = [
        Mark(kind="stroke", points=[(0, 50, 104), (30, 50, 108)], tolerance=2),
        Mark(kind="stroke", points=[(25, 0, 104), (25, 50, 108)]),
        Mark(kind="inside", points=[(25, 50, 112), (0, 0, 112)]),
        Mark(kind="empty", points=[(0, 50, 120)], axis=2),
        Mark(kind="empty", points=[(0, 50, 120)], axis=1),
    ]
    stroke, inside, empty = marks_on_section(cube, section_of(cube, inline=104), marks)
    assert np.r_[stroke.points, inside.points] == pytest.approx(np.array([(0, 104), (30, 108), (25, 112)]))
    assert (stroke.tolerance, empty.axis) == (2, 1)
    crossing, _ = marks_on_section(cube, section_of(cube, crossline=9), marks)
    assert np.array(crossing.points) == pytest.approx(np.array([(0, 104), (50, 108)]))


@pytest.mark.parametrize(("cell", "size"), [(None, (600, 250)), (70, (171, 59))])
def test_a_blank_section_has_its_edges_at_the_extents(cell, size):
    section = blank_section(-2000, 10_000, 4000, top=-100, cell=cell)
    edges = section.to_physical([(-0.5, -0.5), np.subtract(section.values.shape, 0.5)])
    assert edges == pytest.approx(np.array([(-2000, -100), (10_000, 4000)]))
    assert (section.size, section.survey.domain) == (size, "depth")


@pytest.mark.parametrize("extents", [(5, 5, 9), (0, 9, -1), (0, np.nan, 9), (0, 9, 9, 0, 0), (0, 9, 9, 0, 1e-320)])
def test_a_blank_section_needs_sensible_extents(extents):
    with pytest.raises(InputError):
        blank_section(*extents)
