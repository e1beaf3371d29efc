"""A SEG-Y file's text header, beside what is made of its other headers and the fields that override them."""

from pathlib import Path

from PySide6.QtCore import QTimer, Slot
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QWidget

from curvecast import Image, InputError, Source
from curvecast.files.segy import describe_segy
from curvecast.files.segy.layout import SegyLayout
from curvecast_app.asking.dialogs import Dialogs
from curvecast_app.asking.forms import Form, entries_of
from curvecast_app.asking.jobs import CancelledError
from curvecast_app.wording import sentence


class SegyDialog(Form):
    """It makes the source with the overrides, and its image."""

    def __init__(self, dialogs: Dialogs, source: Source) -> None:
        def read(values: dict[str, str]) -> tuple[Source, Image]:
            changed = source.model_copy(update={"options": values})
            return changed, dialogs.jobs.wait_for(changed.read)

        super().__init__(dialogs.window, "SEG-Y headers", entries_of(SegyLayout), read, source.options, " ")
        self._dialogs, self._path = dialogs, Path(source.path)
        self.text = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setMinimumWidth(self.text.fontMetrics().horizontalAdvance("C" * 85))
        fields = QWidget(minimumWidth=400)
        fields.setLayout(self.column)
        self.column.insertStretch(2)
        row = QHBoxLayout(self)
        row.addWidget(self.text, 1)
        row.addWidget(fields)
        self.setMinimumSize(row.minimumSize().width(), 620)
        self._pause = QTimer(self, singleShot=True, interval=400)
        self._pause.timeout.connect(self.preview)
        self.typed.connect(self._pause.start)
        self.finished.connect(self._pause.stop)
        self.preview()

    def accept(self) -> None:
        self._pause.stop()
        super().accept()

    @Slot()
    def preview(self) -> None:
        values = self.values
        try:
            found = self._dialogs.jobs.wait_for(lambda: describe_segy(self._path, **values))
        except CancelledError:
            return
        except InputError as error:
            self.problem.setText(sentence(str(error).removeprefix(f"{self._path}: ")))
            return
        if not self.text.toPlainText():
            self.text.setPlainText(found.text)
        self.heading.setText("\n".join(f"{name}: {fact}" for name, fact in found.facts.items()))
        self.problem.setText(sentence(found.problem) if found.problem else "")
        for name, value in found.layout.model_dump().items():
            unset = "as above" if name == "trace_spacing" else "not stated"
            self._editor(self.fields[name]).setPlaceholderText(unset if value is None else str(value))
