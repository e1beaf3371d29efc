from dataclasses import replace

import numpy as np
import pytest

from curvecast import Project, Settings, Structure, clusters_of
from curvecast.editing.approving import run_behind, with_slice_approved, with_slice_withdrawn
from curvecast.experiments.scenes import two_circles
from curvecast.placing import Plane
from shapes import lumpy_volume


def test_an_approved_slice_replaces_the_outline_on_it_and_is_withdrawn_as_an_ordinary_one():
    image, _, marks = lumpy_volume()
    project = Project(image, (Structure(marks=tuple(marks), settings=Settings(samples=8)),)).sampled()
    *others, approved = with_slice_approved(project, 0, Plane(0, 8))
    assert others == marks[1:] and approved.approved
    project = Project(image, (Structure(marks=(*others, approved)),))
    last = with_slice_withdrawn(project, 0, Plane(0, 8))[-1]
    assert (last.points, last.approved) == (approved.points, None)


@pytest.mark.parametrize("answer", range(3))
def test_the_run_behind_an_approved_structure_is_that_of_the_answer_that_was_approved(answer):
    scene = two_circles()
    structure = Structure(settings=Settings(evidence="none", samples=200), aids=scene.aids)
    whole = structure.sample(scene.image)
    chosen = [whole, *(each.result for each in clusters_of(whole))][answer]
    approved = replace(structure.with_result(chosen), is_approved=True)
    assert np.array_equal(run_behind(approved, scene.image).histogram, chosen.histogram)
