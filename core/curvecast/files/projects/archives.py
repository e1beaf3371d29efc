"""The ZIP archive that holds a project: project.json, and the arrays and models that it names."""

import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import ValidationError
from pydantic_core import PydanticSerializationError

from curvecast.errors import InputError, explain
from curvecast.files.access import replacing
from curvecast.files.projects.records import VERSION, ArrayRecord, ProjectRecord
from curvecast.lazy import check_holdable

if TYPE_CHECKING:
    from curvecast.model import Model

CONTENT = "project.json"
MOST_CONTENT_BYTES = 200_000_000
MOST_ARRAY_BYTES = 16_000_000_000
"""Of all a project's arrays, unpacked."""
DAMAGED = "not a curvecast project, or a damaged one"
FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    LookupError,
    ValueError,
    TypeError,
    RuntimeError,
    EOFError,
    OSError,
    OverflowError,
)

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
            try:
                text = record.model_dump_json(exclude_none=True).encode()
            except PydanticSerializationError:
                raise InputError("the image's path, or a name, is not valid UTF-8; rename it") from None
            _check_size(len(text))
            archive.writestr(CONTENT, text, zipfile.ZIP_DEFLATED, 1)
            for name, content in self._members.items():
                archive.writestr(name, content)


class Unpacking:
    """What several structures share is unpacked once. `size` is the file's."""

    def __init__(self, archive: zipfile.ZipFile, size: int) -> None:
        self._archive, self._room = archive, MOST_ARRAY_BYTES
        self._contents: dict[str, bytes] = {}
        self._models: dict[str, Model] = {}
        kinds = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if any(each.compress_size > size or each.compress_type not in kinds for each in archive.infolist()):
            raise InputError(DAMAGED)
        _check_size(stated := archive.getinfo(CONTENT).file_size)
        with archive.open(CONTENT) as member:
            content = json.loads(member.read(stated))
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
        if record.member not in self._contents:
            self._room -= count
            if self._room < 0:
                raise InputError(f"a project's arrays may have {MOST_ARRAY_BYTES // 10**9} GB at most")
            self._contents[record.member] = zlib.decompressobj().decompress(self.member(record.member), count)
        return np.frombuffer(self._contents[record.member], record.dtype).reshape(record.shape)

    def model(self, name: str) -> "Model":
        from curvecast.files.models import unpacked_model

        if name not in self._models:
            self._models[name] = unpacked_model(io.BytesIO(self.member(name)))
        return self._models[name]


def _check_size(content_bytes: int) -> None:
    if content_bytes > MOST_CONTENT_BYTES:
        raise InputError(f"a project's marks and settings may have {MOST_CONTENT_BYTES // 10**6} MB at most")


@contextmanager
def unpacking(path: Path) -> Iterator[Unpacking]:
    """Whatever does not fit together, here or in the block, becomes an `InputError`."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                yield Unpacking(archive, path.stat().st_size)
        except InputError:
            raise
        except ValidationError as error:
            raise InputError(f"{DAMAGED}: {explain(error)}") from None
        except MemoryError:
            raise InputError("there is not enough memory to read it") from None
        except FAULTS:
            raise InputError(DAMAGED) from None
