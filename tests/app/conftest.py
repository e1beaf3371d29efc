import sys

import pytest

from curvecast import write_marks
from curvecast.files.images import write_image
from curvecast_app.cli import main
from shapes import lumpy_volume


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder with an image and its marks, and gives the exit status, output and errors."""
    image, _, marks = lumpy_volume()
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    write_image(image, "image.nrrd")
    write_marks(marks, "marks.json")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["curvecast", *arguments])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, *capsys.readouterr()

    return run
