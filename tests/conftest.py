import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

# pytest-qt would stop the whole run on a machine that lacks Qt's system libraries, as a bare server does.
try:
    import PySide6.QtWidgets  # noqa: F401
except ImportError as error:
    collect_ignore = ["app/window"]
    QT_PROBLEM = f"The window's tests were left out, since Qt cannot be loaded: {error}"
else:
    pytest_plugins = ["pytestqt.plugin"]
    QT_PROBLEM = None


def pytest_terminal_summary(terminalreporter):
    if QT_PROBLEM:
        terminalreporter.write_line(QT_PROBLEM, yellow=True)


@pytest.fixture(scope="session")
def real_data():
    if "CURVECAST_DATA" not in os.environ:
        pytest.skip("CURVECAST_DATA is not set")
    return Path(os.environ["CURVECAST_DATA"])
