"""The window's ways to a better start: a learned model, another tool's work, exemplars and the user's own energy."""

import html
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QInputDialog

import curvecast
from curvecast.aids import Aids
from curvecast.masks import is_label_image
from curvecast.segment import Segment
from curvecast_app.asking.dialogs import Dialogs, image_filter
from curvecast_app.asking.jobs import Watch
from curvecast_app.document import Document

MODEL_FILTER = "Models (*.model);;All files (*)"
ALL_LABELS = "All labels"


class Aiding:
    """Each method returns what to tell the user, or None if they cancelled or were shown an error."""

    def __init__(self, dialogs: Dialogs) -> None:
        self._window, self._dialogs = dialogs.window, dialogs

    def use_model(self, document: Document) -> str | None:
        path = self._dialogs.file_to_open("Use a model", MODEL_FILTER)
        if not path or not (model := self._dialogs.attempt(lambda: curvecast.read_model(path))):
            return None
        document.set_aids("use a model", replace(document.aids, model=model))
        return f"Using the model {path.name}, here and on the images that you open next"

    def use_mask(self, document: Document) -> str | None:
        from curvecast.files.aids import read_guide

        path = self._dialogs.file_to_open("Start from a mask", image_filter())
        if not path or (values := self._dialogs.attempt(lambda: _labels_in(path))) is None:
            return None
        choice = ALL_LABELS
        if len(values) > 1:
            choices = [ALL_LABELS, *values]
            choice, is_chosen = QInputDialog.getItem(self._window, "curvecast", "Start from label", choices, 0, False)
            if not is_chosen:
                return None

        labels = [] if choice == ALL_LABELS else [int(choice)]
        if not (guide := self._dialogs.attempt(lambda: read_guide(path, document.image, labels))):
            return None
        document.set_aids("start from a mask", replace(document.aids, guide=guide))
        return f"Starting from {path.name}. Mark the places where it is wrong"

    def use_probability(self, document: Document) -> str | None:
        from curvecast.files.aids import read_probability

        path = self._dialogs.file_to_open("Use a probability map", image_filter())
        if not path or not (probability := self._dialogs.attempt(lambda: read_probability(path, document.image))):
            return None
        document.set_aids("use a probability map", replace(document.aids, probability=probability))
        return f"Using {path.name} as evidence"

    def use_exemplars(self, document: Document) -> str | None:
        from curvecast.files.aids import read_exemplar

        paths = self._dialogs.files_to_open("Choose masks or marks files as exemplars", "All files (*)")
        weights = []
        for path in paths if len(paths) > 1 else []:
            weight, is_given = QInputDialog.getDouble(
                self._window, "curvecast", f"<p>Weight of {html.escape(path.name)}</p>", 1, 0.01, 1e6, 2
            )
            if not is_given:
                return None
            weights.append(weight)

        def read() -> Aids:
            exemplars = [read_exemplar(path, document.image) for path in paths]
            return replace(document.aids, exemplars=exemplars, exemplar_weights=weights)

        if not paths or not (aids := self._dialogs.attempt(read)):
            return None
        document.set_aids("use exemplars", aids)
        return f"The shape prior has {len(paths)} exemplar{'s' * (len(paths) > 1)}"

    def use_energy(self, document: Document) -> str | None:
        from curvecast.files.aids import read_energy

        path = self._dialogs.file_to_open("Run a file that defines energy(mask, image)", "Python (*.py)")
        if not path or not (energy := self._dialogs.attempt(lambda: read_energy(path, document.image))):
            return None
        document.set_aids("use an energy", replace(document.aids, energy=energy))
        return f"Using the energy in {path.name}"

    def keep_case(self, document: Document, segment: Segment | None) -> str | None:
        from curvecast.files.cases import write_case

        if not segment or not document.structure.is_finished:
            return "There is nothing to keep until the result has settled"
        if not (parent := self._dialogs.folder_for("Choose the folder of finished cases")):
            return None
        # The image's own name may be a patient's.
        names = (f"case-{count}" for count in range(1, 10**6))
        folder = next(parent / name for name in names if not (parent / name).exists())

        def write() -> str:
            write_case(document.image, segment.on_grid(document.image.values.shape, 0.5), folder)
            return f"Kept the image and the median in {folder}"

        return self._dialogs.attempt(write, "Writing…", Watch())

    def learn(self, document: Document | None) -> str | None:
        parent = self._dialogs.folder_for("Choose the folder of finished cases")
        if not parent or not (path := self._dialogs.file_to_save("Save the model", "learned.model", MODEL_FILTER)):
            return None
        report = (watch := Watch()).report

        def learn() -> tuple["curvecast.Model", int]:
            from curvecast.files.cases import case_folders, read_cases
            from curvecast.files.models import check_free

            check_free(path)
            cases = read_cases(case_folders(parent), each=lambda: report(0))
            curvecast.write_model(model := curvecast.learn(cases, report), path)
            return model, len(cases)

        learned = self._dialogs.attempt(learn, "Learning shape, appearance and calibration…", watch)
        if learned and document and not document.structure.is_approved:
            document.set_aids("use a model", replace(document.aids, model=learned[0]))
        return f"Learned from {learned[1]} case{'s' * (learned[1] > 1)}, and saved {path}" if learned else None


def _labels_in(path: Path) -> list[str]:
    image = curvecast.read_image(path)
    return [f"{value:.0f}" for value in np.unique(image.values[image.values > 0])] if is_label_image(image) else []
