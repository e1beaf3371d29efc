"""What the window remembers from one start to the next: its place, its overlays and the recent files."""

import json
from contextlib import suppress
from pathlib import Path

import platformdirs
from pydantic import BaseModel, Field

from curvecast import InputError
from curvecast.files.access import replacing

MOST_RECENT = 8


class Memory(BaseModel):
    geometry: str = ""
    """As Qt saves it, in hexadecimal."""
    overlays: set[str] = {"histogram", "median", "bounds", "doubt", "marks"}
    opacity: int = Field(default=50, ge=0, le=100)
    is_neurological: bool = False
    recent: list[Path] = []

    @classmethod
    def recalled(cls) -> "Memory":
        """The defaults, if there is nothing that can be read."""
        with suppress(OSError, ValueError):
            return cls.model_validate(json.loads(_file().read_bytes()))
        return cls()

    def opened(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([path.absolute(), *self.recent]))[:MOST_RECENT]
        self.store()

    def store(self) -> None:
        """It is only a convenience, so a failure passes."""
        with suppress(OSError, ValueError, InputError):
            _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(_file()) as draft:
                draft.write_text(self.model_dump_json(), "utf-8")


def _file() -> Path:
    return platformdirs.user_state_path("curvecast") / "window.json"
