import nrrd
import numpy as np
import pytest

from curvecast import read_image
from curvecast.errors import UnclearError

VALUES = np.arange(120, dtype=np.int16).reshape(4, 5, 6)
STEPS = [[0, 0.5, 0], [0.7, 0, 0], [0, 0.1, 3]]
HEADER = {"space": "right-anterior-superior", "space origin": [1, 2, 3], "space directions": STEPS}


@pytest.mark.parametrize("encoding", ["raw", "gzip", "bzip2", "ascii"])
@pytest.mark.parametrize("place", [None, 0, 3])
def test_every_encoding_opens_with_its_volumes_first_or_last(tmp_path, encoding, place):
    header, values = {**HEADER, "encoding": encoding}, VALUES.T
    if place is not None:
        values = np.stack([values - 1, values], place)
        header["space directions"] = np.insert(STEPS, place, np.nan, 0)
    if place == 0:
        header["kinds"] = ["list", "domain", "domain", "domain"]
    nrrd.write(str(path := tmp_path / "é.nrrd"), values, header)
    image = read_image(path, volume=None if place is None else 2)
    assert np.array_equal(image.values, VALUES)
    assert image.to_physical((3, 1, 2)) == pytest.approx([-1.7, -3.3, 12])
    if place is not None:
        with pytest.raises(UnclearError, match="2 volumes"):
            read_image(path)


def test_colour_is_not_a_choice_of_volumes(tmp_path):
    header = {"kinds": ["RGB-color", "domain", "domain", "domain"]}
    nrrd.write(str(tmp_path / "a.nrrd"), np.stack([VALUES.T.astype(np.uint8)] * 3), header)
    assert read_image(tmp_path / "a.nrrd").values == pytest.approx(VALUES, abs=1e-3)
