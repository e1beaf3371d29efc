"""A study's cases beside the views: how far each has come, and how much doubt is left in it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal, Slot
from PySide6.QtWidgets import (
    QCheckBox,
    QDockWidget,
    QHeaderView,
    QLabel,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from curvecast import Project

if TYPE_CHECKING:
    from curvecast.files.case_lists import CaseEntry

NUMBER = Qt.ItemDataRole.UserRole


class _Page(QWidget):
    def sizeHint(self) -> QSize:
        """Narrow, since the image needs the room."""
        return QSize(self.fontMetrics().horizontalAdvance("A case's name approved Doubt"), 0)


class Cases(QDockWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__("Cases")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.entries: list[CaseEntry] = []
        self.current: CaseEntry | None = None
        self._states: list[tuple[str, float | None]] = []
        self.table, self.ranked, self.count = (
            QTreeWidget(),
            QCheckBox("Most doubt first"),
            QLabel(),
        )
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(["Case", "Status", "Doubt"])
        self.table.headerItem().setToolTip(2, "The share of the structure that its median is expected to get wrong")
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.header().setStretchLastSection(False)
        for number, mode in enumerate((QHeaderView.ResizeMode.Stretch, *[QHeaderView.ResizeMode.ResizeToContents] * 2)):
            self.table.header().setSectionResizeMode(number, mode)
        self.setWidget(page := _Page())
        column = QVBoxLayout(page)
        column.setContentsMargins(4, 0, 4, 4)
        for widget in (self.table, self.ranked, self.count):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            column.addWidget(widget)
        self.ranked.toggled.connect(self._rank)
        self.table.itemClicked.connect(self._choose)

    def show_list(self, entries: "list[CaseEntry]", states: list[tuple[str, float | None]]) -> None:
        self.entries, self._states, self.current = entries, states, None
        self._rank()

    def first_to_do(self) -> "CaseEntry":
        return self.entries[next((n for n in self._order if self._states[n][0] != "approved"), self._order[0])]

    def neighbour(self, step: int) -> "CaseEntry | None":
        """In the order that is shown."""
        if not self.current:
            return self.first_to_do() if self.entries else None
        row = self._order.index(self.entries.index(self.current)) + step
        return self.entries[self._order[row]] if 0 <= row < len(self._order) else None

    def follow(self, entry: "CaseEntry | None", project: Project | None = None) -> None:
        """The order stays as it is, so that the next case does not change under the user's hands."""
        self.current = entry
        self.setVisible(bool(entry))
        if entry and project:
            self._states[self.entries.index(entry)] = project.progress, project.doubt
        self._fill()

    @Slot()
    def _rank(self) -> None:
        doubts = [-(doubt or 0) * self.ranked.isChecked() for _, doubt in self._states]
        self._order = sorted(range(len(doubts)), key=doubts.__getitem__)
        self._fill()

    def _fill(self) -> None:
        scrolled = self.table.verticalScrollBar().value()
        self.table.clear()
        for number in self._order if self.entries else ():
            (progress, doubt), entry = self._states[number], self.entries[number]
            item = QTreeWidgetItem(self.table, [entry.name, progress, f"{doubt:.1%}" if doubt else ""])
            item.setData(0, NUMBER, number)
        self.table.verticalScrollBar().setValue(scrolled)
        if self.current and (item := self.table.topLevelItem(self._order.index(self.entries.index(self.current)))):  # type: ignore[assignment]
            self.table.setCurrentItem(item)
        approved = sum(progress == "approved" for progress, _ in self._states)
        self.count.setText(f"{approved} of {len(self._states)} approved. Next: PgDown")

    @Slot(QTreeWidgetItem)
    def _choose(self, item: QTreeWidgetItem) -> None:
        self.chosen.emit(self.entries[item.data(0, NUMBER)])
