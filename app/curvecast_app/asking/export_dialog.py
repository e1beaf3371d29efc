"""Which formats to export, and where to."""

import os
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit

from curvecast.units import is_seismic
from curvecast_app.asking.dialogs import Dialogs, dialog_column
from curvecast_app.document import Document
from curvecast_app.theme import icon, label

OWN_FILES = "results"
"""What `curvecast sample` writes, of the active structure alone."""


class ExportDialog(QDialog):
    def __init__(self, dialogs: Dialogs, document: Document, has_run: bool, chosen: set[str], folder: Path) -> None:
        from curvecast.files.segments import FORMATS

        super().__init__(dialogs.window)
        self.setWindowTitle("Export")
        salt = ", horizons, realisations, figure" * is_seismic(document.image, document.aids.gravity)
        own = f"Histogram image, median{salt}, summary and marks of this structure"
        offers = {OWN_FILES: (own, "" if has_run else "this structure has no result")}
        offers |= {key: (each.title, each.objection(document.image)) for key, each in FORMATS.items()}
        self._dialogs, self._offered, self.boxes = dialogs, folder, dict[str, QCheckBox]()
        for key, (title, objection) in offers.items():
            self.boxes[key] = QCheckBox(title)
            self.boxes[key].setEnabled(not objection)
            self.boxes[key].setChecked(key in chosen and not objection)
            self.boxes[key].setToolTip(objection and f"Not here: {objection}")
        self.folder = QLineEdit(str(folder), placeholderText=str(folder))
        self.folder.addAction(icon("folder-open"), QLineEdit.ActionPosition.TrailingPosition).triggered.connect(
            self._browse
        )
        heading = label("heading", "To this folder, which is made if need be")
        dialog_column(self, *self.boxes.values(), heading, self.folder, accept="Export")
        self.folder.setFocus()
        self.folder.selectAll()

    def ask(self) -> tuple[list[str], Path]:
        """No formats, if the user cancelled. A bare name is a folder beside the one that was offered."""
        keys = [key for key, box in self.boxes.items() if box.isChecked()] if self.exec() else []
        typed = os.path.expanduser(self.folder.text().strip())  # noqa: PTH111 (it never raises)
        self.deleteLater()
        return keys, self._offered.parent / typed if typed else self._offered

    @Slot()
    def _browse(self) -> None:
        if folder := self._dialogs.folder_for("Export to a folder"):
            self.folder.setText(str(folder))
