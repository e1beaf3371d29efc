import pytest

from curvecast import InputError
from curvecast.files.access import replacing


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "marks.json"
    path.write_text("old")
    with pytest.raises(InputError, match="No space left"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
