"""Results that reach their folder only once all of them are written, and that spare inputs and earlier results."""

import filecmp
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from curvecast.errors import InputError, naming
from curvecast.files.access import check_no_input, make_folder, set_aside

DRAFT = ".unfinished-"


@dataclass
class Stage:
    draft: Path
    """The folder to write to."""
    earlier: Path | None = None
    """Afterwards: where earlier results went, if there were any."""

    @property
    def names(self) -> list[str]:
        return sorted(path.name for path in self.draft.iterdir())


@contextmanager
def staging(
    folder: Path, inputs: Iterable[Path] = (), stale: Iterable[Path] = (), overwrite: bool = False
) -> Iterator[Stage]:
    """The folder's files of the same names, and the `stale` ones, are set aside, or with `overwrite` removed.

    If the block fails, or writes just what is there already, nothing changes.
    """
    inputs, stale = list(inputs), list(stale)
    make_folder(folder)
    with naming(folder):
        check_no_input(stale, inputs)
        stage = Stage(Path(tempfile.mkdtemp(prefix=DRAFT, dir=folder)))
    try:
        yield stage
        with naming(folder):
            targets = [folder / name for name in stage.names]
            old = [path for path in dict.fromkeys([*targets, *stale]) if path.exists()]
            check_no_input(old, inputs)
            if old == targets and not any(filecmp.cmpfiles(stage.draft, folder, stage.names, shallow=False)[1:]):
                return
        stage.earlier = None if overwrite else set_aside(old, folder)
        with naming(folder):
            for path in targets:
                (stage.draft / path.name).replace(path)
            for path in set(old) - set(targets):
                path.unlink(missing_ok=True)
    except InputError as error:
        error.args = (str(error).replace(str(stage.draft), str(folder)),)
        raise
    finally:
        shutil.rmtree(stage.draft, ignore_errors=True)


def clear_drafts(folder: Path) -> None:
    """Those that a killed process has left."""
    for draft in folder.glob(f"{DRAFT}*"):
        shutil.rmtree(draft, ignore_errors=True)
