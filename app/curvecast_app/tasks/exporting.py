"""Exporting: which formats, where to, and never over an input or an earlier result unasked."""

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

import curvecast
from curvecast.files.access import check_no_input
from curvecast.units import is_seismic
from curvecast_app.asking.dialogs import Dialogs, Watch, dialog_column
from curvecast_app.document import Document
from curvecast_app.running.live import LiveSampler
from curvecast_app.tasks.filing import inputs_of

if TYPE_CHECKING:
    from curvecast import Result

RESULTS = "results"
"""What `curvecast sample` writes, of the active structure alone."""


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, has_run: bool, chosen: set[str]) -> None:
        from curvecast.files.segments import FORMATS

        super().__init__(parent)
        self.setWindowTitle("Export")
        salt = ", horizons, realisations, figure" * is_seismic(document.image, document.aids.gravity)
        own = f"Histogram image, median{salt}, summary and marks of this structure"
        offers = {RESULTS: (own, "" if has_run else "this structure has no result")}
        offers |= {key: (each.title, each.objection(document.image)) for key, each in FORMATS.items()}
        self.boxes = dict[str, QCheckBox]()
        for key, (title, objection) in offers.items():
            self.boxes[key] = QCheckBox(title)
            self.boxes[key].setEnabled(not objection)
            self.boxes[key].setChecked(key in chosen and not objection)
            self.boxes[key].setToolTip(objection and f"Not here: {objection}")
        dialog_column(self, *self.boxes.values(), accept="Choose the folder…")

    def ask(self) -> list[str]:
        keys = [key for key, box in self.boxes.items() if box.isChecked()] if self.exec() else []
        self.deleteLater()
        return keys


class Exporting:
    def __init__(self, dialogs: Dialogs, sampler: LiveSampler) -> None:
        self._dialogs, self._sampler, self._chosen = dialogs, sampler, set[str]()

    def export(self, document: Document, level: float) -> str | None:
        """Returns what to tell the user, or None if they cancelled or were shown an error."""
        from curvecast.files.results import results_in
        from curvecast.files.segments import export_paths

        has_run = document.structure.has_input and not self._sampler.snapshot.error
        keys = ExportDialog(self._dialogs.window, document, has_run, self._chosen or _usual(document)).ask()
        if not keys or not (folder := self._dialogs.folder_for("Export to a folder")):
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


def _write_results(document: Document, result: "Result", folder: Path) -> None:
    """With the histogram image as it is shown, which neighbours and approval may have changed."""
    assert document.segment
    shown = document.segment.on_grid(document.image.values.shape)[result.box]
    curvecast.write_results(replace(result, histogram=shown.reshape(result.histogram.shape)), folder)
    curvecast.write_marks(document.marks, folder / "marks.json")
