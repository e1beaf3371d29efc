import numpy as np
import pytest

from curvecast.errors import InputError
from curvecast.seismic.projection import into_cube, onto_line
from tables import cube, on_map


def test_a_crooked_line_goes_on_straight_beyond_its_ends():
    traces = np.array([(x, 0.0) for x in range(0, 100, 10)] + [(100.0, y) for y in range(0, 101, 10)])
    along, offset = onto_line(traces, np.array([(-30, 4), (45, -5), (103, -4), (90, 50), (102, 150)]))
    assert np.allclose(along, [-3, 4.5, 10, 15, 25]) and np.allclose(offset, [4, 5, 5, 10, 2])


def test_rounded_coordinates_do_not_throw_distant_points():
    along, offset = onto_line(on_map(12.5 * np.arange(400)).round(), on_map(np.array([-2_000, 2_000]), 1_000))
    assert np.allclose(along * 12.5, [-2_000, 2_000], atol=2) and np.allclose(offset, 1_000, atol=2)


def test_a_turned_cube_gives_its_indices():
    assert np.allclose(into_cube(cube().survey.world, on_map(np.array([260.0]), 125)), [(2.5, 10.4)])


def test_traces_at_one_place_are_refused():
    with pytest.raises(InputError, match="line"):
        onto_line(np.ones((5, 2)), np.ones((1, 2)))
    with pytest.raises(InputError, match="grid"):
        into_cube(np.ones((5, 5, 2)), np.ones((1, 2)))
