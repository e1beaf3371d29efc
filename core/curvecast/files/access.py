"""What reading and writing any file has in common."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from curvecast.errors import InputError, naming

PathLike = str | os.PathLike[str]
EARLIER = "earlier-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name to write to, which takes the place of `path` only once the writing has succeeded."""
    draft = path.with_name(f".{os.getpid()}-{path.name}")
    with naming(path):
        try:
            yield draft
            # Otherwise a power cut could leave the new name on a file that has no content yet.
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if path.is_file():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def make_folder(folder: PathLike) -> None:
    with naming(folder):
        if Path(folder).is_file():
            raise InputError("expected a folder, but this is a file")
        Path(folder).mkdir(parents=True, exist_ok=True)


def check_no_input(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    existing = [source for source in inputs if source.exists()]
    for path in outputs:
        if path.exists() and any(path.samefile(source) for source in existing):
            raise InputError(f"the results would replace the input {path.name}; choose another folder")


def set_aside(paths: Iterable[Path], folder: Path) -> Path | None:
    """Move those of a folder's files that exist into a new one within it, earlier-1 and so on, which is returned."""
    if not (existing := [path for path in dict.fromkeys(paths) if path.exists()]):
        return None
    with naming(folder):
        earlier = next(path for number in count(1) if not (path := folder / f"{EARLIER}{number}").exists())
        earlier.mkdir()
        for path in existing:
            path.rename(earlier / path.name)
    return earlier
