from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest

from curvecast import Image, InputError
from curvecast.masks import as_probability, mask_on, select
from shapes import dice, ellipse, lumpy_volume, turned


def test_a_mask_lands_on_the_same_voxels_from_all_48_axis_orders():
    image, truth, _ = lumpy_volume()
    for order in permutations(range(3)):
        for flips in (flips for count in range(4) for flips in combinations(range(3), count)):
            assert np.array_equal(mask_on(image, turned(replace(image, values=truth), order, flips)), truth)


def test_a_cropped_mask_on_a_finer_grid_is_matched_in_physical_space():
    fine = Image(ellipse((60, 60), (30, 30), (20, 28)), (0.5, 0.5), (25.0, 5.0), (1, 0, 0, 1))
    assert dice(mask_on(Image.from_array(np.zeros((50, 70))), fine), ellipse((50, 70), (20, 40), (10, 14))) > 0.99


def test_a_mask_somewhere_else_is_refused():
    image, truth, _ = lumpy_volume()
    with pytest.raises(InputError, match="matched in physical space"):
        mask_on(image, replace(image, values=truth, origin=(500.0, 0.0, 0.0)))


def test_labels_are_joined_unless_some_are_chosen():
    labels = Image.from_array([[0, 10], [49, 10]])
    assert (select(labels).values.sum(), select(labels, [49]).values.sum()) == (3, 1)


def test_logits_are_not_taken_for_probabilities():
    with pytest.raises(InputError, match="from -4 to 7"):
        as_probability(Image.from_array([[-4.0, 7], [0, 1]]))
