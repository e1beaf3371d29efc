from dataclasses import replace

import numpy as np
import pytest

from curvecast import Aids, Image, InputError, Project, Structure
from curvecast.editing.carrying import carried_over, on_same_voxels
from curvecast.masks import mask_on
from shapes import lumpy_volume

IMAGE, TRUTH, MARKS = lumpy_volume()


def test_a_case_that_starts_from_masks_gets_the_names_and_models_of_the_last():
    model, start = object(), {"marks": tuple(MARKS)}
    last = Project(IMAGE, (Structure("Left", 10, aids=Aids(model)), Structure("Right", 49)))
    fresh = Project(IMAGE, (Structure("Own", 49, **start), Structure("Label 10", 10, **start)))
    carried = [(each.name, each.aids.model, each.marks) for each in carried_over(fresh, last).structures]
    assert carried == [("Own", None, tuple(MARKS)), ("Left", model, tuple(MARKS))]


def test_marks_and_aids_on_any_grid_keep_their_voxels():
    whole, new = IMAGE.with_values(TRUTH), replace(IMAGE, spacing=(2, 0.5, 4), origin=(7, -3, 100))
    cropped = Image.from_steps(TRUTH[1:, 2:, 3:], IMAGE.steps, IMAGE.to_physical((1, 2, 3)))
    aids = Aids(guide=cropped, probability=whole, exemplars=[cropped, whole])
    moved = on_same_voxels(Structure(marks=tuple(MARKS), aids=aids), IMAGE, new)
    assert new.to_indices(moved.marks[0].points) == pytest.approx(IMAGE.to_indices(MARKS[0].points))
    for aid in (moved.aids.guide, moved.aids.probability, *moved.aids.exemplars):
        assert np.array_equal(mask_on(new, aid), TRUTH)


def test_a_guide_is_not_carried_to_an_image_of_another_size():
    with pytest.raises(InputError, match="another number of traces"):
        on_same_voxels(Structure(aids=Aids(guide=IMAGE.with_values(TRUTH))), IMAGE, replace(IMAGE, values=TRUTH[1:]))
