"""The status bar: how the tool is used, news, an alarm, and what is under the pointer."""

import logging

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from curvecast.crashes import crash_words
from curvecast_app.theme import label

NEWS_MILLISECONDS = 8000


class Status(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.hint, self.alarm, self.pointed = (label(role, wraps=False) for role in ("status", "fault", "status"))
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(self.hint, 1)
        for each in (self.alarm, self.pointed):
            self.addPermanentWidget(each)

    @Slot(str)
    def tell(self, news: str | None) -> None:
        if news:
            self.showMessage(news, NEWS_MILLISECONDS)

    def show_hint(self, hint: str) -> None:
        """In place of any news."""
        self.clearMessage()
        self.hint.setText(hint)

    @Slot(object)
    def report(self, error: BaseException) -> None:
        """An unexpected error, without its message, which may name a patient."""
        logging.error("curvecast: %s", crash_words(error, frames=12))
        self.showMessage(f"That failed: {crash_words(error)}")
