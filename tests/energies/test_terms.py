from dataclasses import replace

import numpy as np
import pytest

from curvecast.energies.parzen import Parzen
from curvecast.energies.terms import Energies
from curvecast.grid import Grid

PLANE, STACK = Grid(np.zeros(2), np.ones(2), (80, 80)), Grid(np.zeros(3), np.array([3.0, 1, 1]), (4, 80, 80))


def circle(radius):
    return np.hypot(*np.indices(PLANE.shape) - 39.5) - radius


def stack_of(*radii):
    return np.array([circle(radius) for radius in radii])


def energy_of(energies, level):
    return energies.of_level_set(level, 0.75 * energies.grid.step.min())


def test_a_stack_of_slices_has_the_area_of_stacked_cylinders():
    energies = Energies(STACK, np.zeros(STACK.shape), length_weight=1, slice_axis=0)
    walls, steps = 3 * 2 * np.pi * (10 + 20 + 20 + 15), np.pi * ((400 - 100) + (400 - 225))
    assert energy_of(energies, stack_of(10, 20, 20, 15)) == pytest.approx(walls + steps, rel=0.03)


def test_a_slice_by_itself_changes_the_energy_as_it_does_in_the_stack():
    rng, before, after = np.random.default_rng(0), stack_of(10, 20, 24, 15), stack_of(10, 14, 24, 15)
    costs, *shapes = rng.normal(0.2, 0.1, (3, *STACK.shape))
    energies = Energies(STACK, costs, 0.5, 0, parzen=Parzen(0.1 * np.array(shapes), np.zeros(2)))
    alone = energies.on_slice(0, 1, np.clip(0.5 - before / 1.5, 0, 1))
    change = energy_of(energies, after) - energy_of(energies, before)
    assert energy_of(alone, after[1]) - energy_of(alone, before[1]) == pytest.approx(change, rel=0.03)


@pytest.mark.parametrize("slope", [0.7, 1, 2])
def test_the_band_likelihood_counts_the_cells_within_a_true_distance(slope):
    blank = Energies(PLANE, np.zeros(PLANE.shape), strip_width=5)
    inner = replace(blank, strip_costs=np.array([np.ones(PLANE.shape), np.zeros(PLANE.shape)]))
    assert energy_of(inner, slope * circle(20)) == pytest.approx(np.pi * (20**2 - 15**2), rel=0.03)
