"""Marks on a few inlines and crosslines give a surface in a cube."""

import numpy as np
import pytest

from curvecast import sample
from curvecast.placing import place, voxel_grid
from curvecast.prior.guide import fit_guide
from curvecast.prior.statements import Statements
from seismic_scenes import folded_top, lines_across, picks_along, seismic
from shapes import mark, statements

TOP = folded_top((64, 44, 48), relief=2.5, fold=5)
IMAGE, TRUTH = seismic(TOP, 64, (25, 25, 4))
PICKS = lines_across(IMAGE, TOP, (8, 34), (10, 38), 4)


def error_in_samples(found):
    return (found != TRUTH).sum(0).mean()


@pytest.mark.parametrize("lines", [PICKS, lines_across(IMAGE, TOP, (8, 34), (10, 38), 44, "stroke")])
def test_the_body_fills_the_cube_below_the_top_and_the_image_brings_it_nearer(lines):
    marks = [*lines, mark("inside", IMAGE.to_physical([58, 20, 20]))]
    with_image, without = (sample(IMAGE, marks, samples=100, evidence=kind).probability() for kind in ("auto", "none"))
    for chances in (with_image, without):
        assert (chances[-1] > 0.9).all()
        assert (chances[0] < 0.1).all()
    error = error_in_samples(with_image > 0.5)
    assert error < min(0.6, error_in_samples(without > 0.5) / 2)
    assert 0.5 < error / np.minimum(with_image, 1 - with_image).sum(0).mean() < 2


def test_an_inside_point_above_the_sheet_chooses_that_side():
    guide = fit_guide(statements(IMAGE, [*PICKS, mark("inside", IMAGE.to_physical([5, 20, 20]))]))
    assert (guide.distance[0] < 0).all()
    assert (guide.distance[-1] > 0).all()


def test_ties_reach_the_whole_cube_from_one_inline():
    sheet = Statements(place(IMAGE, lines_across(IMAGE, TOP, (20,), (), 4)), voxel_grid(IMAGE), IMAGE).sheet
    assert error_in_samples(sheet.level(sheet.voxels.positions()).reshape(TRUTH.shape) > 0) < 1


def test_a_dome_whose_flanks_leave_by_the_bottom_stays_out_of_the_corners():
    top = 20 + ((np.indices((44, 44)) - 22) ** 2).sum(0) / 8
    image, truth = seismic(top, 53, (25, 25, 4))
    line = np.c_[np.full(5, 22), np.linspace(6, 38, 5)]
    marks = [picks_along(image, top, line), picks_along(image, top, line[:, ::-1])]
    sheet = Statements(place(image, marks), voxel_grid(image), image).sheet
    below = sheet.level(sheet.voxels.positions()).reshape(truth.shape) > 0
    assert (below != truth).sum() < 0.1 * truth.sum()
    assert not below[:, ::43, ::43].any()


def test_short_curves_and_a_top_over_a_base_are_no_sheet():
    assert statements(IMAGE, [picks_along(IMAGE, TOP, [(8, 10), (8, 20), (8, 30)])]).sheet is None
    assert statements(IMAGE, [*PICKS, *lines_across(IMAGE, TOP + 12, (8,), (), 4)]).sheet is None
