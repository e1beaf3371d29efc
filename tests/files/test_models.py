from pathlib import Path

import numpy as np
import pytest

from curvecast import InputError, read_model, sample, write_model
from curvecast.files.models import check_free
from curvecast.tracing import extreme_clicks
from shapes import comma, dice

VERSION_1 = Path(__file__).parents[1] / "data" / "comma-version-1.model"
"""Learned from `comma(0)` and `comma(1)`."""


def test_a_version_1_model_still_knows_shape_and_appearance():
    (image, truth), model = comma(30), read_model(VERSION_1)
    clicks = extreme_clicks(image, truth)
    shape, both = (dice(sample(image, clicks, model=model, evidence=e).median(), truth) for e in ("none", "auto"))
    assert shape > dice(sample(image, clicks, evidence="none").median(), truth) + 0.05
    assert both > 0.93


def test_a_model_comes_back_as_it_was_written(tmp_path):
    model = read_model(VERSION_1)
    write_model(model, tmp_path / "модель.model")
    again = read_model(tmp_path / "модель.model")
    assert again.looseness == model.looseness
    assert all(map(np.array_equal, again.network.layers, model.network.layers))
    assert np.array_equal(again.exemplars[1].distance < 0, model.exemplars[1].distance < 0)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("curvecast_model", lambda old, folder: 2, "format version 2"),
        ("layer_0", lambda old, folder: np.array(Trap(folder / "ran"), object), "not a model"),
        ("layer_0", lambda old, folder: old[1:], "not a model"),
        ("layer_1", lambda old, folder: old * np.nan, "not a model"),
        ("exemplar_0", lambda old, folder: np.abs(old) + 1, "not a model"),
        ("grids", lambda old, folder: old[:0], "not a model"),
        ("exemplar_0", lambda old, folder: np.zeros(10**8 + 1, np.uint8), "100 MB at most"),
    ],
)
def test_a_spoiled_model_is_refused_and_runs_no_code(tmp_path, name, spoil, cause):
    with np.load(VERSION_1) as stored:
        np.savez_compressed(tmp_path / "bad.npz", **{**stored, name: spoil(stored[name], tmp_path)})
    with pytest.raises(InputError, match=rf"bad\.npz: .*{cause}"):
        read_model(tmp_path / "bad.npz")
    assert not (tmp_path / "ran").exists()


def test_a_truncated_model_is_refused(tmp_path):
    (tmp_path / "cut.model").write_bytes(VERSION_1.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        read_model(tmp_path / "cut.model")


def test_only_a_model_may_be_learned_over():
    check_free(VERSION_1)
    with pytest.raises(InputError, match="no model"):
        check_free(VERSION_1.with_name("project-version-1.curvecast"))
