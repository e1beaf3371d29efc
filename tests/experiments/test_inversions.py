"""What the paper found with gravity, from a few samples."""

import pytest

from curvecast.experiments import bodies, inversions


@pytest.fixture(autouse=True)
def _fewer_stations(monkeypatch):
    monkeypatch.setattr(bodies, "PAPER_STATIONS", 48)


def test_gravity_finds_the_circle_from_a_sketch_beside_it():
    assert inversions.salt_circle(0, 32).numbers["Circle"]["dice"] > 0.75


def test_top_salt_and_then_a_point_lower_the_error():
    descent, free, top, point, *_ = inversions.two_salt_bodies(0, 64).numbers.values()
    assert descent["l2"] > free["l2"] > top["l2"] > point["l2"]
    assert max(each["misfit"] for each in (descent, free, top, point)) < 1.15


def test_the_sheet_is_found_from_a_drawn_top_and_from_picks_on_seismic():
    alone, both, _ = inversions.salt_sheet(0, 64).numbers.values()
    assert min(alone["dice"], both["dice"]) > 0.95
