import numpy as np
import pytest

from curvecast import sample
from curvecast.experiments import bodies, phantoms


@pytest.mark.parametrize("scene", [phantoms.prostate, bodies.salt])
def test_the_counts_of_a_batch_are_those_of_its_masks_one_by_one(scene):
    phantom = scene()
    result = sample(phantom.image, phantom.marks, **phantom.choices(samples=200, keep_samples=True))
    masks = np.array(list(result.masks()))
    sizes = result.sector_sizes.sum(-1).ravel() + result.voxels.fixed_inside.sum()
    # A voxel that the boundary halves may round either way.
    assert np.abs(masks.sum(0) - 200 * result.histogram).round().sum() <= 20
    assert np.abs(masks.reshape(200, -1).sum(1) - sizes).max() <= 2
