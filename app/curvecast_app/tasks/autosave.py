"""Keeping unsaved work safe: a copy after every edit, and the offer of those that a crash left."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QObject, Signal, Slot

from curvecast import InputError
from curvecast.crashes import crash_words
from curvecast_app.asking.dialogs import Dialogs
from curvecast_app.document import Document
from curvecast_app.tasks.opening import Opening
from curvecast_app.tasks.recovery import Copy


class Autosave(QObject):
    alarmed = Signal(str)
    """After each attempt: what went wrong, or nothing."""

    def __init__(self, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self._dialogs, self.copy, self._alarm = dialogs, Copy(), ""
        self._document: Document | None = None

    def watch(self, document: Document | None) -> None:
        """In place of the one before, whose work has been saved or given up."""
        self.copy.discard()
        self._document = document
        if document:
            document.edited.connect(self._write)
        self._write()

    def recover(self, show: Callable[[Document], None]) -> bool:
        """Offer the work that an earlier run left unsaved, which is kept until it is thrown away.

        Returns whether it was taken up. `show` must have it watched.
        """
        while copy := Copy.abandoned():
            when = datetime.fromtimestamp(copy.path.stat().st_mtime).strftime("%H:%M on %d %B")
            name, home = copy.origin
            question = f"Your work on {name}, from {when}, was not saved."
            choice = self._dialogs.choose(question, ["Recover it", "Throw it away"], "Later")
            if choice == "Throw it away":
                copy.discard()
                continue
            if not choice or not (document := Opening(self._dialogs).project(copy.path)):
                copy.release()
                return False
            document.name, document.path, document.saved = name, home, None
            show(document)
            # Only now is the work in this window's own copy.
            (copy.release if self._alarm else copy.discard)()
            return True
        return False

    @Slot()
    def _write(self) -> None:
        self._alarm = ""
        try:
            if self._document:
                self.copy.follow(self._document)
        except Exception as error:
            cause = str(error).rpartition(": ")[2] if isinstance(error, InputError) else crash_words(error)
            self._alarm = f"Autosave failed ({cause}). Save elsewhere."
        self.alarmed.emit(self._alarm)
