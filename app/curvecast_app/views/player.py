"""The samples, shown one after another."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer, Slot

from curvecast_app.running.control import RunControl
from curvecast_app.running.pool import Errand
from curvecast_app.views.viewing import Viewing

if TYPE_CHECKING:
    from curvecast import Result

INTERVAL = 160
"""In milliseconds."""


class Player(QObject):
    def __init__(self, viewing: Viewing, run: RunControl, parent: QObject) -> None:
        super().__init__(parent)
        self._viewing, self._run, self._frame = viewing, run, 0
        self._timer, self._errand = QTimer(self, interval=INTERVAL), Errand(run.sampler.errands, self)
        self._timer.timeout.connect(self._advance)
        self._errand.done.connect(self._show)

    @Slot(bool)
    def play(self, is_playing: bool) -> None:
        self._timer.start() if is_playing else self._timer.stop()
        self._viewing.show_sample(None)

    @Slot()
    def _advance(self) -> None:
        if result := self._run.snapshot.result:
            self._frame += 1
            self._errand.ask(partial(_sample, result, self._run.snapshot.run, self._frame))

    @Slot(object)
    def _show(self, sample: tuple[int, np.ndarray]) -> None:
        if self._timer.isActive():
            self._viewing.show_sample(sample)


def _sample(result: "Result", run: int, frame: int) -> tuple[int, np.ndarray]:
    """From each chain in turn."""
    draw, chain = divmod(frame, result.chains)
    return run, result.in_box(result.voxels.mask(result.states[chain, draw % result.states.shape[1]]))
