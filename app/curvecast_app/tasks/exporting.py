"""Exporting: which formats, where to, and never over an input or an earlier result unasked."""

import os
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import curvecast
from curvecast import InputError, Structure
from curvecast.crashes import crash_words
from curvecast.editing.approving import run_behind
from curvecast.files.access import check_no_input
from curvecast.files.staging import staging
from curvecast.units import is_seismic
from curvecast_app.asking.dialogs import Dialogs
from curvecast_app.asking.export_dialog import OWN_FILES, ExportDialog
from curvecast_app.asking.jobs import Watch
from curvecast_app.document import Document
from curvecast_app.running.control import RunControl
from curvecast_app.tasks.filing import inputs_of

if TYPE_CHECKING:
    from curvecast import Result

MARKS = "marks.json"


class Exporting:
    def __init__(self, dialogs: Dialogs) -> None:
        self._dialogs, self._jobs, self._chosen = dialogs, dialogs.jobs, set[str]()
        self._reruns: dict[Structure, Future[Result]] = {}
        """Those of approved structures that a cancelled export left running, which the next one takes up."""

    def export(self, run: RunControl, cluster: "Result | None", level: float) -> str | None:
        """With a `cluster`, that stands for the active structure.

        Returns what to tell the user, or None if they cancelled or were shown an error.
        """
        document = run.document
        has_run = document.structure.has_input and not run.snapshot.error
        chosen, folder = self._chosen or _usual(document), _unused_folder(document, self._dialogs.folder)
        keys, folder = ExportDialog(self._dialogs, document, has_run, chosen, folder).ask()
        if not keys:
            return None
        self._chosen = set(keys)
        with self._dialogs.warning():
            self._jobs.wait_until(lambda: run.is_complete, "Sampling…")
            _check_sampled(run, OWN_FILES in keys)
            result = (cluster or self._result(run)) if OWN_FILES in keys else None
            return self._write(document, cluster, result, [key for key in keys if key != OWN_FILES], folder, level)
        return None

    def _result(self, run: RunControl) -> "Result | None":
        """The live run starts from where the last one ended, so it will not do for what must never change."""
        structure = run.document.structure
        if not structure.is_approved:
            return run.snapshot.result
        if structure not in self._reruns:
            self._reruns[structure] = self._jobs.start(partial(run_behind, structure, run.document.image))
        self._jobs.wait_until(self._reruns[structure].done, "Sampling…")
        return self._reruns.pop(structure).result()

    def _write(
        self,
        document: Document,
        cluster: "Result | None",
        result: "Result | None",
        formats: list[str],
        folder: Path,
        level: float,
    ) -> str | None:
        """All the files or none. The `result` gives the active structure's own."""
        from curvecast.files.results import results_in
        from curvecast.files.segments import export_paths

        image, structure, inputs, watch = document.image, document.structure, inputs_of(document), Watch()
        segments = self._jobs.wait_for(document.with_cluster(cluster).segments, "Exporting…")
        paths = export_paths(image, segments, folder, formats)
        paths += [*results_in(folder), folder / MARKS] if result else []
        check_no_input(paths, inputs)
        taken = [path for path in paths if path.exists()]
        names = ", ".join(path.name for path in taken)
        if taken and not self._dialogs.confirm(f"{folder} already holds {names}. Replace them?"):
            return None

        def write() -> None:
            with staging(folder, inputs, taken, overwrite=True) as stage:
                if result:
                    # Neighbours and approval may have changed the histogram image and the size.
                    shown = next(each for each in segments if each.label == structure.label)
                    curvecast.write_results(result, stage.draft, structure=replace(structure, segment=shown))
                    curvecast.write_marks(structure.marks, stage.draft / MARKS)
                for number, key in enumerate(formats, 1):
                    watch.report(number / (len(formats) + 1))
                    curvecast.export(image, segments, stage.draft, [key], level)
                watch.report(1)

        self._jobs.wait_for(write, "Exporting…", watch)
        return f"Exported {', '.join(each.name for each in segments)} to {folder}"


def _check_sampled(run: RunControl, needs_run: bool) -> None:
    """Raises `InputError` for a structure that should have a result and could not be sampled."""
    active = run.document.structure
    needed = {each.name for each in run.document.project.structures if not each.is_finished}
    for name, error in run.snapshot.failures or [(active.name, run.snapshot.error)]:
        if error and (name in needed or (needs_run and name == active.name)):
            raise InputError(f"{name}: {error if isinstance(error, InputError) else crash_words(error)}")


def _usual(document: Document) -> set[str]:
    if is_seismic(document.image, document.aids.gravity):
        return {OWN_FILES}
    if document.image.series:
        return {"seg", "rtstruct", "csv"}
    return {OWN_FILES, "csv"} if len(document.project.structures) == 1 else {"nifti", "csv"}


def _unused_folder(document: Document, near: Path) -> Path:
    """Its name owes nothing to the image's, which may be a patient's."""
    from curvecast.files.case_lists import RESULTS

    near = document.home.absolute().parent if document.home else near
    parent = near if RESULTS in near.parts else near / RESULTS
    return next(folder for number in count(1) if not os.path.lexists(folder := parent / f"export-{number}"))
