import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curvecast import InputError, Mark, read_marks, write_marks

VERSION_1 = Path(__file__).parents[1] / "data" / "marks-version-1.json"
COORDINATES = st.floats(allow_nan=False, allow_infinity=False)


def test_a_version_1_file_opens_whole():
    stored = json.loads(VERSION_1.read_text())["marks"]
    assert [json.loads(mark.model_dump_json(exclude_none=True)) for mark in read_marks(VERSION_1)] == stored


@given(st.lists(st.tuples(COORDINATES, COORDINATES, COORDINATES), min_size=1, max_size=5))
def test_marks_come_back_exactly(tmp_path_factory, points):
    path, marks = tmp_path_factory.mktemp("метки") / "印.json", [Mark(kind="inside", points=points, tolerance=0.1)]
    write_marks(marks, path)
    assert read_marks(path) == marks


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings_and_capitals_read_the_same(tmp_path, encoding):
    (tmp_path / "m.json").write_text(VERSION_1.read_text().upper(), encoding, newline="\r\n")
    assert read_marks(tmp_path / "m.json") == read_marks(VERSION_1)


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        ('{"kind": "blob", "points": [[1, 2]]}', "mark 1: kind"),
        ('{"kind": "inside", "points": [[NaN, 2]]}', "finite"),
        ('{"kind": "inside", "points": [[1, 2], [1, 2, 3]]}', "mix two and three"),
        ('{"kind": "outline", "points": [[1, 2], [3, 4]]}', "at least 3"),
        ('{"kind": "empty", "points": [[1, 2, 3]]}', "needs an 'axis'"),
        ('{"kind": "inside", "points": [[1, 2]], "tolerence": 1}', "tolerence"),
        ('{"kind": "inside", "kind": "outside", "points": [[1, 2]]}', "same key twice"),
        ('{"kind": ', "not valid JSON"),
    ],
)
def test_a_bad_mark_is_refused_with_the_file_and_the_cause(tmp_path, mark, cause):
    (tmp_path / "m.json").write_text(f'{{"version": 1, "marks": [{mark}]}}')
    with pytest.raises(InputError, match=rf"m\.json: .*{cause}"):
        read_marks(tmp_path / "m.json")


def test_a_later_version_is_refused(tmp_path):
    (tmp_path / "m.json").write_text('{"version": 99, "marks": []}')
    with pytest.raises(InputError, match="version"):
        read_marks(tmp_path / "m.json")
