"""From a file or a folder to a document, asking whatever it leaves open."""

from pathlib import Path

from PySide6.QtWidgets import QInputDialog

import curvecast
from curvecast import Image, InputError, Project, Source, UnclearError
from curvecast.files.projects import SUFFIX, LostImageError, digest_of
from curvecast_app.asking.dialogs import Dialogs, image_filter
from curvecast_app.asking.jobs import CancelledError
from curvecast_app.demos import demo_of
from curvecast_app.document import Document


class Opening:
    """Each method returns None if the user cancelled or was shown an error."""

    def __init__(self, dialogs: Dialogs) -> None:
        self._dialogs = dialogs

    def choose_file(self) -> Path | None:
        return self._dialogs.file_to_open("Open an image or a project", image_filter(SUFFIX))

    def choose_folder(self) -> Path | None:
        return self._dialogs.folder_for("Open a DICOM folder")

    def demo(self, name: str) -> Document | None:
        found = self._dialogs.attempt(lambda: demo_of(name), "Making the demo…")
        return Document(*found) if found else None

    def source(self, source: Source) -> Document | None:
        with self._dialogs.warning():
            if found := self.read(source):
                return Document(Project(found[1], source=found[0]), source.path.name)
        return None

    def read(self, source: Source) -> tuple[Source, Image] | None:
        """The source with the user's answers, and its image. Raises `InputError`."""
        from curvecast.files.images import is_segy

        if source.path.is_file() and is_segy(source.path):
            from curvecast_app.asking.segy_dialog import SegyDialog

            return SegyDialog(self._dialogs, source).ask()
        while True:
            try:
                image = self._dialogs.jobs.wait_for(source.read)
            except UnclearError as error:
                if (answer := self._answer(error, source)) is None:
                    return None
                source = source.with_options(**{error.option: answer})
            else:
                self._dialogs.jobs.wait_for(lambda: digest_of(image))  # noqa: B023
                return source, image

    def project(self, path: Path) -> Document | None:
        image, accept_changes = None, False
        while True:
            try:
                project = self._dialogs.jobs.wait_for(lambda: curvecast.read_project(path, image, accept_changes))  # noqa: B023
            except LostImageError as error:
                choices = {"Locate the file…": "file", "Locate the DICOM folder…": "folder"}
                choice = self._dialogs.choose(str(error), [*choices, *["Use it as it is now"] * error.is_on_grid])
                accept_changes = bool(choice) and choice not in choices
                if choice in choices:
                    image = self._locate(choices[choice] == "folder")
                if not choice or not (image or accept_changes):
                    return None
            except CancelledError:
                return None
            except InputError as error:
                self._dialogs.warn(error)
                return None
            else:
                document = Document(project, path.name, path)
                document.saved = None if image or accept_changes else project
                return document

    def _locate(self, is_folder: bool) -> Path | None:
        title = "Locate the project's image"
        return self._dialogs.folder_for(title) if is_folder else self._dialogs.file_to_open(title, image_filter())

    def _answer(self, error: UnclearError, source: Source) -> str | None:
        if error.option == "series":
            from curvecast_app.asking.series_dialog import SeriesDialog

            return SeriesDialog(self._dialogs, source.path).ask()
        label = f"It holds several {error.option}s. Open {error.option}"
        answer, is_chosen = QInputDialog.getItem(self._dialogs.window, "curvecast", label, error.choices, 0, False)
        return answer if is_chosen else None
