"""The file that holds a window's unsaved work, and those that earlier runs left behind."""

import json
import secrets
from contextlib import suppress
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile

from curvecast.errors import naming
from curvecast.files.projects import SUFFIX, write_project
from curvecast_app.document import Document


def recovery_folder() -> Path:
    return platformdirs.user_state_path("curvecast") / "recovery"


class Copy:
    """A project's file under a random name. Whoever holds its lock is still running; a dead one's lock is stale."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or recovery_folder() / f"{secrets.token_hex(8)}{SUFFIX}"
        self._home, self._lock = self.path.with_suffix(".home"), QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    @classmethod
    def abandoned(cls) -> "Copy | None":
        """The newest that no running window holds, which is then held."""
        with suppress(OSError):
            paths = sorted(recovery_folder().glob(f"[!.]*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)
            return next((copy for copy in map(cls, paths) if copy._lock.tryLock(0)), None)
        return None

    @property
    def origin(self) -> tuple[str, Path | None]:
        """The document's name, and its own file if it had one."""
        with suppress(OSError, ValueError, TypeError):
            name, path = json.loads(self._home.read_bytes())
            return str(name), Path(path) if path else None
        return "an image", None

    def follow(self, document: Document) -> None:
        """Raises `InputError` if the copy cannot be written. The one before it is then still whole."""
        if not document.is_unsaved:
            self.discard()
            return
        with naming(self.path.parent):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            # Packing a large result would pause the window, and sampling gives it again.
            write_project(document.project.without_results(), self.path)
            if self.origin != (origin := (document.name, document.path and document.path.absolute())):
                self._home.write_text(json.dumps(origin, default=str), "utf-8")

    def discard(self) -> None:
        with suppress(OSError):
            for path in (self.path, self._home, *self.path.parent.glob(f".*-{self.path.name}")):
                path.unlink(missing_ok=True)
        self.release()

    def release(self) -> None:
        self._lock.unlock()
