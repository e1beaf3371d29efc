"""Choosing one of a DICOM folder's series by its picture."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem

import curvecast
from curvecast_app.asking.dialogs import Dialogs, dialog_column

SIDE = 96


class SeriesDialog(QDialog):
    def __init__(self, dialogs: Dialogs, folder: Path) -> None:
        """Raises `InputError`."""
        super().__init__(dialogs.window)
        self.setWindowTitle("Choose a series")
        self.resize(680, 560)
        found = dialogs.jobs.wait_for(lambda: [(each, each.thumbnail) for each in curvecast.list_series(folder)])
        self._keys, self.list = [each.key for each, _ in found], QListWidget()
        self.list.setIconSize(QSize(SIDE, SIDE))
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        for choice, picture in found:
            item = QListWidgetItem(_icon(picture), str(choice), self.list)
            if choice.problem:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        self.list.setCurrentRow(0)
        self.list.itemDoubleClicked.connect(self.accept)
        dialog_column(self, self.list, accept="Open")

    def ask(self) -> str | None:
        key = self._keys[self.list.currentRow()] if self.exec() and self.list.currentRow() >= 0 else None
        self.deleteLater()
        return key


def _icon(picture: np.ndarray | None) -> QIcon:
    greys = np.zeros((SIDE, SIDE), np.uint8) if picture is None else np.ascontiguousarray(picture)
    image = QImage(greys.data, greys.shape[1], greys.shape[0], greys.shape[1], QImage.Format.Format_Grayscale8)
    fitted = image.scaled(SIDE, SIDE, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
    pixmap = QPixmap.fromImage(fitted.copy((fitted.width() - SIDE) // 2, (fitted.height() - SIDE) // 2, SIDE, SIDE))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
