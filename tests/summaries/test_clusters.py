from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from curvecast import clusters_of, read_model, sample
from curvecast.experiments.scenes import two_circles
from curvecast.summaries.clusters import _misfit
from shapes import arc, comma, dice, ellipse, lumpy_volume, mark, picture


def test_one_answer_is_one_cluster():
    image, _, marks = lumpy_volume()
    wide = sample(picture(np.zeros((60, 60))), [mark("sketch", arc((30, 30), 12))], evidence="none")
    assert [len(clusters_of(result)) for result in (sample(image, marks[:1]), wide)] == [1, 1]


def test_each_cluster_has_its_own_bounds_and_most_likely_samples():
    scene = two_circles((0.7, 0.3))
    result = sample(scene.image, scene.marks, threads=1, **scene.choices(samples=400))
    clusters = clusters_of(result)
    for (_, part, _), circle in zip(clusters, scene.aids.exemplars, strict=True):
        assert min(dice(mask, circle.values) for mask in (part.bound(0.9), part.bound(0.1), *part.most_likely(2))) > 0.8
    mixed = sum(weight * part.probability() for weight, part, _ in clusters)
    assert mixed == pytest.approx(result.probability(), abs=1e-5)
    assert any(cluster.is_suggested for cluster in clusters)


def test_a_model_prefers_the_shape_that_it_knows():
    image, truth = comma(5)
    model = read_model(Path(__file__).parents[1] / "data" / "comma-version-1.model")
    known, ball = (
        _misfit(sample(image, [], guide=replace(image, values=mask), model=model, evidence="none", samples=40))
        for mask in (truth, ellipse(truth.shape, (24, 24, 24), (10, 10, 10)))
    )
    assert known < ball / 2
