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

Button = Literal["files", "examples", "structure"]
"""Where a command also has a button: in one of the first page's two columns, or beside the list of structures."""


@dataclass(frozen=True)
class Action:
    name: str
    icon: str
    keys: tuple[str, ...]
    run: Callable[[Window], object]
    needs: Literal["nothing", "cases", "image", "input", "section", "gravity", "cube", "seismic"] = "image"
    edits: bool = False
    """Whether it changes the active structure, so that an approved one refuses it."""
    tip: str = ""
    button: Button | None = None
    is_on: Callable[[Document], bool] | None = None
    """For a command that toggles."""


def _open_section(window: Window) -> None:
    canvas = window.work.board.large.canvas
    window.open(lambda: window.geology.section_from(window.work.document, canvas.frame.slicing, canvas.index))


def _approve_slice(window: Window) -> None:
    canvas, run = window.work.board.pointed.canvas, window.work.run
    across = canvas.frame.slicing.across
    window.do(lambda document: window.structuring.approve_slice(document, run.cluster, across, canvas.index))


def _approve(window: Window) -> None:
    window.do(lambda document: window.structuring.approve(document, window.work.run.cluster))


def _keep_case(window: Window) -> None:
    window.do(lambda document: window.aiding.keep_case(document, window.work.run.segment))


def _save_as(window: Window) -> None:
    window.do(lambda document: window.filing.save_as(document, bool(window.study.cases.current)))


def _export(window: Window) -> None:
    work = window.work
    window.do(lambda _: window.exporting.export(work.run, work.run.cluster, work.viewing.outer_level))


def _learn(window: Window) -> None:
    window.status.tell(window.aiding.learn(window.work.document if window.has_work else None))


def _edit_settings(window: Window) -> None:
    if settings := settings_form(window.work.document.settings, window).ask():
        window.work.document.set_settings(settings)


def _remove_marks(document: Document) -> None:
    document.replace_marks("remove all marks", [])


def _remove_gravity(document: Document) -> None:
    document.set_aids("remove the gravity", replace(document.aids, gravity=None))


def _remove_start(document: Document) -> None:
    document.set_aids("use the marks alone", Aids(gravity=document.aids.gravity))


def _edit(name: str, icon: str, keys: tuple[str, ...], run: Callable[[Window], object], tip: str = "") -> Action:
    return Action(name, icon, keys, run, edits=True, tip=tip)


MENUS: dict[str, tuple[Action | Literal["recent"] | None, ...]] = {
    "&File": (
        Action(
            "Open an image or a project…",
            "folder-open",
            ("Ctrl+O",),
            lambda w: w.open_path(w.opening.choose_file()),
            "nothing",
            button="files",
        ),
        Action(
            "Open a DICOM folder…",
            "folder-multiple-image",
            ("Ctrl+D",),
            lambda w: w.open_path(w.opening.choose_folder()),
            "nothing",
            button="files",
        ),
        "recent",
        Action(
            "Open the prostate demo", "play-circle", (), lambda w: w.open_demo("prostate"), "nothing", button="examples"
        ),
        Action("Open the salt demo", "play-circle", (), lambda w: w.open_demo("salt"), "nothing", button="examples"),
        None,
        Action(
            "Open a case list…",
            "format-list-checks",
            (),
            lambda w: w.study.choose_list(),
            "nothing",
            tip="A CSV with a column 'image', and perhaps 'guide' and 'labels'",
            button="files",
        ),
        Action(
            "Open a folder of cases…",
            "folder-table",
            (),
            lambda w: w.study.choose_folder(),
            "nothing",
            tip="Each scan, DICOM folder or project in it is a case",
        ),
        Action("Next case", "chevron-down", ("PgDown",), lambda w: w.study.step(1), "cases"),
        Action("Previous case", "chevron-up", ("PgUp",), lambda w: w.study.step(-1), "cases"),
        Action(
            "Sample and export every case",
            "table-arrow-right",
            (),
            lambda w: w.study.run_all(),
            "cases",
            tip="Gives each case its doubt and its label image, and writes one table of sizes",
        ),
        None,
        Action("Save the project", "content-save", ("Ctrl+S",), lambda w: w.do(w.filing.save)),
        Action("Save the project as…", "content-save-edit", ("Ctrl+Shift+S",), _save_as),
        Action("Export…", "export", ("Ctrl+E",), _export, "input"),
        None,
        _edit(
            "Load marks…",
            "tray-arrow-down",
            ("Ctrl+L",),
            lambda w: w.do(w.filing.load_marks, True),
            tip="In place of this structure's marks. Approved slices stay",
        ),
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
        _edit(
            "Remove all marks",
            "delete-sweep",
            (),
            lambda w: w.do(_remove_marks),
            tip="Of this structure. Approved slices stay",
        ),
    ),
    "&View": (
        Action("Next place to mark", "map-marker-question", ("N",), lambda w: w.work.panel.go_to_next(), "input"),
        Action("Hide or show overlays", "layers-off", ("G",), lambda w: w.work.viewing.toggle_bare()),
        Action("Play the samples", "play", ("P",), lambda w: w.work.panel.overlays.play.click()),
        None,
        Action("Enlarge another view", "arrow-expand", ("M",), lambda w: w.work.board.enlarge_pointed()),
        Action("One view alone, or all", "fullscreen", ("X",), lambda w: w.work.board.toggle_alone()),
        Action("Zoom to the marks", "magnify-scan", ("F",), lambda w: w.work.board.frame_marks()),
        Action("Reset zoom and contrast", "restore", ("R",), lambda w: w.work.board.reset()),
        Action(
            "Radiological or neurological",
            "flip-horizontal",
            (),
            lambda w: w.work.viewing.toggle_neurological(),
            tip="Puts the patient's left on the right, or on the left",
        ),
    ),
    "S&tructure": (
        Action("Add a structure…", "plus", ("Ctrl+N",), lambda w: w.do(w.structuring.add), button="structure"),
        Action(
            "Import a segmentation…",
            "import",
            ("Ctrl+I",),
            lambda w: w.do(w.structuring.import_segments, True),
            tip="A label image, an RTSTRUCT or a SEG. Each segment becomes a structure",
        ),
        Action("Next structure", "swap-horizontal", ("S",), lambda w: w.work.activate(w.work.document.active + 1)),
        Action("Name, label and colour…", "pencil", ("F2",), lambda w: w.do(w.structuring.rename), button="structure"),
        _edit("Remove the structure", "delete", (), lambda w: w.do(w.structuring.remove)),
        None,
        Action("Approve the slice, or withdraw that", "check", ("A",), _approve_slice),
        Action(
            "Approve the structure, or withdraw that",
            "check-bold",
            ("Shift+A",),
            _approve,
            button="structure",
            is_on=lambda document: document.structure.is_approved,
        ),
    ),
    "&Start": (
        _edit(
            "Start from a mask…",
            "shape",
            (),
            lambda w: w.do(w.aiding.use_mask, True),
            tip="Another tool's mask becomes this structure's uncertain guide",
        ),
        _edit(
            "Use a probability map…",
            "blur",
            (),
            lambda w: w.do(w.aiding.use_probability, True),
            tip="A network's output becomes evidence",
        ),
        _edit(
            "Use a model…",
            "school",
            (),
            lambda w: w.do(w.aiding.use_model),
            tip="Shape and appearance that were learned from finished cases",
        ),
        _edit(
            "Use exemplar shapes…",
            "shape-plus",
            (),
            lambda w: w.do(w.aiding.use_exemplars),
            tip="Masks or marks files become a shape prior",
        ),
        _edit(
            "Run an energy from a Python file…",
            "language-python",
            (),
            lambda w: w.do(w.aiding.use_energy),
            tip="The file is run, so choose only one that you trust",
        ),
        _edit(
            "Use the marks alone",
            "draw",
            (),
            lambda w: w.do(_remove_start),
            tip="Drops the mask, the map, the model, the exemplars and the energy",
        ),
        None,
        Action(
            "Keep as a finished case…",
            "archive-check",
            (),
            _keep_case,
            "input",
            tip="Writes the image and the median to a folder of cases, to learn from",
        ),
        Action("Learn a model from finished cases…", "school-outline", (), _learn, "nothing"),
    ),
    "Se&ction": (
        Action(
            "New blank section…",
            "chart-areaspline",
            (),
            lambda w: w.open(w.geology.blank_section),
            "nothing",
            tip="For gravity with no seismic",
            button="examples",
        ),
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
        _edit(
            "Explore for separate answers",
            "call-split",
            ("E",),
            lambda w: w.work.document.explore(),
            tip="Looks for other boundaries that suit the marks and the image",
        ),
        _edit("Settings…", "cog", (), _edit_settings),
    ),
    "&Help": (Action("Mouse and keys", "keyboard", ("F1",), lambda w: w.show_help(), "nothing"),),
}
"""None starts a new group, and "recent" is the place of the recent files."""
ACTIONS = tuple(action for actions in MENUS.values() for action in actions if isinstance(action, Action))
