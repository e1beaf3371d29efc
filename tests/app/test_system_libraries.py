import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from curvecast_app.system_libraries import DEBIAN_PACKAGES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the packages are Linux's")


def open_window(tmp_path, broken):
    """Starts the window with an empty file in place of one system library."""
    (tmp_path / broken).touch()
    changes = {"LD_LIBRARY_PATH": str(tmp_path), "DISPLAY": "unused", "QT_QPA_PLATFORM": "xcb"}
    command = [sys.executable, "-c", "from curvecast_app.cli import main; main()"]
    return subprocess.run(command, env=os.environ | changes, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("broken", ["libglib-2.0.so.0", "libEGL.so.1", "libxcb-cursor.so.0"])
def test_a_library_that_does_not_load_names_the_packages(tmp_path, broken):
    done = open_window(tmp_path, broken)
    assert done.returncode == 2
    assert done.stderr.startswith("curvecast: the window cannot start")
    assert f"apt-get install {DEBIAN_PACKAGES}" in done.stderr


def test_the_manual_lists_the_same_packages():
    page = (Path(__file__).parents[2] / "docs" / "window.md").read_text(encoding="utf-8")
    listed = re.search(r"apt-get install (.*?)```", page, re.DOTALL)[1]
    assert listed.replace("\\", "").split() == DEBIAN_PACKAGES.split()
