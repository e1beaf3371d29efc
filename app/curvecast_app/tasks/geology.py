"""The geologist's commands: sections, horizons, wells and gravity."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, FiniteFloat, TypeAdapter

import curvecast
from curvecast import Aids, Gravity, Image, InputError, Mark, Project, Source, Stations, Structure
from curvecast.editing.carrying import on_same_voxels
from curvecast.files.tables.options import GravityOptions, HorizonOptions, WellOptions
from curvecast.sections import LINE_NAMES, marks_on_section
from curvecast.slicing import Slicing
from curvecast.summaries.wording import station_words
from curvecast.units import units_of
from curvecast_app.asking.dialogs import Dialogs
from curvecast_app.asking.forms import Entry, Form, entries_of
from curvecast_app.document import Document
from curvecast_app.tasks.opening import Opening

ANY_FILE = "All files (*)"
VELOCITY = Entry("Average velocity (m/s)", "needed", "It turns two-way time into depth")
PHYSICS = {
    "contrast": Entry(
        "Density contrast (kg/m³)", "needed; negative for light salt", "The body less the rock, at depth 0"
    ),
    "contrast_error": Entry("Its uncertainty (kg/m³)", "exact", "One standard deviation"),
    "contrast_decay": Entry("It fades with depth (per km)", "constant", "deep + (contrast − deep) exp(−rate × depth)"),
    "deep_contrast": Entry("It fades to (kg/m³)", "0"),
    "velocity": VELOCITY,
    "strike": Entry("Strike length (m)", "infinite", "The body's whole length across the section"),
    "regional": Entry("Regional field", "trend", "What may come from elsewhere", ("trend", "offset", "none")),
    "kernel": Entry("Kernel", "vertical", "'vector' is the paper's thin slice", ("vertical", "vector")),
}
EXTENTS = {
    "start": Entry("From (m)", "0"),
    "end": Entry("To (m)", "needed"),
    "top": Entry("Top (m)", "0", "Negative above the datum"),
    "depth": Entry("Depth (m)", "needed"),
}


class _Extents(BaseModel):
    start: float = 0
    end: float
    top: float = 0
    depth: float


class Geology:
    """Each method returns a new document or what to tell the user, or None if they cancelled or were shown an error."""

    def __init__(self, dialogs: Dialogs) -> None:
        self._dialogs = dialogs

    def blank_section(self) -> Document | None:
        def make(values: dict[str, str]) -> Image:
            return curvecast.blank_section(**_Extents.model_validate(values).model_dump())

        heading = "For gravity with no seismic. Only what lies within it attracts, so make it wider than the body."
        image = Form(self._dialogs.window, "A blank section", EXTENTS, make, heading=heading).ask()
        return Document.of(image, "Blank section") if image else None

    def section_from(self, document: Document, slicing: Slicing, index: int) -> Document | None:
        """One line of a cube, with the marks that lie on it."""
        cube, source = document.image, document.project.source
        with self._dialogs.warning():
            if not cube.survey or not slicing.across:
                raise InputError("A section is an inline or a crossline of a seismic cube: make one the large view")
            name, lines = LINE_NAMES[which := slicing.across - 1], cube.survey.lines
            line = {name: index + 1 if lines is None else int(lines.take(index, which)[0, which])}
            section = self._dialogs.jobs.wait_for(lambda: curvecast.section_of(cube, **line))
            structures = [
                _with(each, marks_on_section(cube, section, each.marks)) for each in document.project.structures
            ]
            project = Project(section, tuple(structures), source.model_copy(update=line) if source else None)
            return Document(project, f"{document.name}, {name} {line[name]}")
        return None

    def reread(self, document: Document) -> Document | None:
        """With other headers, or another meaning of the vertical axis. Marks and masks keep their samples."""
        from curvecast.files.images import is_segy

        old, source = document.image, document.project.source
        with self._dialogs.warning():
            if not source or any(each.is_approved for each in document.project.structures):
                raise InputError("Only an image from a file, with no approved structure, can be read again")
            if not (found := Opening(self._dialogs).read(source) if is_segy(source.path) else self._domain(source)):
                return None
            source, image = found
            structures = tuple(on_same_voxels(each, old, image) for each in document.project.structures)
            reread = Document(Project(image, structures, source), document.name, document.path)
            reread.saved = None if document.is_unsaved or document.path else reread.project
            return reread
        return None

    def import_horizon(self, document: Document) -> str | None:
        return self._import(document, "a horizon", curvecast.read_horizon, entries_of(HorizonOptions, hidden=True))

    def import_wells(self, document: Document) -> str | None:
        entries = entries_of(WellOptions, hidden=True)
        del entries["velocity"]
        return self._import(
            document, "wells", curvecast.read_wells, ({"velocity": VELOCITY} if _is_time(document) else {}) | entries
        )

    def load_gravity(self, document: Document) -> str | None:
        if path := self._dialogs.file_to_open("Load a gravity table", ANY_FILE):
            options = entries_of(GravityOptions, hidden=True)
            return self._ask_physics(
                document, options, lambda given: curvecast.read_gravity(path, document.image, **given)
            )
        return None

    def edit_gravity(self, document: Document) -> str | None:
        gravity = document.aids.gravity
        assert gravity
        return self._ask_physics(document, {}, lambda _: gravity.stations)

    def _ask_physics(
        self, document: Document, options: dict[str, Entry], read: Callable[[dict[str, str]], Stations]
    ) -> str | None:
        def make(values: dict[str, Any]) -> Gravity:
            physics = {name: values.pop(name) for name in PHYSICS if name in values}
            stations = self._dialogs.jobs.wait_for(lambda: read(values))
            if "contrast" not in physics:
                raise InputError("give the density contrast")
            gravity = Gravity(stations, **physics)
            gravity.metres_per_unit(document.image)
            return gravity

        entries = {name: entry for name, entry in PHYSICS.items() if name != "velocity" or _is_time(document)}
        before, heading = (
            document.aids.gravity,
            "The image's lengths are taken as metres." * (not document.image.survey),
        )
        values = before.model_dump(exclude_defaults=True) if before else None
        if not (gravity := Form(self._dialogs.window, "Gravity", entries | options, make, values, heading).ask()):
            return None
        document.set_aids("change the gravity" if before else "load gravity", replace(document.aids, gravity=gravity))
        return f"Using {station_words(gravity.stations)}"

    def _import(
        self, document: Document, what: str, read: Callable[..., list[Mark]], options: dict[str, Entry]
    ) -> str | None:
        if not (path := self._dialogs.file_to_open(f"Import {what}", ANY_FILE)):
            return None

        def make(values: dict[str, str]) -> list[Mark]:
            tolerance = TypeAdapter(FiniteFloat).validate_python(values.pop("tolerance", 0)) or None
            marks = self._dialogs.jobs.wait_for(lambda: read(path, document.image, tolerance, **values))
            document.set_marks(f"import {what}", [*document.marks, *marks])
            return marks

        unit, gravity = units_of(document.image, document.aids.gravity).z, document.aids.gravity
        entries = {"tolerance": Entry(f"Tolerance ({unit})".removesuffix(" ()"), "exact", "One standard deviation")}
        values = {"velocity": gravity.velocity if gravity else None}
        marks = Form(self._dialogs.window, f"Import {what}", entries | options, make, values).ask()
        return f"Added {len(marks)} mark{'s' * (len(marks) != 1)} from {path.name}" if marks else None

    def _domain(self, source: Source) -> tuple[Source, Image] | None:
        question = "What does the vertical axis measure? Its spacing is taken as metres or as two-way milliseconds."
        if not (domain := self._dialogs.choose(question, ["Depth", "Time"])):
            return None
        source = source.with_options(domain=domain.lower())
        return source, self._dialogs.jobs.wait_for(source.read)


def _is_time(document: Document) -> bool:
    return units_of(document.image).z == "ms"


def _with(structure: Structure, marks: list[Mark]) -> Structure:
    return replace(structure, marks=tuple(marks), aids=Aids(), segment=None, is_approved=False)
