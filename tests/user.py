"""Works the window through mouse and key events alone."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def type_in(form, name, text):
    field = form.fields[name]
    (field.lineEdit() if isinstance(field, QComboBox) else field).setText(text)


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot

    @property
    def marks(self):
        return self.window.work.document.marks

    @property
    def status(self):
        return self.window.work.panel.status.text()

    def canvas(self, name=None):
        board = self.window.work.board
        return next((view for view in board.views if view.canvas.frame.slicing.name == name), board.large).canvas

    def pixel_of(self, point, view=None):
        """Where a physical point is on the screen."""
        canvas = self.canvas(view)
        x, y = canvas.frame.project(canvas.document.image.to_indices(point))
        return canvas.viewportTransform().map(canvas.box.mapViewToScene(QPointF(x, y))).toPoint()

    def click(self, point, view=None, modifier=PLAIN):
        QTest.mouseClick(self.canvas(view).viewport(), LEFT, modifier, self.pixel_of(point, view))

    def drag(self, points, view=None, button=LEFT):
        surface, pixels = self.canvas(view).viewport(), [self.pixel_of(point, view) for point in points]
        QTest.mousePress(surface, button, PLAIN, pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(surface, pixel)
        QTest.mouseRelease(surface, button, PLAIN, pixels[-1])

    def outline(self, points, view=None):
        self.press("1")
        self.drag(np.vstack([points, points[:1]]), view)

    def turn_wheel(self, notches, modifier=PLAIN):
        surface = self.canvas().viewport()
        at, turn = QPointF(surface.rect().center()), QPoint(0, round(120 * notches))
        phase = Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            surface, QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, modifier, phase, False)
        )

    def press(self, keys):
        if not QApplication.activeWindow():
            # Offscreen, no window manager gives the focus back after a progress bar.
            with self.qtbot.waitActive(self.window):
                self.window.activateWindow()
        QTest.keySequence(self.canvas(), QKeySequence(keys))

    def choose(self, name):
        """A command of the menus."""
        next(each for each in self.window.menuBar().findChildren(QAction) if each.text() == name).trigger()

    def wait_for(self, words="Settled ·"):
        self.qtbot.waitUntil(lambda: words in self.status, timeout=180_000)
        return self.window.work.run.snapshot.result
