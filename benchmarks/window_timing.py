"""Seconds in the real window, which needs a display. `xvfb-run -a` gives it one.

python benchmarks/window_timing.py [--case FOLDER] [--section FOLDER] [--only start prostate salt liver]
"""

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import inputs
import numpy as np
from inputs import row
from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer

from curvecast import Aids, Image, Mark, Project, Source, Structure
from curvecast.files.images import write_image
from curvecast.files.projects import digest_of
from curvecast_app.document import Document
from curvecast_app.launch import launch
from curvecast_app.window import Window

UNTIL_PAINTED = """
import os
from curvecast_app.cli import main
from curvecast_app.window import Window
from PySide6.QtCore import QTimer
Window.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
main()
"""


def wait(until: Callable[[], object], meanwhile: Callable[[], None] = lambda: None) -> tuple[float, float]:
    """Run the event loop. Returns the seconds that it took, and the loop's longest pause."""
    loop, timer, beats = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer), [time.perf_counter()]

    def beat() -> None:
        beats.append(time.perf_counter())
        loop.quit() if until() else meanwhile()

    timer.timeout.connect(beat)
    timer.start()
    loop.exec()
    timer.stop()
    return beats[-1] - beats[0], float(np.diff(beats).max())


def session(name: str, image: Image, marks: list[Mark], folder: Path, **aids: Any) -> None:
    """The last mark is made five times over. The slices scroll, 20 a second, during the last two."""
    digest_of(image)
    structure = Structure(marks=tuple(marks[:-1]), aids=Aids(**aids))
    window = Window(document := Document(Project(image, (structure,), Source(path=folder / "image.nii")), name))
    window.show()
    viewing, across, times = window.work.viewing, window.work.board.large.canvas.frame.slicing.across, []
    stepped = [0.0]

    def scroll() -> None:
        if across is not None and time.perf_counter() - stepped[0] > 0.05:
            stepped[0] = time.perf_counter()
            viewing.go_to_slice(across, image.values.shape[across] // 2 + round(4 * np.sin(5 * stepped[0])))

    wait(lambda: window.work.run.snapshot.modes)
    for number in range(5):
        meanwhile, edit = scroll if number > 2 else lambda: None, time.perf_counter()
        document.add(marks[-1])
        edit = time.perf_counter() - edit
        steps = [
            wait(lambda: document.segment, meanwhile),
            wait(lambda: window.work.run.snapshot.is_done, meanwhile),
            wait(lambda: window.work.run.snapshot.modes, meanwhile),
        ]
        times.append([*(edit + np.cumsum([step[0] for step in steps])), max(edit, *(step[1] for step in steps))])
        document.remove(len(marks) - 1)
        wait(lambda: window.work.run.snapshot.modes)
    still, scrolling = np.median(times[:3], 0).tolist(), np.max(times[3:], 0).tolist()
    for words, seconds in zip(
        ("mark to first overlay", "mark to settled", "to clusters and modes"), still, strict=False
    ):
        row(name, words, seconds)
    row(name, "longest pause of the event loop; while scrolling", float(np.max(times[:3], 0)[3]), scrolling[3])
    row(name, "peak memory so far, GB", inputs.peak_gigabytes())
    window.hide()
    window.stop()
    window.deleteLater()
    wait(lambda: True)
    gc.collect()


def start(image: Image, folder: Path) -> None:
    write_image(image, path := folder / "image.nii.gz")
    for words, arguments in (("window up", []), ("window up, with an image", [str(path)])):
        seconds = []
        for _ in range(3):
            begun = time.perf_counter()
            subprocess.run([sys.executable, "-c", UNTIL_PAINTED, *arguments], check=True)
            seconds.append(time.perf_counter() - begun)
        row("start", words, float(np.median(seconds)))


def main() -> None:
    given = inputs.options(__doc__)
    parts, small = given.only or ("start", "prostate", "salt", "liver"), inputs.outlined(given.case)

    def measure(welcome: Window) -> None:
        welcome.hide()
        try:
            if "start" in parts:
                start(small[0], Path(name))
            if "prostate" in parts:
                session("prostate", *small, Path(name))
            if "salt" in parts:
                section, top, gravity = inputs.salt(given.section)
                session("salt", section, top, Path(name), gravity=gravity)
            if "liver" in parts:
                session("liver", *inputs.liver(), Path(name))
        finally:
            welcome.stop()
            QCoreApplication.quit()

    with tempfile.TemporaryDirectory() as name:
        # Autosaves and recent files then go here, on Linux.
        os.environ["XDG_STATE_HOME"] = name
        launch(None, measure)


if __name__ == "__main__":
    main()
