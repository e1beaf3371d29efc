"""The mouse and the keys on a canvas, with the habits of 3D Slicer and ITK-SNAP."""

from typing import Literal

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from curvecast_app.views.canvas import Canvas

Button, Key, Modifier, Type = Qt.MouseButton, Qt.Key, Qt.KeyboardModifier, QEvent.Type
SLICE_KEYS = {Key.Key_Up: 1, Key.Key_Right: 1, Key.Key_Down: -1, Key.Key_Left: -1}
NOTCH = 120
PICKING_PIXELS = 8


class Mouse(QObject):
    hovered = Signal(object)
    """The array indices under the pointer."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.canvas = canvas
        self._drag: Literal["pan", "zoom", "draw", "greys", "crosshair", "mark"] | None = None
        self._pressed_at = self._last = QPointF()
        self._is_space_down = False
        self._wheel = 0
        canvas.installEventFilter(self)
        canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self._turn(event)
        elif isinstance(event, QKeyEvent) and event.type() != Type.ShortcutOverride:
            return self._key(event)
        elif isinstance(event, QMouseEvent):
            handlers = {Type.MouseMove: self._move, Type.MouseButtonRelease: self._release}
            handlers.get(event.type(), self._press)(event)
            self._last = event.position()
        else:
            if event.type() == Type.Enter:
                self.canvas.setFocus()
            elif event.type() == Type.FocusOut:
                self._is_space_down = False
            return False
        return True

    def _press(self, event: QMouseEvent) -> None:
        canvas, gesture = self.canvas, self.canvas.drawing.tool.gesture
        if self._drag:
            return
        self._pressed_at, is_left = event.position(), event.button() == Button.LeftButton
        number = canvas.marks.mark_near(canvas.to_view(event.position()), PICKING_PIXELS * canvas.pixel)
        if event.button() == Button.RightButton:
            self._drag = "zoom"
        elif not is_left or self._is_space_down:
            self._drag = "pan"
        elif event.modifiers() & Modifier.ControlModifier:
            if number is not None and event.type() == Type.MouseButtonPress:
                canvas.document.remove(number)
        elif gesture == "select" and number is not None:
            # A mark of another plane would leave that plane if it were dragged here.
            plane, across = canvas.document.located[number].plane, canvas.frame.slicing.across
            self._drag = "mark" if plane is None or plane.axis == across else None
            canvas.drawing.selecting.grab(number, canvas.to_indices(event.position()))
        elif gesture == "select" or event.modifiers() & Modifier.ShiftModifier:
            canvas.drawing.selecting.select(None)
            self._drag = "crosshair"
            self._move(event)
        elif gesture == "greys":
            self._drag = "greys"
        elif event.type() == Type.MouseButtonDblClick:
            canvas.drawing.finish()
        else:
            self._drag = "draw"
            canvas.drawing.press(canvas.frame.slicing, canvas.to_indices(event.position()))

    def _move(self, event: QMouseEvent) -> None:
        canvas, position = self.canvas, event.position()
        moved = position - self._last
        if self._drag == "pan":
            canvas.box.translateBy(tuple(canvas.to_view(self._last) - canvas.to_view(position)))
        elif self._drag == "zoom":
            canvas.zoom(1.006 ** -moved.y(), canvas.to_view(self._pressed_at))
        elif self._drag == "greys":
            canvas.viewing.drag_greys(moved.x(), moved.y())
        elif self._drag == "draw":
            canvas.drawing.drag(canvas.to_indices(position), canvas.pixel)
        elif self._drag == "mark":
            canvas.drawing.selecting.drag(canvas.to_indices(position), canvas.pixel)
        elif self._drag == "crosshair" or event.modifiers() & Modifier.ShiftModifier:
            canvas.viewing.go_to(canvas.to_indices(position))
        self.hovered.emit(canvas.to_indices(position))

    def _release(self, event: QMouseEvent) -> None:
        if event.buttons() == Button.NoButton:
            drag, self._drag = self._drag, None
            if drag == "draw":
                self.canvas.drawing.release(self.canvas.pixel)
            elif drag == "mark":
                self.canvas.drawing.selecting.release()

    def _turn(self, event: QWheelEvent) -> None:
        if event.modifiers() & Modifier.ControlModifier:
            self.canvas.zoom(1.2 ** (event.angleDelta().y() / NOTCH), self.canvas.to_view(event.position()))
            return
        # A touchpad sends fractions of a notch.
        self._wheel += event.angleDelta().y()
        notches = int(self._wheel / NOTCH)
        self._wheel -= notches * NOTCH
        self._step(notches)
        self.hovered.emit(self.canvas.to_indices(event.position()))

    def _key(self, event: QKeyEvent) -> bool:
        key, is_press = event.key(), event.type() == Type.KeyPress
        if key == Key.Key_Space:
            self._is_space_down = is_press or event.isAutoRepeat()
        elif key in SLICE_KEYS and is_press:
            self._step(SLICE_KEYS[Key(key)])
        return key == Key.Key_Space or key in SLICE_KEYS

    def _step(self, slices: int) -> None:
        across = self.canvas.frame.slicing.across
        if across is not None and self._drag not in ("draw", "mark"):
            self.canvas.viewing.go_to_slice(across, self.canvas.index + slices)
