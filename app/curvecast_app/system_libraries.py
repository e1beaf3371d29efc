"""What to say when Qt cannot start."""

import sys
from importlib import import_module

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)


def no_window_words(reason: str) -> str:
    words = f"the window cannot start: {reason}"
    if sys.platform != "linux":
        return words
    return (
        f"{words}\nQt needs some system libraries. On Debian or Ubuntu:\n"
        f"    sudo apt-get install {DEBIAN_PACKAGES}\n`curvecast sample` works without them."
    )


def qt_import_words() -> str | None:
    """Why Qt does not import, if it was asked for. It is tried afresh, because pyqtgraph hides the first error."""
    if "PySide6" in sys.modules:
        try:
            import_module("PySide6.QtWidgets")
        except ImportError as error:
            return no_window_words(str(error))
    return None
