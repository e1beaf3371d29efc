"""A dialog of labelled fields. What is wrong with them is shown in it, and nothing that was typed is lost."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError
from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from curvecast.errors import InputError, UnclearError, explain
from curvecast_app.asking.dialogs import dialog_column
from curvecast_app.asking.jobs import CancelledError
from curvecast_app.theme import icon, label
from curvecast_app.wording import sentence


@dataclass(frozen=True)
class Entry:
    """`empty` is what leaving it blank means. Entries that are `hidden` wait behind a tick box."""

    title: str
    empty: str = ""
    tip: str = ""
    choices: tuple[str, ...] = ()
    is_file: bool = False
    hidden: bool = False


def entries_of(model: type[BaseModel], hidden: bool = False) -> dict[str, Entry]:
    """For a model of options that all default to what the file says."""
    entries = {}
    for name, field in model.model_fields.items():
        kinds = _kinds(field.annotation)
        choices = tuple(choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind))
        empty = "from the file" if field.default is None else str(field.default)
        entries[name] = Entry(field.title or name, empty, field.description or "", choices, Path in kinds, hidden)
    return entries


def _kinds(annotation: Any) -> list[Any]:
    return [annotation, *(kind for part in get_args(annotation) for kind in _kinds(part))]


class Form(QDialog):
    """`make` turns the fields that are not blank into `made`, or raises `InputError`."""

    typed = Signal()

    def __init__(
        self,
        parent: QWidget,
        title: str,
        entries: Mapping[str, Entry],
        make: Callable[[dict[str, str]], Any],
        values: Mapping[str, object] | None = None,
        heading: str = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(460)
        self._make, self.made, self.fields = make, None, dict[str, QComboBox | QLineEdit]()
        self._entries, self.heading, self.problem = entries, label("status", heading), label("fault")
        self._rows, self._more = QFormLayout(), QCheckBox("Say what the file's columns and units are")
        self._hidden = [name for name, entry in entries.items() if entry.hidden]
        for name, entry in entries.items():
            if self._hidden[:1] == [name]:
                self._rows.addRow(self._more)
            value = (values or {}).get(name)
            text = "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)
            self.fields[name] = self._field(entry, text)
            self._rows.addRow(entry.title, self.fields[name])
        self.column = dialog_column(self, self.heading, self.problem)
        self.column.insertLayout(1, self._rows)
        self.heading.setVisible(bool(heading))
        self._more.toggled.connect(self._show_hidden)
        self._show_hidden(False)
        self._select(min(entries, key=lambda name: not entries[name].empty.startswith("needed")))

    @property
    def values(self) -> dict[str, str]:
        texts = {name: self._editor(field).text().strip() for name, field in self.fields.items()}
        return {name: text for name, text in texts.items() if text}

    def _select(self, name: str) -> None:
        self.fields[name].setFocus()
        self._editor(self.fields[name]).selectAll()

    def ask(self) -> Any:
        """What was made, or None if the user cancelled."""
        self.exec()
        self.deleteLater()
        return self.made

    def accept(self) -> None:
        try:
            self.made = self._make(self.values)
        except CancelledError:
            pass
        except ValidationError as error:
            name, _, cause = explain(error).partition(": ")
            if name in self.fields:
                self._select(name)
            words = f"{self._entries[name].title}: {cause}" if name in self.fields else explain(error)
            self.problem.setText(sentence(words.replace("_", " ")))
        except InputError as error:
            self.problem.setText(sentence(str(error)))
            if isinstance(error, UnclearError) and error.option in self.fields:
                self._offer(error.option, error.choices)
        else:
            super().accept()
        self.adjustSize()

    def _offer(self, name: str, choices: tuple[str, ...]) -> None:
        """Put a reader's question: its field comes out of hiding, with the answers to choose from."""
        old, self.fields[name] = self.fields[name], self._field(Entry("", "choose one", choices=choices), "")
        self._rows.replaceWidget(old, self.fields[name])
        old.deleteLater()
        self._hidden = [each for each in self._hidden if each != name]
        self._rows.setRowVisible(self.fields[name], True)
        self._select(name)

    def _show_hidden(self, is_shown: bool) -> None:
        for name in self._hidden:
            self._rows.setRowVisible(self.fields[name], is_shown)
        self.adjustSize()

    def _field(self, entry: Entry, text: str) -> QComboBox | QLineEdit:
        field = QComboBox(editable=True) if entry.choices else QLineEdit()
        if isinstance(field, QComboBox):
            field.addItems(entry.choices)
            field.setCurrentIndex(field.findText(text))
        field.setToolTip(entry.tip)
        editor = self._editor(field)
        editor.setPlaceholderText(entry.empty)
        editor.setText(text)
        editor.textChanged.connect(self.typed)
        if entry.is_file:
            browse = editor.addAction(icon("folder-open"), QLineEdit.ActionPosition.TrailingPosition)
            browse.triggered.connect(
                lambda: editor.setText(QFileDialog.getOpenFileName(self, entry.title)[0] or editor.text())
            )
        return field

    @staticmethod
    def _editor(field: QComboBox | QLineEdit) -> QLineEdit:
        editor = field.lineEdit() if isinstance(field, QComboBox) else field
        assert editor is not None
        return editor
