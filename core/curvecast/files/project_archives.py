"""The ZIP archive that holds a project: project.json, and the arrays and models that it names."""

import hashlib
import json
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import ValidationError

from curvecast.errors import InputError, explain
from curvecast.files.access import replacing
from curvecast.files.project_records import VERSION, ArrayRecord, ProjectRecord
from curvecast.lazy import check_holdable

CONTENT = "project.json"
MOST_CONTENT_BYTES = 200_000_000
DAMAGED = "not a curvecast project, or a damaged one"

_packed: WeakKeyDictionary[object, tuple[str, bytes]] = WeakKeyDictionary()
"""By their owners, which never change. So a save after an edit packs only what is new."""


class Packing:
    """Members are named by their content, so what several structures share is stored once."""

    def __init__(self) -> None:
        self._members: dict[str, bytes] = {}

    def add(self, owner: object, pack: Callable[[], bytes]) -> str:
        if owner not in _packed:
            _packed[owner] = hashlib.sha256(content := pack()).hexdigest()[:20], content
        name, self._members[name] = _packed[owner]
        return name

    def array(self, owner: object, values: np.ndarray) -> ArrayRecord:
        member = self.add(owner, lambda: zlib.compress(np.ascontiguousarray(values).tobytes(), 1))
        return ArrayRecord(member=member, shape=values.shape, dtype=values.dtype.str)

    def write(self, record: ProjectRecord, path: Path) -> None:
        with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
            archive.writestr(CONTENT, record.model_dump_json(exclude_none=True), zipfile.ZIP_DEFLATED, 1)
            for name, content in self._members.items():
                archive.writestr(name, content)


class Unpacking:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        if archive.getinfo(CONTENT).file_size > MOST_CONTENT_BYTES:
            raise InputError(f"a project's marks and settings may have {MOST_CONTENT_BYTES // 10**6} MB at most")
        content = json.loads(archive.read(CONTENT))
        if content["version"] > VERSION:
            raise InputError(f"the project has format version {content['version']}, which needs a later curvecast")
        self.record = ProjectRecord.model_validate(content)

    def member(self, name: str) -> bytes:
        if self._archive.getinfo(name).compress_type != zipfile.ZIP_STORED:
            raise InputError(DAMAGED)
        return self._archive.read(name)

    def array(self, record: ArrayRecord) -> np.ndarray:
        check_holdable(record.shape)
        count = math.prod(record.shape) * np.dtype(record.dtype).itemsize
        content = zlib.decompressobj().decompress(self.member(record.member), count)
        return np.frombuffer(content, record.dtype).reshape(record.shape)


@contextmanager
def unpacking(path: Path) -> Iterator[Unpacking]:
    """Whatever does not fit together, here or in the block, becomes an `InputError`."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                yield Unpacking(archive)
        except InputError:
            raise
        except ValidationError as error:
            raise InputError(f"{DAMAGED}: {explain(error)}") from None
        except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, RuntimeError, EOFError, OSError):
            raise InputError(DAMAGED) from None
