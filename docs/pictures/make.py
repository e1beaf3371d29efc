"""Makes the manual's pictures from the demos, beside this file or in FOLDER. It needs no display.

python docs/pictures/make.py [FOLDER]

accuracy.png is of real cases, and comes from benchmarks/accuracy.py.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from curvecast import Project, Structure, outlines, sample
from curvecast.experiments.demos import DEMOS
from curvecast.experiments.phantoms import Phantom
from curvecast.files.figure import draw_contours, draw_plane
from curvecast.slicing import grey_range, slicings_of
from curvecast.tracing import extreme_clicks
from curvecast_app.document import Document
from curvecast_app.theme import apply_theme
from curvecast_app.window import Window
from curvecast_resources import palette

SIZE = (1368, 855)
PAINTING = 800
"""The milliseconds that the views get to catch up."""


def wait(milliseconds: int) -> None:
    QTimer.singleShot(milliseconds, (loop := QEventLoop()).quit)
    loop.exec()


def photograph(phantom: Phantom, name: str, path: Path, act: Callable[[Window], object] = lambda _: None) -> None:
    """The window once its run has ended, and after `act`."""
    structure = Structure(name, marks=tuple(phantom.marks), settings=phantom.settings, aids=phantom.aids)
    window = Window(Document(Project(phantom.image, (structure,)), name))
    window.resize(*SIZE)
    window.show()
    try:
        while not (snapshot := window.work.run.snapshot).modes:
            if snapshot.error:
                raise snapshot.error
            wait(50)
        act(window)
        wait(PAINTING)
        if not window.grab().save(str(path), quality=85):
            raise OSError(f"{path} cannot be written")
    finally:
        window.hide()
        window.stop()


def draw_bounds(phantom: Phantom, path: Path) -> None:
    """One axial slice, on which no outline lies."""
    image, truth, slicing = phantom.image, phantom.truth, slicings_of(phantom.image)[0]
    held = np.argwhere(truth)
    index, low, high = int(np.percentile(held[:, 0], 12)), held.min(0) - 6, held.max(0) + 6
    more = [mark for axis, at in ((1, 78), (1, 110), (2, 72)) for mark in outlines(image, truth, axis, at)]
    clicked, three, six = (
        sample(image, marks, samples=600, keep_samples=True)
        for marks in (extreme_clicks(image, truth), phantom.marks, phantom.marks + more)
    )
    panels = {"Six clicks": clicked, "Three outlines": three, "Six outlines": six, "Six clicks: four samples": clicked}
    figure = Figure((13, 3.3), layout="constrained", facecolor=palette.BACKGROUND)
    for axes, (title, result) in zip(figure.subplots(1, 4), panels.items(), strict=True):
        draw_plane(axes, image, replace(slicing, letters=""), image.values[index], "gray", grey_range(image))
        draw_contours(axes, result.probability()[index], width=1.4)
        axes.set(xlim=(low[2], high[2]), ylim=(high[1], low[1]))
        axes.set_title(title, color=palette.TEXT)
    for axes in figure.axes[:3]:
        draw_contours(axes, truth[index], {0.5: palette.FAULT})
    for mask in list(clicked.masks())[100::150]:
        draw_contours(figure.axes[3], clicked.on_image(mask)[index], {0.5: palette.SAMPLES}, 0.6)
    keys = {"Median": palette.MEDIAN, "Bounds": palette.BOUNDS, "Truth": palette.FAULT, "Samples": palette.SAMPLES}
    handles = [Line2D([], [], color=colour) for colour in keys.values()]
    figure.legend(handles, list(keys), loc="outside lower center", ncols=4, frameon=False, labelcolor=palette.TEXT)
    figure.savefig(path, dpi=100)


def main() -> None:
    folder, prostate = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent, DEMOS["prostate"]()
    draw_bounds(prostate, folder / "bounds.png")
    with tempfile.TemporaryDirectory() as state:
        # On Linux the window then starts as it does for a new user.
        os.environ["XDG_STATE_HOME"] = state
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        apply_theme(application := QApplication([]))
        photograph(prostate, "Prostate", folder / "window.jpg")
        photograph(replace(prostate, marks=prostate.marks[:1]), "Prostate", folder / "prostate-one-outline.jpg")
        photograph(prostate, "Prostate", folder / "prostate-next.jpg", lambda window: window.work.panel.go_to_next())
        photograph(DEMOS["salt"](), "Salt", folder / "salt.jpg")
        application.quit()


if __name__ == "__main__":
    main()
