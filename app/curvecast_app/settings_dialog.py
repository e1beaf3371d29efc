"""The sampler's settings, which stay out of sight until they are asked for."""

from typing import get_args

from pydantic import ValidationError
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLabel, QLineEdit, QWidget

from curvecast.errors import explain
from curvecast.settings import EVIDENCE_OF, Sampler, Settings
from curvecast_app.wording import sentence
from curvecast_resources import palette

NUMBERS = {
    "pieces": ("Number of pieces", "free"),
    "length_weight": ("Length weight", "the sampler's own"),
    "shape_weight": ("Exemplars' weight", "60"),
    "band_width": ("Band's width", "a quarter of the radius"),
    "mean_outside": ("Mean outside", "learned"),
    "mean_inside": ("Mean inside", "learned"),
    "noise": ("Noise", "learned"),
}
"""For each setting: its label, and what an empty field means."""


class SettingsDialog(QDialog):
    def __init__(self, settings: Settings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sampler settings")
        self.settings = settings
        self.sampler, self.by_slices = QComboBox(), QCheckBox("Measure the surface slice by slice")
        self.sampler.addItems(get_args(Sampler))
        self.sampler.setCurrentText(settings.sampler)
        self.by_slices.setChecked(settings.by_slices)
        form = QFormLayout(self)
        form.addRow("Sampler", self.sampler)
        self.fields = {}
        for name, (label, empty) in NUMBERS.items():
            if EVIDENCE_OF.get(name, settings.evidence) == settings.evidence:
                value = getattr(settings, name)
                self.fields[name] = QLineEdit("" if value is None else f"{value:.10g}", placeholderText=empty)
                form.addRow(label, self.fields[name])
        self.problem = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.problem.setStyleSheet(f"color: {palette.FAULT}")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for widget in (self.by_slices, self.problem, buttons):
            form.addRow(widget)

    def accept(self) -> None:
        sampler = self.sampler.currentText()
        chosen = {name: field.text().strip() for name, field in self.fields.items() if field.text().strip()}
        kept = self.settings.model_dump(include={"evidence", "seed", *(["explore"] * (sampler == "hamiltonian"))})
        try:
            self.settings = Settings.model_validate(
                kept | chosen | {"sampler": sampler, "by_slices": self.by_slices.isChecked()}
            )
        except ValidationError as error:
            self.problem.setText(sentence(explain(error).replace("_", " ")))
        else:
            super().accept()
