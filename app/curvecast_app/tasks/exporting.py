"""Exporting: which formats, where to, and never over an input or an earlier result unasked."""

import os
import time
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import curvecast
from curvecast.errors import naming
from curvecast.files.access import check_no_input
from curvecast.units import is_seismic
from curvecast_app.asking.dialogs import Dialogs, Watch
from curvecast_app.asking.export_dialog import RESULTS, ExportDialog
from curvecast_app.document import Document
from curvecast_app.running.live import LiveSampler
from curvecast_app.tasks.filing import inputs_of

if TYPE_CHECKING:
    from curvecast import Result


class Exporting:
    def __init__(self, dialogs: Dialogs, sampler: LiveSampler) -> None:
        self._dialogs, self._sampler, self._chosen = dialogs, sampler, set[str]()

    def export(self, document: Document, level: float) -> str | None:
        """Returns what to tell the user, or None if they cancelled or were shown an error."""
        from curvecast.files.results import results_in
        from curvecast.files.segments import export_paths

        has_run = document.structure.has_input and not self._sampler.snapshot.error
        chosen, folder = self._chosen or _usual(document), _unused_folder(document, self._dialogs.folder)
        keys, folder = ExportDialog(self._dialogs, document, has_run, chosen, folder).ask()
        if not keys:
            return None
        self._chosen, formats = set(keys), [key for key in keys if key != RESULTS]
        with self._dialogs.warning():
            result = self._dialogs.wait_for(self._final_result, "Sampling…") if has_run else None
            document.take(project := self._dialogs.wait_for(document.project.sampled, "Sampling…"))
            image, segments = project.image, document.segments
            paths = export_paths(image, segments, folder, formats)
            paths += [*results_in(folder), folder / "marks.json"] * (RESULTS in keys)
            check_no_input(paths, inputs_of(document))
            taken = ", ".join(path.name for path in paths if path.exists())
            if taken and not self._dialogs.confirm(f"{folder} already holds {taken}. Replace them?"):
                return None

            def write() -> None:
                with naming(folder):
                    folder.mkdir(parents=True, exist_ok=True)
                for number, key in enumerate(keys):
                    watch.report(number / len(keys))
                    if key != RESULTS:
                        curvecast.export(image, segments, folder, [key], level)
                    elif result:
                        _write_results(document, result, folder)

            self._dialogs.wait_for(write, "Exporting…", watch := Watch())
            return f"Exported {', '.join(each.name for each in segments)} to {folder}"
        return None

    def _final_result(self) -> "Result | None":
        """On a worker, while the window goes on receiving the results."""
        run = self._sampler.snapshot.run
        while not (snapshot := self._sampler.snapshot).is_done and snapshot.run == run:
            time.sleep(0.02)
        return snapshot.result


def _usual(document: Document) -> set[str]:
    if is_seismic(document.image, document.aids.gravity):
        return {RESULTS}
    if document.image.series:
        return {"seg", "rtstruct", "csv"}
    return {RESULTS, "csv"} if len(document.project.structures) == 1 else {"nifti", "csv"}


def _unused_folder(document: Document, near: Path) -> Path:
    """Its name owes nothing to the image's, which may be a patient's."""
    from curvecast.files.case_lists import RESULTS as KEPT_APART

    near = document.home.absolute().parent if document.home else near
    parent = near if KEPT_APART in near.parts else near / KEPT_APART
    return next(folder for number in count(1) if not os.path.lexists(folder := parent / f"export-{number}"))


def _write_results(document: Document, result: "Result", folder: Path) -> None:
    """With the histogram image and the size as they are shown, which neighbours and approval may have changed."""
    curvecast.write_results(result, folder, structure=replace(document.structure, segment=document.segment))
    curvecast.write_marks(document.marks, folder / "marks.json")
