"""The commands on whole structures: adding, naming, importing and approving them."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pydantic import BaseModel

import curvecast
from curvecast import Project, Structure
from curvecast.editing.approving import with_slice_approved, with_slice_withdrawn, withdrawn
from curvecast.files.projects import fingerprint_of
from curvecast.placing import Plane
from curvecast.segment import COLOURS
from curvecast_app.asking.dialogs import Dialogs
from curvecast_app.asking.forms import Entry, Form
from curvecast_app.document import Document

if TYPE_CHECKING:
    from curvecast import Result

UNSETTLED = "There is nothing to approve until the result has settled"
COLOUR_NAMES = dict(zip(("orange", "sky blue", "green", "yellow", "pink", "red", "blue"), COLOURS, strict=True))
ENTRIES = {
    "name": Entry("Name"),
    "label": Entry("Label value", tip="Its value in an exported label image"),
    "colour": Entry("Colour", tip="A name, or #rrggbb", choices=tuple(COLOUR_NAMES)),
}


class _Look(BaseModel):
    name: str
    label: int
    colour: str


class Structuring:
    """Each method returns what to tell the user, if anything."""

    def __init__(self, dialogs: Dialogs) -> None:
        self._dialogs = dialogs

    def add(self, document: Document) -> None:
        fresh = replace(document.project.fresh_structure(), aids=curvecast.Aids(document.aids.model))
        self._describe(document, "Add a structure", fresh, len(document.project.structures))

    def rename(self, document: Document) -> None:
        self._describe(document, "Name, label and colour", document.structure, document.active)

    def remove(self, document: Document) -> str:
        project, number, name = document.project, document.active, document.structure.name
        left = project.structures[:number] + project.structures[number + 1 :] or (Structure(),)
        document.edit("remove the structure", replace(project, structures=left), max(0, number - 1))
        return f"Removed {name}. Ctrl+Z brings it back"

    def import_segments(self, document: Document) -> str | None:
        """Each becomes a structure, with the segment as its guide."""
        if not (path := self._dialogs.file_to_open("Import a segmentation", "All files (*)")):
            return None
        image = document.image
        with self._dialogs.warning():
            found = self._dialogs.jobs.wait_for(lambda: curvecast.read_segments(path, image))
            names = [f"{each.name} (label {each.label})" for each in found]
            if not (chosen := self._dialogs.tick("Import which structures?", names) if len(found) > 1 else [0]):
                return None
            structures = [each for each in document.project.structures if each.has_input]
            first = len(structures)
            for new in self._dialogs.jobs.wait_for(lambda: [Structure.starting_from(found[n], image) for n in chosen]):
                if new.label in (taken := {each.label for each in structures}):
                    new = replace(new, label=max(taken | {each.label for each in found}) + 1)
                structures.append(replace(new, aids=replace(new.aids, model=document.aids.model)))
            document.edit("import a segmentation", replace(document.project, structures=tuple(structures)), first)
            return f"Starting from {path.name}. Mark the places where it is wrong"
        return None

    def approve(self, document: Document, cluster: "Result | None") -> str | None:
        """Or withdraw that. With a `cluster`, that is what is approved."""
        structure, project, number = document.structure, document.with_cluster(cluster), document.active
        if structure.is_approved:
            document.edit("withdraw approval", project.with_structure(number, withdrawn(structure)))
            return f"{structure.name} can be changed again"
        if not structure.segment or not structure.is_finished:
            return UNSETTLED

        def fix() -> Project:
            # This packs the result, so that the autosave need not.
            fingerprint_of((approved := project.approved(number)).without_results())
            return approved

        if not (approved := self._dialogs.attempt(fix, "Approving…")):
            return None
        document.edit("approve the structure", approved)
        return f"{structure.name} is approved, and will not move"

    def approve_slice(self, document: Document, cluster: "Result | None", axis: int | None, index: int) -> str | None:
        """Or withdraw that, which leaves the slice's outlines as ordinary marks."""
        if axis is None or len(document.image.long_axes) < 3:
            return self.approve(document, cluster)
        if not document.may_edit():
            return None
        project, number, plane = document.with_cluster(cluster), document.active, Plane(axis, index)
        if document.is_approved(plane):
            document.set_marks("withdraw approval", with_slice_withdrawn(project, number, plane))
            return "The slice can be changed again. Its outline is now an ordinary mark"
        if not document.structure.segment or not document.structure.is_finished:
            return UNSETTLED
        if not (marks := self._dialogs.attempt(partial(with_slice_approved, project, number, plane), "Approving…")):
            return None
        document.set_marks("approve the slice", marks)
        return "The slice is approved, and will not move"

    def _describe(self, document: Document, title: str, structure: Structure, number: int) -> None:
        def make(values: dict[str, str]) -> bool:
            look = _Look.model_validate(values)
            colour = COLOUR_NAMES.get(look.colour.lower(), look.colour)
            # Its result may have come in since the dialog opened.
            now = document.project.structures[number] if number == document.active else structure
            changed = replace(now, name=look.name, label=look.label, colour=colour)
            document.edit(title.lower(), document.project.with_structure(number, changed), number)
            return True

        colour = next((name for name, each in COLOUR_NAMES.items() if each == structure.colour), structure.colour)
        Form(self._dialogs.window, title, ENTRIES, make, vars(structure) | {"colour": colour}).ask()
