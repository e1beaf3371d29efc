import numpy as np
import pytest
from scipy.stats import multivariate_normal

from curvecast import sample
from curvecast.experiments.phantoms import noisy
from curvecast.masks import count_pieces
from curvecast.samplers.curves import by_arc_length, level_set_of
from curvecast.samplers.perturbation import freedom_of, perturb
from curvecast.samplers.published import POINTS, make_proposal
from curvecast.tracing import outlines, spaced_outlines
from shapes import all_masks, arc, dice, ellipse, lumpy_volume, mark, picture

TURN = 2 * np.pi * np.arange(200) / 200
OVAL = by_arc_length(np.c_[30 + 14 * np.cos(TURN), 30 + 20 * np.sin(TURN)], POINTS)


def geometry(curve, drift):
    """Outward normals as complex numbers, and the mean perturbation."""
    points = curve @ [1, 1j]
    edges, chords = points - np.roll(points, 1), np.roll(points, -1) - np.roll(points, 1)
    curvature = np.angle(np.roll(edges, -1) / edges) / np.abs(edges).mean()
    return -1j * chords / np.abs(chords), drift * (curvature.mean() - curvature)


@pytest.mark.parametrize("pins", [np.zeros((0, 2)), OVAL[[2, 3, 4, 14]]], ids=["free", "two known intervals"])
def test_the_hastings_ratio_agrees_with_gaussian_densities(pins):
    proposal, mask = make_proposal(0.4), freedom_of(OVAL, pins)
    candidate, log_ratio = perturb(OVAL, np.random.default_rng(0).standard_normal(POINTS), mask, proposal)
    (normals, mean), (normals_back, mean_back) = (geometry(curve, proposal.drift) for curve in (OVAL, candidate))
    moves, free = (candidate - OVAL) @ [1, 1j], mask > 0
    # Back along the new normal, as far as the tangent of the old curve.
    forward, reverse = (moves / normals).real, -(moves / normals).real / (normals_back / normals).real
    spread = 0.4 * mask[:, None] * proposal.smoothing
    density = multivariate_normal(cov=(spread @ spread.T)[np.ix_(free, free)]).logpdf
    assert log_ratio == pytest.approx(
        density((reverse - mask * mean_back)[free]) - density((forward - mask * mean)[free])
    )
    assert abs(log_ratio) > 0.01
    assert (~free).sum() == len(pins) and not moves[~free].any()


def test_the_kernel_can_be_inverted():
    assert np.linalg.cond(make_proposal(1).smoothing) < 100


def test_the_level_set_is_the_signed_distance_within_the_band():
    level, circle = np.empty((60, 30), np.float32), by_arc_length(30 + 20 * np.c_[np.cos(TURN), np.sin(TURN)], POINTS)
    level_set_of(circle[None], np.array([1.0, 2.0]), 5.0, level)
    y, x = np.indices(level.shape)
    assert level == pytest.approx(np.clip(np.hypot(y - 30, 2 * x - 30) - 20, -5, 5), abs=0.05)


def test_it_finds_the_shape_at_minus_20_decibels():
    phantom = noisy()
    result = sample(phantom.image, phantom.marks, **phantom.choices(sampler="published", samples=300))
    assert dice(result.median(), phantom.truth) > 0.9


def test_several_curves_keep_their_number_and_their_known_parts():
    truth = ellipse((60, 100), (30, 27), (18, 14)) | ellipse((60, 100), (30, 72), (14, 18))
    marks = [mark("sketch", arc((x, 30), 12)) for x in (27, 72)] + [mark("stroke", np.c_[68:77, np.full(9, 14.5)])]
    masks = all_masks(
        sample(picture(truth), marks, evidence="chan-vese", sampler="published", samples=40, keep_samples=True)
    )
    assert set(map(count_pieces, masks)) == {2}
    assert masks[:, 15:17, 70:75].all() and not masks[:, 13:15, 70:75].any()
    assert dice(masks[-1], truth) > 0.92


def test_a_volume_is_walked_slice_by_slice_between_known_ones():
    image, truth, _ = lumpy_volume()
    marks = spaced_outlines(image, truth, 3) + outlines(image, truth, 2, 30)
    result = sample(image, marks, evidence="histograms", sampler="published", samples=32, keep_samples=True)
    masks = all_masks(result)
    assert (masks[:, 8] == truth[8]).all() and (masks[..., 30] == truth[..., 30]).all()
    assert masks[:, 6].std(0).any()
    assert dice(result.median(), truth) > 0.94
