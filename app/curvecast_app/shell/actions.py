"""Every command of the window, with its menu and its keys."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from curvecast.aids import Aids
from curvecast_app.document import Document

if TYPE_CHECKING:
    from curvecast_app.window import Window


@dataclass(frozen=True)
class Action:
    menu: str
    name: str
    keys: tuple[str, ...]
    run: Callable[[Window], object]
    needs: Literal["nothing", "image", "result", "section", "cube", "seismic"] = "image"
    starts_group: bool = False


def _open_section(window: Window) -> None:
    canvas = window.work.board.large.canvas
    window.open(lambda: window.geology.section_from(window.work.document, canvas.frame.slicing, canvas.index))


def _approve_slice(window: Window) -> None:
    canvas = window.work.board.pointed.canvas
    window.do(lambda document: window.structuring.approve_slice(document, canvas.frame.slicing.across, canvas.index))


def _export(window: Window) -> None:
    window.do(lambda document: window.exporting.export(document, window.work.viewing.outer_level))


def _next_structure(document: Document) -> None:
    document.activate((document.active + 1) % len(document.project.structures))


def _remove_gravity(document: Document) -> None:
    document.set_aids(replace(document.aids, gravity=None))


MENUS = ("&File", "&Edit", "&View", "S&tructure", "&Start", "Se&ction", "Sa&mpling", "&Help")
WELCOME = {
    "Open an image or a project…": "folder-open",
    "Open a DICOM folder…": "folder-multiple-image",
    "Open a case list…": "format-list-checks",
    "Open the prostate demo": "play-circle",
    "Open the salt demo": "play-circle",
    "New blank section…": "chart-areaspline",
}
"""The commands of the first page, with their icons."""
ACTIONS = (
    Action("File", "Open an image or a project…", ("Ctrl+O",), lambda w: w.open(w.opening.choose_file), "nothing"),
    Action("File", "Open a DICOM folder…", ("Ctrl+D",), lambda w: w.open(w.opening.choose_folder), "nothing"),
    Action("File", "Open the prostate demo", (), lambda w: w.open(lambda: Document.of_demo("prostate")), "nothing"),
    Action("File", "Open the salt demo", (), lambda w: w.open(lambda: Document.of_demo("salt")), "nothing"),
    Action("File", "Open a case list…", (), lambda w: w.study.choose_list(), "nothing", starts_group=True),
    Action("File", "Open a folder of cases…", (), lambda w: w.study.choose_folder(), "nothing"),
    Action("File", "Next case", ("PgDown",), lambda w: w.study.step(1), "nothing"),
    Action("File", "Previous case", ("PgUp",), lambda w: w.study.step(-1), "nothing"),
    Action("File", "Save the project", ("Ctrl+S",), lambda w: w.do(w.filing.save), starts_group=True),
    Action("File", "Save the project as…", ("Ctrl+Shift+S",), lambda w: w.do(w.filing.save_as)),
    Action("File", "Export…", ("Ctrl+E",), _export, "result"),
    Action("File", "Load marks…", ("Ctrl+L",), lambda w: w.do(w.filing.load_marks, True), starts_group=True),
    Action("File", "Save marks…", (), lambda w: w.do(w.filing.save_marks)),
    Action("File", "Quit", ("Ctrl+Q",), lambda w: w.close(), "nothing", starts_group=True),
    Action("Edit", "Undo", ("Ctrl+Z",), lambda w: w.work.undo()),
    Action("Edit", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), lambda w: w.work.document.history.redo()),
    Action("Edit", "Finish the mark", ("Return", "Enter"), lambda w: w.work.drawing.finish()),
    Action("Edit", "Cancel the mark", ("Esc",), lambda w: w.work.drawing.cancel()),
    Action("Edit", "Remove the selected mark", ("Del",), lambda w: w.work.drawing.selecting.remove()),
    Action("Edit", "A smaller brush", ("[",), lambda w: w.work.panel.marks.radius.stepDown()),
    Action("Edit", "A larger brush", ("]",), lambda w: w.work.panel.marks.radius.stepUp()),
    Action("Edit", "Remove all marks", (), lambda w: w.work.document.set_marks("remove all marks", [])),
    Action("View", "Next place to mark", ("N",), lambda w: w.work.panel.go_to_next(), "result"),
    Action("View", "Hide or show overlays", ("G",), lambda w: w.work.viewing.toggle_bare()),
    Action("View", "Play the samples", ("P",), lambda w: w.work.panel.overlays.play.toggle()),
    Action("View", "Enlarge another view", ("M",), lambda w: w.work.board.enlarge_pointed()),
    Action("View", "One view alone, or all", ("X",), lambda w: w.work.board.toggle_alone()),
    Action("View", "Zoom to the marks", ("F",), lambda w: w.work.board.frame_marks()),
    Action("View", "Reset zoom and contrast", ("R",), lambda w: w.work.board.reset()),
    Action("View", "Radiological or neurological", (), lambda w: w.work.viewing.toggle_neurological()),
    Action("Structure", "Add a structure…", ("Ctrl+N",), lambda w: w.do(w.structuring.add)),
    Action("Structure", "Import a segmentation…", ("Ctrl+I",), lambda w: w.do(w.structuring.import_segments, True)),
    Action("Structure", "Next structure", ("S",), lambda w: w.do(_next_structure)),
    Action("Structure", "Name, label and colour…", ("F2",), lambda w: w.do(w.structuring.rename)),
    Action("Structure", "Remove the structure", (), lambda w: w.do(w.structuring.remove)),
    Action("Structure", "Approve the slice, or withdraw that", ("A",), _approve_slice, starts_group=True),
    Action("Structure", "Approve the structure, or withdraw that", ("Shift+A",), lambda w: w.do(w.structuring.approve)),
    Action("Start", "Start from a mask…", (), lambda w: w.do(w.aiding.use_mask, True)),
    Action("Start", "Use a probability map…", (), lambda w: w.do(w.aiding.use_probability, True)),
    Action("Start", "Use a model…", (), lambda w: w.do(w.aiding.use_model)),
    Action("Start", "Use exemplar shapes…", (), lambda w: w.do(w.aiding.use_exemplars)),
    Action("Start", "Run an energy from a Python file…", (), lambda w: w.do(w.aiding.use_energy)),
    Action("Start", "Use the marks alone", (), lambda w: w.work.document.set_aids(Aids())),
    Action("Start", "Keep as a finished case…", (), lambda w: w.do(w.aiding.keep_case), "result", starts_group=True),
    Action(
        "Start",
        "Learn a model from finished cases…",
        (),
        lambda w: w.tell(w.aiding.learn(w.work.document if w.has_work else None)),
        "nothing",
    ),
    Action("Section", "New blank section…", (), lambda w: w.open(w.geology.blank_section), "nothing"),
    Action("Section", "Open this line as a section", (), _open_section, "cube"),
    Action("Section", "Headers, time or depth…", (), lambda w: w.reread(), "seismic"),
    Action("Section", "Import a horizon…", (), lambda w: w.do(w.geology.import_horizon, True), "seismic", True),
    Action("Section", "Import wells…", (), lambda w: w.do(w.geology.import_wells), "seismic"),
    Action("Section", "Load gravity…", ("Ctrl+G",), lambda w: w.do(w.geology.load_gravity), "section", True),
    Action("Section", "Contrast and regional field…", (), lambda w: w.do(w.geology.edit_gravity), "section"),
    Action("Section", "Remove the gravity", (), lambda w: w.do(_remove_gravity), "section"),
    Action("Sampling", "Explore for separate answers", ("E",), lambda w: w.work.document.explore()),
    Action("Sampling", "Settings…", (), lambda w: w.edit_settings()),
    Action("Help", "Mouse and keys", ("F1",), lambda w: w.show_help(), "nothing"),
)

MOUSE_HABITS = (
    ("Wheel, arrow keys", "Change the slice"),
    ("Ctrl+wheel, right drag", "Zoom"),
    ("Middle drag, Space+drag", "Pan"),
    ("Shift+move", "Move the crosshair"),
    ("Double click", "Finish the mark"),
    ("Ctrl+click", "Remove a mark"),
    ("Select tool (0), drag", "Move a mark, or one pick"),
    ("Digits", "Choose a tool"),
)
