"""What marks mean with gravity, as a geologist would draw them."""

from dataclasses import replace

import numpy as np
import pytest

from curvecast import MarkError, read_image
from curvecast.experiments.bodies import gravity_of, top_of
from curvecast.masks import count_pieces
from salt_scenes import (
    CELL,
    DEPTH,
    KEEL,
    KEELED,
    MIDDLE,
    SECTION,
    SEED,
    TOP,
    X,
    bounds_at,
    invert,
    lens,
    plain_result,
    readings_of,
    well,
)
from shapes import all_masks, arc, dice, mark

LINE = np.array(TOP.points)
LEFT, RIGHT = lens(3_500, 2_200), lens(11_500, 2_500, 2_500, 900, 900)


def oval(kind, centre, half_axes, *angles):
    return mark(kind, centre + arc((0, 0), 1, *angles) * half_axes)


def found(result, body, least=0.88):
    return result.profile.is_fitted and dice(result.median(), body) > least


def test_salt_begins_at_the_top_and_ends_with_it():
    masks = all_masks(plain_result())
    assert not masks[:, KEELED.cumsum(0) == 0].any()
    assert masks[:, KEELED & (KEELED.cumsum(0) == 1)].all()
    assert found(plain_result(), KEELED)


@pytest.mark.parametrize("has_seeds", [True, False])
def test_two_tops_are_two_bodies(has_seeds):
    both = LEFT | RIGHT
    result = invert([each for body in (LEFT, RIGHT) for each in top_of(SECTION, body)[: 1 + has_seeds]], both)
    assert found(result, both)
    assert not result.probability()[:, ~both.any(0)].any()


def test_gaps_in_a_top_are_bridged_where_gravity_shows_salt():
    assert found(invert([mark("stroke", part) for part in (LINE[:20], LINE[23:35], LINE[60:])]), KEELED)


def test_wells_under_two_pieces_of_a_top_do_not_part_them():
    wells = [*well(6_050, top=1_400, end=2_000), *well(10_050, top=1_400, end=2_000)]
    assert found(invert([mark("stroke", LINE[:40]), mark("stroke", LINE[48:]), *wells]), KEELED)


def test_picks_hold_and_the_top_is_free_between_them():
    picks, seed = top_of(SECTION, KEELED, "picks", 30)
    result = invert([picks, seed])
    x, depth = picks.points[1]
    assert bounds_at(result, x, "top") == pytest.approx(depth, abs=1)
    assert np.ptp(bounds_at(result, x + 1_500, "top")) >= CELL
    assert found(result, KEELED, 0.8)


def test_a_well_ties_a_top_that_has_a_tolerance():
    result = invert([mark("stroke", np.add(LINE, (0, 200)), tolerance=150), *well(MIDDLE, top=1_300, base=KEEL)])
    assert bounds_at(result, MIDDLE, "top") == pytest.approx(1_300, abs=1)
    assert np.ptp(bounds_at(result, 5_050, "top")) >= CELL
    assert found(result, KEELED, 0.85)


def test_a_stroke_that_curls_under_is_an_overhang():
    body = (np.hypot((X - 8_000) / 3_000, (DEPTH - 1_800) / 900) < 1) | (
        np.hypot((X - 8_000) / 900, (DEPTH - 3_000) / 1_800) < 1
    )
    result = invert([oval("stroke", (8_000, 1_800), (3_000, 900), 125, 415), mark("inside", (8_000, 1_500))], body)
    assert bounds_at(result, 5_750) == pytest.approx(2_400, abs=1)
    assert found(result, body)


def test_a_top_under_another_is_a_second_sheet():
    upper, lower = lens(7_000, 4_000, 1_500, 400, 400), lens(9_000, 3_500, 3_600, 400, 500)
    result = invert(top_of(SECTION, upper) + top_of(SECTION, lower), upper | lower)
    assert count_pieces(result.median()) == 2
    assert (result.probability()[lower & (lower.cumsum(0) == 1)] == 1).all()
    assert found(result, upper | lower)


@pytest.mark.parametrize("picks", [{"top": 1_300, "base": KEEL}, {"base": KEEL}])
def test_a_well_holds_and_narrows_the_bounds(picks):
    result = invert([TOP, *well(MIDDLE, **picks)])
    before, after = plain_result().probability(), result.probability()
    assert bounds_at(result, MIDDLE) == pytest.approx(KEEL, abs=1)
    assert (after * (1 - after))[:, 70:91].sum() < 0.9 * (before * (1 - before))[:, 70:91].sum()
    assert ((after - KEELED) ** 2).sum() < ((before - KEELED) ** 2).sum()


def test_a_pick_with_a_tolerance_holds_within_it():
    low, middle, high = bounds_at(invert([TOP, SEED, mark("boundary", (MIDDLE, KEEL), tolerance=100)]), MIDDLE)
    assert abs(middle - KEEL) <= 200
    assert 0 < high - low < np.ptp(bounds_at(plain_result(), MIDDLE))


@pytest.mark.parametrize(("kind", "x", "depth"), [("inside", 10_050, 3_450), ("outside", MIDDLE, 2_850)])
def test_a_point_of_known_side_moves_the_base_just_past_it(kind, x, depth):
    result, side = invert([TOP, SEED, mark(kind, (x, depth))], keep_samples=True), 1 if kind == "inside" else -1
    columns = all_masks(result)[:, 14 : depth // CELL + 1, x // CELL]
    assert side * (bounds_at(plain_result(), x)[1] - depth) < -200
    assert 0 < side * (bounds_at(result, x)[1] - depth) < 400
    assert (np.diff(columns.astype(int)) <= 0).all(1).mean() > 0.95
    assert result.profile.is_fitted


@pytest.mark.parametrize(
    "beyond",
    [[mark("inside", (11_550, 2_050))], [mark("boundary", (12_450, 2_000))], well(11_050, top=1_500, base=2_400)],
)
def test_marks_beyond_the_end_of_a_top_carry_the_body_on(beyond):
    result = invert([mark("stroke", LINE[:65]), SEED, *beyond])
    assert result.probability()[19, 100:112].min() > 0.5
    assert found(result, KEELED, 0.85)


def test_salt_above_the_top_is_a_contradiction():
    with pytest.raises(MarkError, match=r"mark 3 \(inside\) is 700 above the top"):
        invert([TOP, SEED, mark("inside", (MIDDLE, 600))])


def test_a_sketch_chooses_between_a_sheet_and_a_keel():
    keel = [
        (3_500, 2_000),
        (8_000, 1_300),
        (12_500, 2_000),
        (9_200, 2_700),
        (8_600, 5_500),
        (7_400, 5_500),
        (6_800, 2_700),
    ]
    thin, deep = (
        invert([TOP, SEED, each]) for each in (oval("sketch", (8_000, 1_900), (4_500, 600)), mark("sketch", keel))
    )
    assert bounds_at(thin, MIDDLE)[1] < bounds_at(deep, MIDDLE)[1]
    assert found(thin, KEELED)
    assert found(deep, KEELED)


def test_a_sketched_body_may_lie_beside_one_with_a_top():
    second = [oval("sketch", (12_000, 2_800), (1_800, 1_000)), mark("inside", (12_000, 2_600))]
    result = invert(top_of(SECTION, LEFT) + second, LEFT | RIGHT)
    assert count_pieces(result.median()) == 2
    assert dice(result.median() & (X < 7_000), LEFT) > 0.85
    assert found(result, LEFT | RIGHT, 0.7)


def test_a_well_alone_finds_the_body():
    result = invert(well(3_550, top=1_300, base=2_600), LEFT)
    assert bounds_at(result, 3_550, "top") == pytest.approx(1_300, abs=1)
    assert found(result, LEFT, 0.85)


def test_an_outline_is_only_checked_against_the_gravity():
    result = invert([oval("outline", (3_500, 1_950), (2_200, 650))], LEFT)
    assert found(result, LEFT, 0.97)
    assert not result.next


@pytest.mark.parametrize(
    "line", [[(8_000, 1_300), (8_010, 1_300)], [(8_000, 1_300), (8_000, 2_300)], [(5_000, 6_000), (11_000, 6_000)]]
)
def test_a_top_with_no_room_under_it_cannot_be_fitted(line):
    result = invert([mark("stroke", line)], samples=8)
    assert not result.profile.is_fitted
    assert isinstance(result.next, list)


@pytest.mark.parametrize(
    "choices", [{"explore": True}, {"pieces": 1}, {"sampler": "descent"}, {"gravity": readings_of(KEELED, 5)}]
)
def test_other_choices_work_with_a_top(choices):
    assert found(invert([TOP, SEED], samples=16, **choices), KEELED, 0.8)


def test_an_image_with_holes_adds_to_the_gravity():
    values = KEELED + np.random.default_rng(0).normal(0, 1, KEELED.shape)
    values[:, 50:60] = np.nan
    assert found(invert([TOP, SEED], image=replace(SECTION, values=values)), KEELED)
    assert found(invert([TOP, SEED], image=replace(SECTION, values=values), evidence="chan-vese"), KEELED, 0.95)


def test_real_seismic_sharpens_the_base(real_data):
    image, label = (read_image(real_data / f"cases/salt-lines/sigsbee/{name}.nrrd") for name in ("image", "label"))
    body = label.values > 0
    choices = {"image": image, "gravity": gravity_of(image, body, 100, 0.1, 0)}
    without, seen = (invert(top_of(image, body), evidence=kind, **choices).probability() for kind in ("none", "auto"))
    assert ((seen - body) ** 2).sum() < 0.8 * ((without - body) ** 2).sum()
