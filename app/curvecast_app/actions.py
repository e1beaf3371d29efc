"""Every command of the window, with its menu and its keys."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from curvecast.aids import Aids

if TYPE_CHECKING:
    from curvecast_app.window import Window


@dataclass(frozen=True)
class Action:
    menu: str
    name: str
    keys: tuple[str, ...]
    run: Callable[[Window], object]
    needs: Literal["nothing", "image", "result"] = "image"


ACTIONS = (
    Action("File", "Open image…", ("Ctrl+O",), lambda window: window.open_image(), "nothing"),
    Action("File", "Open the demo", (), lambda window: window.open_demo(), "nothing"),
    Action("File", "Load marks…", ("Ctrl+L",), lambda window: window.load_marks()),
    Action("File", "Save marks…", ("Ctrl+S",), lambda window: window.save_marks()),
    Action("File", "Export results…", ("Ctrl+E",), lambda window: window.export(), "result"),
    Action("File", "Quit", ("Ctrl+Q",), lambda window: window.close(), "nothing"),
    Action("Edit", "Undo", ("Ctrl+Z",), lambda window: window.work.undo()),
    Action("Edit", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), lambda window: window.work.document.history.redo()),
    Action("Edit", "Finish the mark", ("Return", "Enter"), lambda window: window.work.drawing.finish()),
    Action("Edit", "Cancel the mark", ("Esc",), lambda window: window.work.drawing.cancel()),
    Action("Edit", "Remove the selected mark", ("Del",), lambda window: window.work.panel.remove_selected()),
    Action("Edit", "Remove all marks", (), lambda window: window.work.document.replace_all([])),
    Action("View", "Next place to mark", ("N",), lambda window: window.work.panel.go_to_next(), "result"),
    Action("View", "Hide or show overlays", ("G",), lambda window: window.work.viewing.toggle_bare()),
    Action("View", "Enlarge another view", ("M",), lambda window: window.work.board.enlarge_pointed()),
    Action("View", "Zoom to the marks", ("F",), lambda window: window.work.board.frame_marks()),
    Action("View", "Reset zoom and contrast", ("R",), lambda window: window.work.board.reset()),
    Action("Start", "Start from a mask…", (), lambda window: window.aid(window.aiding.use_mask)),
    Action("Start", "Use a probability map…", (), lambda window: window.aid(window.aiding.use_probability)),
    Action("Start", "Use a model…", (), lambda window: window.aid(window.aiding.use_model)),
    Action("Start", "Use exemplar shapes…", (), lambda window: window.aid(window.aiding.use_exemplars)),
    Action("Start", "Run an energy from a Python file…", (), lambda window: window.aid(window.aiding.use_energy)),
    Action("Start", "Use the marks alone", (), lambda window: window.work.document.set_aids(Aids())),
    Action("Start", "Keep as a finished case…", (), lambda window: window.keep_case(), "result"),
    Action("Start", "Learn a model from finished cases…", (), lambda window: window.learn(), "nothing"),
    Action("Sampling", "Explore for separate answers", ("E",), lambda window: window.work.document.explore()),
    Action("Sampling", "Settings…", (), lambda window: window.edit_settings()),
    Action("Help", "Mouse and keys", ("F1",), lambda window: window.show_help(), "nothing"),
)

MOUSE_HABITS = (
    ("Wheel, arrow keys", "Change the slice"),
    ("Ctrl+wheel, right drag", "Zoom"),
    ("Middle drag, Space+drag", "Pan"),
    ("Shift+move", "Move the crosshair"),
    ("Double click", "Finish the mark"),
    ("Ctrl+click", "Remove a mark"),
    ("Digits", "Choose a tool"),
)
