"""What reading and writing any file has in common."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from curvecast.errors import InputError, UnclearError

PathLike = str | os.PathLike[str]


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Turn what goes wrong with a file into an `InputError` that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except UnclearError as error:
        raise UnclearError(f"{path}: {error}", error.option, error.choices) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name to write to, which takes the place of `path` only once the writing has succeeded."""
    draft = path.with_name(f".{os.getpid()}-{path.name}")
    with naming(path):
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
