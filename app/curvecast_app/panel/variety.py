"""The part of the panel that shows how the samples vary: their clusters, and their principal modes."""

from PySide6.QtCore import QSignalBlocker, Qt, Slot
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QListWidget, QPushButton, QSlider, QVBoxLayout, QWidget

from curvecast.summaries.wording import size_words
from curvecast_app.running.control import RunControl
from curvecast_app.theme import label
from curvecast_app.views.viewing import Viewing

NOTCHES = 10
"""Of the slider, in a standard deviation."""


class Variety(QWidget):
    def __init__(self, viewing: Viewing, run: RunControl) -> None:
        super().__init__()
        self._viewing, self._run = viewing, run
        self.heading = label("heading", "Separate answers")
        self.clusters, self.go_on = QListWidget(), QPushButton("Go on with this one")
        self.modes, self.amount = QComboBox(), QSlider(Qt.Orientation.Horizontal)
        self.modes.setToolTip("The principal ways in which the samples differ, with their shares of the variance")
        self.amount.setRange(-3 * NOTCHES, 3 * NOTCHES)
        self.amount.setValue(NOTCHES)
        self.amount.setToolTip("From 3 standard deviations below the mean shape to 3 above")
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (self.heading, self.clusters, self.go_on):
            column.addWidget(widget)
        row.addWidget(self.modes, 1)
        row.addWidget(self.amount, 1)
        column.addLayout(row)
        self.clusters.currentRowChanged.connect(self._show_cluster)
        self.go_on.clicked.connect(self._go_on)
        self.modes.currentIndexChanged.connect(self._show_mode)
        self.amount.valueChanged.connect(self._show_mode)
        self.amount.hide()
        run.updated.connect(self._list)
        self._listed: tuple[object, object] | None = None
        self._list()

    @Slot()
    def _list(self) -> None:
        snapshot = self._run.snapshot
        self.go_on.setEnabled(bool(self._run.cluster))
        if not self._run.cluster and self.clusters.currentRow() > 0:
            with QSignalBlocker(self.clusters):
                self.clusters.setCurrentRow(0)
        if self._listed and self._listed[0] is snapshot.clusters and self._listed[1] is snapshot.modes:
            return
        self._listed = snapshot.clusters, snapshot.modes
        self.clusters.blockSignals(True)
        self.clusters.clear()
        self.clusters.addItem("All samples")
        for number, (weight, result, is_suggested) in enumerate(snapshot.clusters, 1):
            self.clusters.addItem(f"{number}  {weight:.0%} · {size_words(result)[0]}{' · suggested' * is_suggested}")
        self.clusters.setCurrentRow(0)
        self.clusters.blockSignals(False)
        self.clusters.setFixedHeight(min(self.clusters.count(), 5) * (self.clusters.sizeHintForRow(0) + 1) + 4)
        for widget in (self.heading, self.clusters, self.go_on):
            widget.setVisible(len(snapshot.clusters) > 1)
        self.modes.clear()
        self.modes.addItem("Principal modes: off")
        self.modes.addItems(
            [f"Mode {n} ({share:.0%})" for n, share in enumerate(snapshot.modes.shares if snapshot.modes else (), 1)]
        )
        self.modes.setEnabled(self.modes.count() > 1)

    @Slot(int)
    def _show_cluster(self, row: int) -> None:
        self._run.show_cluster(row - 1 if row > 0 else None)

    @Slot()
    def _show_mode(self) -> None:
        modes, number = self._run.snapshot.modes, self.modes.currentIndex() - 1
        self.amount.setVisible(number >= 0)
        self._viewing.show_mode(
            modes.level_set(number, self.amount.value() / NOTCHES) if modes and number >= 0 else None
        )

    @Slot()
    def _go_on(self) -> None:
        if cluster := self._run.cluster:
            self._run.document.go_on_from(cluster.median())
