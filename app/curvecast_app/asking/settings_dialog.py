"""The sampler's settings, which stay out of sight until they are asked for."""

from typing import get_args

from PySide6.QtWidgets import QWidget

from curvecast.settings import EVIDENCE_OF, Sampler, Settings
from curvecast_app.asking.forms import Entry, Form

DEFAULTS = Settings()
ENTRIES = {
    "sampler": Entry("Sampler", DEFAULTS.sampler, choices=get_args(Sampler)),
    "samples": Entry("Samples", "until settled"),
    "seed": Entry("Seed", str(DEFAULTS.seed)),
    "pieces": Entry("Number of pieces", "free"),
    "length_weight": Entry("Length weight", "the sampler's own"),
    "by_slices": Entry("Measure slice by slice", "no", choices=("no", "yes")),
    "shape_weight": Entry("Exemplars' weight", f"{DEFAULTS.shape_weight:g}"),
    "band_width": Entry("Band's width", "a quarter of the radius"),
    "mean_outside": Entry("Mean outside", "learned"),
    "mean_inside": Entry("Mean inside", "learned"),
    "noise": Entry("Noise", "learned"),
}


def settings_form(settings: Settings, parent: QWidget) -> Form:
    def make(values: dict[str, str]) -> Settings:
        explores = settings.explore and values.get("sampler", DEFAULTS.sampler) == "hamiltonian"
        return Settings.model_validate({"evidence": settings.evidence, "explore": explores, **values})

    entries = {name: each for name, each in ENTRIES.items() if EVIDENCE_OF.get(name) in (None, settings.evidence)}
    return Form(
        parent, "Sampler settings", entries, make, settings.model_dump() | {"by_slices": settings.by_slices * "yes"}
    )
