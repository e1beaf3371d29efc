"""Exact marks hold in every sample, at the image's own resolution."""

import numpy as np
import pytest

from curvecast import Image, sample
from curvecast.tracing import outlines
from shapes import all_masks, arc, at_height, dice, ellipse, lumpy_volume, mark, picture, three_planes

DISC = ellipse((160, 160), (80, 80), (45, 45))


def masks_of(image, marks, **settings):
    return all_masks(sample(image, marks, samples=60, keep_samples=True, **settings))


@pytest.mark.parametrize("evidence", ["auto", "none", "chan-vese"])
def test_outlined_planes_are_the_same_in_every_sample(evidence):
    image, truth, marks = lumpy_volume()
    masks = masks_of(image, marks, evidence=evidence)
    for plane in (np.s_[..., 8, :, :], np.s_[..., 28, :], np.s_[..., 30]):
        assert (masks[plane] == truth[plane]).all()
    assert masks.std(0).any()


def test_every_sample_passes_through_a_stroke_even_against_the_image():
    stroke = np.c_[np.arange(60, 101), np.full(41, 44.5)]
    masks = masks_of(picture(DISC), [mark("stroke", stroke), mark("inside", (80, 80))], evidence="chan-vese")
    assert masks[:, 45, 61:100].all()
    assert not masks[:, 44, 61:100].any()


def test_every_sample_passes_through_a_boundary_point():
    points = [(80, 30.5), (80, 120.5), (40.5, 80), (130.5, 80)]
    masks = masks_of(picture(DISC), [mark("boundary", points)], evidence="none")
    assert masks[:, [31, 120, 80, 80], [80, 80, 41, 130]].all()
    assert not masks[:, [30, 121, 80, 80], [80, 80, 40, 131]].any()


@pytest.mark.parametrize(("kind", "x", "between"), [("inside", 135, np.s_[110:136]), ("outside", 112, np.s_[112:140])])
def test_a_seed_moves_the_boundary_and_is_no_island(kind, x, between):
    marks = [mark("stroke", arc((80, 80), 45, 90, 270)), mark("inside", (70, 80)), mark(kind, (x, 80))]
    masks = masks_of(picture(DISC, noise=1), marks, evidence="chan-vese")
    assert (masks[:, 80, x] == (kind == "inside")).all()
    assert (masks[:, 80, between] == (kind == "inside")).all(1).mean() > 0.9


def test_an_empty_slice_ends_the_body():
    image, _, marks = lumpy_volume()
    masks = masks_of(image, [marks[0], mark("empty", (20, 20, 11 * 2.5), axis=2)])
    assert not masks[:, 11:].any()
    assert masks[:, 9].any((1, 2)).all()


def test_a_tolerance_lets_the_boundary_stray_by_about_that_much():
    marks = [mark("outline", arc((80, 80), 45), tolerance=2)]
    radii = masks_of(picture(DISC), marks, evidence="none")[:, 80, 80:].sum(1)
    assert radii.mean() == pytest.approx(45.5, abs=1)
    assert 0.6 < radii.std() < 2.5


def test_a_small_outline_holds_on_very_thick_slices():
    image = Image.from_array(np.zeros((7, 60, 60)), (0.5, 0.5, 5))
    masks = masks_of(image, [mark("outline", at_height(arc((15, 15), 1.6), 15))])
    assert (masks[:, 3] == ellipse((60, 60), (30, 30), (3.2, 3.2))).all()


def test_traces_that_miss_each_other_a_little_are_reconciled():
    image, truth, marks = lumpy_volume()
    shifted = np.roll(truth, 2, axis=1)
    masks = masks_of(image, [*marks[:2], *outlines(image, shifted, 2, 30)])
    assert (np.delete(masks[:, 8], 30, axis=2) == np.delete(truth[8], 30, axis=1)).all()
    assert dice(masks[0, :, :, 30], shifted[:, :, 30]) > 0.97


def test_marks_hold_on_an_oblique_volume():
    straight, truth, _ = lumpy_volume()
    turn = np.array([[1, 0, 0], [0, 1, -1], [0, 1, 1]]) / [1, 2**0.5, 2**0.5]
    image = Image(straight.values, straight.spacing, (-30.0, 12.0, 400.0), tuple(turn.ravel()))
    masks = masks_of(image, three_planes(image, truth, (8, 28, 30)))
    assert (masks[:, :, 28] == truth[:, 28]).all()
    assert dice(masks[0], truth) > 0.9
