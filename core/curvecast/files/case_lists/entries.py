"""One case of a study: the files that it starts from, and the project that it becomes."""

from dataclasses import dataclass, replace
from pathlib import Path

from curvecast.errors import InputError, MarkError, naming
from curvecast.files.aids import read_chosen, read_probability
from curvecast.files.marks import read_marks
from curvecast.files.models import read_model
from curvecast.files.projects import peek_project, read_project
from curvecast.files.sources import Source
from curvecast.image import Image
from curvecast.placing import place
from curvecast.project import Progress, Project
from curvecast.segment import free_label
from curvecast.structure import Structure


@dataclass(frozen=True)
class Start:
    """What one row says about a case's structures: one for each of the guide's `labels`, or one without a guide."""

    marks: Path | None = None
    guide: Path | None = None
    probability: Path | None = None
    model: Path | None = None
    labels: tuple[int, ...] = ()
    structure: str = ""

    @property
    def files(self) -> dict[str, Path]:
        return {role: path for role, path in vars(self).items() if isinstance(path, Path)}

    def structures(self, image: Image, taken: set[int]) -> list[Structure]:
        if self.guide:
            found = [Structure.starting_from(each, image) for each in read_chosen(self.guide, image, self.labels)]
            found = found if self.labels else _renumbered(found, taken)
        else:
            found = [Structure.numbered(label) for label in self.labels or [free_label(taken)]]
        if len(found) > 1 and (self.marks or self.probability or self.structure):
            raise InputError(
                f"marks, a probability map and a name are of one structure, and the row has {len(found)}; "
                "give each label a row of its own"
            )
        marks = tuple(read_marks(self.marks)) if self.marks else ()
        try:
            place(image, marks)
        except MarkError as error:
            raise InputError(f"{self.marks}: {error}") from None
        model = read_model(self.model) if self.model else None
        probability = read_probability(self.probability, image) if self.probability else None
        return [
            replace(
                each,
                name=self.structure or each.name,
                marks=marks,
                aids=replace(each.aids, model=model, probability=probability),
            )
            for each in found
        ]


def _renumbered(structures: list[Structure], taken: set[int]) -> list[Structure]:
    """Masks in files of their own all have the label 1."""
    used, found = taken | {each.label for each in structures}, []
    for each in structures:
        if each.label in taken:
            used.add(label := free_label(used))
            name = f"Label {label}" if each.name == f"Label {each.label}" else each.name
            each = replace(Structure.numbered(label), name=name, aids=each.aids)
        found.append(each)
    return found


@dataclass(frozen=True)
class CaseEntry:
    name: str
    """For the screen. It may identify a patient."""
    key: str
    """For file names and logs. It owes nothing to the name of an image or a folder."""
    project: Path
    """Where its project is, or will be."""
    source: Source | None = None
    starts: tuple[Start, ...] = ()
    line: int | None = None
    """Its first in the list's file."""
    is_named: bool = False
    """Whether the list gave the name. If not, the name is a path."""

    def open(self) -> Project:
        """Its project if that exists, or else a fresh one. Raises `InputError`."""
        with naming(self.project):
            is_saved = self.project.exists()
        if not is_saved:
            return self.fresh()
        # The list may have moved with its images, and left the projects behind.
        return read_project(self.project, self.source.path if self.source and self.source.path.exists() else None)

    def fresh(self) -> Project:
        """From its rows alone. Raises `InputError`."""
        if not self.source:
            raise InputError("the case has no project, and the list names no image to start one from")
        image, structures = self.source.read(), list[Structure]()
        for start in self.starts or (Start(),):
            structures += start.structures(image, {each.label for each in structures})
        return Project(image, tuple(structures), self.source)

    def peek(self) -> tuple[Progress, float | None]:
        """The `progress` and `doubt` of its project, quickly. One that cannot be read counts as new."""
        try:
            return peek_project(self.project)
        except ValueError:
            return "new", None
