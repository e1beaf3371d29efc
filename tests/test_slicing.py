from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

from curvecast import Image
from curvecast.slicing import grey_range, slicings_of
from curvecast.survey import Survey

TOWARD = {"L": (1, 0, 0), "R": (-1, 0, 0), "P": (0, 1, 0), "A": (0, -1, 0), "S": (0, 0, 1), "I": (0, 0, -1)}


def test_views_are_radiological_in_all_48_axis_orders():
    for order, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        image = Image(np.zeros((4, 5, 6)), (1, 1, 1), (0, 0, 0), tuple((np.eye(3)[:, order] * signs).ravel()))
        slicings = slicings_of(image)
        assert {each.name: each.letters for each in slicings} == {
            "Axial": "RLAP",
            "Sagittal": "APSI",
            "Coronal": "RLSI",
        }
        for each in slicings:
            assert tuple(image.steps[each.right] * (-1) ** each.mirrored) == TOWARD[each.letters[1]]
            assert tuple(image.steps[each.down] * (-1) ** each.upside_down) == TOWARD[each.letters[3]]


def test_the_slices_as_acquired_come_first():
    assert slicings_of(Image.from_array(np.zeros((9, 9, 9)), (4, 1, 1)))[0].name == "Sagittal"


@pytest.mark.parametrize("value", [0, 7, np.nan])
def test_a_blank_image_still_has_a_grey_range(value):
    black, white = grey_range(Image.from_array(np.full((5, 5), value)))
    assert black < white


@pytest.mark.parametrize(("domain", "name"), [("time", "Time slice"), ("depth", "Depth slice"), (None, "Z slice")])
def test_a_cube_is_seen_by_its_lines_with_z_down(domain, name):
    cube = replace(Image.from_array(np.zeros((4, 5, 6))), survey=Survey(domain))
    views = [(each.name, each.cut(cube.values, 0).shape, each.letters, each.upside_down) for each in slicings_of(cube)]
    assert views == [("Inline", (4, 6), "", False), ("Crossline", (4, 5), "", False), (name, (5, 6), "", False)]


def test_only_amplitudes_about_zero_have_a_symmetric_grey_range():
    section = replace(Image.from_array(np.random.default_rng(0).normal(size=(30, 30))), survey=Survey())
    assert slicings_of(section)[0].name == "Section"
    assert sum(grey_range(section)) == 0
    assert grey_range(replace(section, values=section.values + 9))[0] > 0
