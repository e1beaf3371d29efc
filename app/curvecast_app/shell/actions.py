"""Every command of the window, with its menu, its icon and its keys."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from curvecast.aids import Aids
from curvecast_app.asking.settings_dialog import settings_form
from curvecast_app.document import Document

if TYPE_CHECKING:
    from curvecast_app.window import Window


@dataclass(frozen=True)
class Action:
    name: str
    icon: str
    keys: tuple[str, ...]
    run: Callable[[Window], object]
    needs: Literal["nothing", "cases", "image", "input", "section", "gravity", "cube", "seismic"] = "image"
    edits: bool = False
    """Whether it changes the active structure, so that an approved one refuses it."""

    @property
    def tip(self) -> str:
        return TIPS.get(self.name, "")


def _open_section(window: Window) -> None:
    canvas = window.work.board.large.canvas
    window.open(lambda: window.geology.section_from(window.work.document, canvas.frame.slicing, canvas.index))


def _approve_slice(window: Window) -> None:
    canvas = window.work.board.pointed.canvas
    window.do(lambda document: window.structuring.approve_slice(document, canvas.frame.slicing.across, canvas.index))


def _export(window: Window) -> None:
    window.do(lambda document: window.exporting.export(document, window.work.viewing.outer_level))


def _learn(window: Window) -> None:
    window.status.tell(window.aiding.learn(window.work.document if window.has_work else None))


def _edit_settings(window: Window) -> None:
    if settings := settings_form(window.work.document.settings, window).ask():
        window.work.document.set_settings(settings)


def _remove_marks(document: Document) -> None:
    document.replace_marks("remove all marks", [])


def _remove_gravity(document: Document) -> None:
    document.set_aids(replace(document.aids, gravity=None))


def _remove_start(document: Document) -> None:
    document.set_aids(Aids(gravity=document.aids.gravity))


def _edit(name: str, icon: str, keys: tuple[str, ...], run: Callable[[Window], object]) -> Action:
    return Action(name, icon, keys, run, edits=True)


MENUS: dict[str, tuple[Action | None, ...]] = {
    "&File": (
        Action(
            "Open an image or a project…",
            "folder-open",
            ("Ctrl+O",),
            lambda w: w.open_path(w.opening.choose_file()),
            "nothing",
        ),
        Action(
            "Open a DICOM folder…",
            "folder-multiple-image",
            ("Ctrl+D",),
            lambda w: w.open_path(w.opening.choose_folder()),
            "nothing",
        ),
        Action("Open the prostate demo", "play-circle", (), lambda w: w.open_demo("prostate"), "nothing"),
        Action("Open the salt demo", "play-circle", (), lambda w: w.open_demo("salt"), "nothing"),
        None,
        Action("Open a case list…", "format-list-checks", (), lambda w: w.study.choose_list(), "nothing"),
        Action("Open a folder of cases…", "folder-table", (), lambda w: w.study.choose_folder(), "nothing"),
        Action("Next case", "chevron-down", ("PgDown",), lambda w: w.study.step(1), "cases"),
        Action("Previous case", "chevron-up", ("PgUp",), lambda w: w.study.step(-1), "cases"),
        Action("Sample and export every case", "table-arrow-right", (), lambda w: w.study.run_all(), "cases"),
        None,
        Action("Save the project", "content-save", ("Ctrl+S",), lambda w: w.do(w.filing.save)),
        Action("Save the project as…", "content-save-edit", ("Ctrl+Shift+S",), lambda w: w.do(w.filing.save_as)),
        Action("Export…", "export", ("Ctrl+E",), _export, "input"),
        None,
        _edit("Load marks…", "tray-arrow-down", ("Ctrl+L",), lambda w: w.do(w.filing.load_marks, True)),
        Action("Save marks…", "tray-arrow-up", (), lambda w: w.do(w.filing.save_marks)),
        None,
        Action("Quit", "exit-to-app", ("Ctrl+Q",), lambda w: w.close(), "nothing"),
    ),
    "&Edit": (
        Action("Undo", "undo", ("Ctrl+Z",), lambda w: w.status.tell(w.work.undo())),
        Action("Redo", "redo", ("Ctrl+Shift+Z", "Ctrl+Y"), lambda w: w.status.tell(w.work.redo())),
        None,
        Action("Finish the mark", "check", ("Return", "Enter"), lambda w: w.work.drawing.finish()),
        Action("Cancel the mark", "close", ("Esc",), lambda w: w.work.drawing.cancel()),
        Action("A smaller brush", "circle-small", ("[",), lambda w: w.work.panel.marks.radius.stepDown()),
        Action("A larger brush", "circle", ("]",), lambda w: w.work.panel.marks.radius.stepUp()),
        None,
        Action("Remove the selected mark", "delete", ("Del",), lambda w: w.work.drawing.selecting.remove()),
        _edit("Remove all marks", "delete-sweep", (), lambda w: w.do(_remove_marks)),
    ),
    "&View": (
        Action("Next place to mark", "map-marker-question", ("N",), lambda w: w.work.panel.go_to_next(), "input"),
        Action("Hide or show overlays", "layers-off", ("G",), lambda w: w.work.viewing.toggle_bare()),
        Action("Play the samples", "play", ("P",), lambda w: w.work.panel.overlays.play.toggle()),
        None,
        Action("Enlarge another view", "arrow-expand", ("M",), lambda w: w.work.board.enlarge_pointed()),
        Action("One view alone, or all", "fullscreen", ("X",), lambda w: w.work.board.toggle_alone()),
        Action("Zoom to the marks", "magnify-scan", ("F",), lambda w: w.work.board.frame_marks()),
        Action("Reset zoom and contrast", "restore", ("R",), lambda w: w.work.board.reset()),
        Action("Radiological or neurological", "flip-horizontal", (), lambda w: w.work.viewing.toggle_neurological()),
    ),
    "S&tructure": (
        Action("Add a structure…", "plus", ("Ctrl+N",), lambda w: w.do(w.structuring.add)),
        Action("Import a segmentation…", "import", ("Ctrl+I",), lambda w: w.do(w.structuring.import_segments, True)),
        Action("Next structure", "swap-horizontal", ("S",), lambda w: w.work.activate(w.work.document.active + 1)),
        Action("Name, label and colour…", "pencil", ("F2",), lambda w: w.do(w.structuring.rename)),
        _edit("Remove the structure", "delete", (), lambda w: w.do(w.structuring.remove)),
        None,
        Action("Approve the slice, or withdraw that", "check", ("A",), _approve_slice),
        Action(
            "Approve the structure, or withdraw that", "check-bold", ("Shift+A",), lambda w: w.do(w.structuring.approve)
        ),
    ),
    "&Start": (
        _edit("Start from a mask…", "shape", (), lambda w: w.do(w.aiding.use_mask, True)),
        _edit("Use a probability map…", "blur", (), lambda w: w.do(w.aiding.use_probability, True)),
        _edit("Use a model…", "school", (), lambda w: w.do(w.aiding.use_model)),
        _edit("Use exemplar shapes…", "shape-plus", (), lambda w: w.do(w.aiding.use_exemplars)),
        _edit("Run an energy from a Python file…", "language-python", (), lambda w: w.do(w.aiding.use_energy)),
        _edit("Use the marks alone", "draw", (), lambda w: w.do(_remove_start)),
        None,
        Action("Keep as a finished case…", "archive-check", (), lambda w: w.do(w.aiding.keep_case), "input"),
        Action("Learn a model from finished cases…", "school-outline", (), _learn, "nothing"),
    ),
    "Se&ction": (
        Action("New blank section…", "chart-areaspline", (), lambda w: w.open(w.geology.blank_section), "nothing"),
        Action("Open this line as a section", "box-cutter", (), _open_section, "cube"),
        Action("Headers, time or depth…", "text-box-edit", (), lambda w: w.reread(), "seismic"),
        None,
        Action("Import a horizon…", "waves", (), lambda w: w.do(w.geology.import_horizon, True), "seismic", True),
        Action("Import wells…", "transmission-tower", (), lambda w: w.do(w.geology.import_wells), "seismic", True),
        None,
        Action("Load gravity…", "weight", ("Ctrl+G",), lambda w: w.do(w.geology.load_gravity), "section", True),
        Action("Contrast and regional field…", "tune", (), lambda w: w.do(w.geology.edit_gravity), "gravity", True),
        Action("Remove the gravity", "delete", (), lambda w: w.do(_remove_gravity), "gravity", True),
    ),
    "Sa&mpling": (
        _edit("Explore for separate answers", "call-split", ("E",), lambda w: w.work.document.explore()),
        _edit("Settings…", "cog", (), _edit_settings),
    ),
    "&Help": (Action("Mouse and keys", "keyboard", ("F1",), lambda w: w.show_help(), "nothing"),),
}
"""None starts a new group."""
ACTIONS = tuple(action for actions in MENUS.values() for action in actions if action)
TIPS = {
    "Open a case list…": "A CSV with a column 'image', and perhaps 'guide' and 'labels'",
    "Open a folder of cases…": "Each scan, DICOM folder or project in it is a case",
    "Sample and export every case": "Gives each case its doubt and its label image, and writes one table of sizes",
    "Load marks…": "In place of this structure's marks. Approved slices stay",
    "Remove all marks": "Of this structure. Approved slices stay",
    "Radiological or neurological": "Puts the patient's left on the right, or on the left",
    "Import a segmentation…": "A label image, an RTSTRUCT or a SEG. Each segment becomes a structure",
    "Start from a mask…": "Another tool's mask becomes this structure's uncertain guide",
    "Use a probability map…": "A network's output becomes evidence",
    "Use a model…": "Shape and appearance that were learned from finished cases",
    "Use exemplar shapes…": "Masks or marks files become a shape prior",
    "Run an energy from a Python file…": "The file is run, so choose only one that you trust",
    "Use the marks alone": "Drops the mask, the map, the model, the exemplars and the energy",
    "Keep as a finished case…": "Writes the image and the median to a folder of cases, to learn from",
    "New blank section…": "For gravity with no seismic",
    "Explore for separate answers": "Looks for other boundaries that suit the marks and the image",
}
