"""One case of a batch. It may be killed at any moment, and goes on from its files."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from curvecast.batch.options import Options
from curvecast.crashes import crash_words
from curvecast.errors import InputError, naming
from curvecast.files.access import check_no_input, replacing, set_aside
from curvecast.files.case_lists.entries import CaseEntry
from curvecast.files.projects import LostImageError, edition_of, fingerprint_of, write_project
from curvecast.files.results import all_results_in, check_exports, write_project_results
from curvecast.files.segments import size_rows
from curvecast.files.staging import clear_drafts, staging
from curvecast.project import Project
from curvecast.structure import check_varied

STATE = "batch.json"


class Outcome(NamedTuple):
    """It holds no path, and may be logged."""

    action: Literal["sampled", "exported", "skipped", "failed"]
    rows: tuple[dict[str, Any], ...] = ()
    """One for each structure."""
    note: str = ""
    """The cause, if it failed."""


class State(BaseModel):
    start: str = ""
    """The fingerprint of the project as the batch made it. It has another once the user has edited it."""
    exported: str = ""
    """The digest of the project that the results are of."""
    formats: set[str] = set()
    files: list[str] = []
    rows: list[dict[str, Any]] = []


def run_case(entry: CaseEntry, options: Options) -> Outcome:
    """Never raises."""
    try:
        return _run(entry, options, options.out / entry.key)
    except LostImageError as error:
        cause = "has other values now" if error.is_on_grid else "is missing, damaged or another one"
        return Outcome("failed", note=f"the project's image {cause}; open the project to locate it")
    except InputError as error:
        return Outcome("failed", note=_without_paths(str(error), entry, options))
    except Exception as error:
        return Outcome("failed", note=crash_words(error))


def _run(entry: CaseEntry, options: Options, folder: Path) -> Outcome:
    clear_drafts(folder)
    state, notes = _read_state(folder), []
    inputs = list(_roles(entry, options).keys() - {entry.project})
    if entry.source and _is_untouched(entry, folder, state):
        fresh = options.applied_to(entry.fresh())
        if not entry.project.exists() or fingerprint_of(fresh) != state.start:
            state, earlier = _restart(fresh, entry.project, folder, inputs)
            notes += [f"earlier results are in {earlier.name}"] if earlier else []
    elif entry.source:
        notes.append("the project was made or edited by hand, so the list's marks and guide are not used")
    edition = edition_of(entry.project) if entry.project.exists() else None
    project = entry.open()
    is_current = edition and edition.digest == state.exported and all((folder / each).exists() for each in state.files)
    if is_current and state.formats >= set(options.formats):
        return Outcome("skipped", tuple(state.rows), "; ".join(notes))

    if not any(each.has_input or each.segment for each in project.structures):
        raise InputError("there is nothing to sample: give the case marks, a guide or a probability map")
    formats = sorted({*options.formats, *state.formats})
    check_exports(project.image, options.formats)
    if unfinished := [each for each in project.structures if not each.is_finished]:
        for each in unfinished:
            check_varied(project.image, each.settings.evidence, each.aids)
        project = options.applied_to(project).sampled(options.threads)
        if edition_of(entry.project) != edition:
            raise InputError("the project was edited while it was being sampled; run the batch again")
        write_project(project, entry.project)
        edition = edition_of(entry.project)
    with staging(folder, inputs, all_results_in(folder)) as stage:
        write_project_results(project, stage.draft, formats)
        files = stage.names
    assert edition
    rows = _rows(project)
    _write_state(
        State(start=state.start, exported=edition.digest, formats=set(formats), files=files, rows=rows), folder
    )
    notes += [f"earlier results are in {stage.earlier.name}"] if stage.earlier else []
    return Outcome("sampled" if unfinished else "exported", tuple(rows), "; ".join(notes))


def _is_untouched(entry: CaseEntry, folder: Path, state: State) -> bool:
    """Whether its project holds nothing that the list does not. One that lies elsewhere is always the user's."""
    if not entry.project.exists():
        return True
    return entry.project.parent == folder and edition_of(entry.project).fingerprint == state.start


def _restart(fresh: Project, path: Path, folder: Path, inputs: list[Path]) -> tuple[State, Path | None]:
    with naming(folder):
        check_no_input(old := all_results_in(folder), inputs)
        for each in (folder, path.parent):
            each.mkdir(parents=True, exist_ok=True)
    # In this order, no kill leaves a project beside the state of another.
    earlier = set_aside([path, *old], folder)
    _write_state(state := State(start=fingerprint_of(fresh)), folder)
    write_project(fresh, path)
    return state, earlier


def _rows(project: Project) -> list[dict[str, Any]]:
    segments, structures = project.segments(), [each for each in project.structures if each.segment]
    return [
        row | {"doubt": round(segment.doubt * (not structure.is_approved), 5), "seed": structure.settings.seed}
        for row, segment, structure in zip(size_rows(project.image, segments), segments, structures, strict=True)
    ]


def _read_state(folder: Path) -> State:
    try:
        return State.model_validate_json((folder / STATE).read_bytes())
    except (OSError, ValueError):
        return State()


def _write_state(state: State, folder: Path) -> None:
    with replacing(folder / STATE) as draft:
        draft.write_text(state.model_dump_json(), encoding="utf-8")


def _roles(entry: CaseEntry, options: Options) -> dict[Path, str]:
    named = [("project", entry.project), ("model", options.model), ("image", entry.source and entry.source.path)]
    named += [pair for start in entry.starts for pair in start.files.items()]
    return {path: f"the {role}" for role, path in named if path}


def _without_paths(message: str, entry: CaseEntry, options: Options) -> str:
    """A path may identify a patient, so each gives way to what the file is for."""
    roles = _roles(entry, options) | {options.out: "the results"}
    for path in sorted(roles, key=lambda path: -len(str(path))):
        message = message.replace(str(path), roles[path])
    return " ".join(message.split())
