"""Where a SEG-Y file's traces lie, and their headers and samples as numbers.

The bytes are mapped with NumPy. segyio's reader loses its place after an uncounted run of text headers, and misreads
IBM floats that are not normalised.
"""

import mmap
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from segyio import BinField, TraceField

from curvecast.errors import InputError
from curvecast.files.segy.text import decode, ends_text
from curvecast.lazy import batches

TEXT, START, HEADER = 3200, 3600, 240
"""The bytes in a text header, in the first text header with the binary header, and in a trace header."""
MOST_TEXTS = 1000
FORMATS = {
    1: ("u4", "4-byte IBM floats"),
    2: ("i4", "4-byte integers"),
    3: ("i2", "2-byte integers"),
    4: ("", "4-byte fixed point with gain"),
    5: ("f4", "4-byte IEEE floats"),
    6: ("f8", "8-byte IEEE floats"),
    7: ("", "3-byte integers"),
    8: ("i1", "1-byte integers"),
    9: ("i8", "8-byte integers"),
    10: ("u4", "4-byte unsigned integers"),
    11: ("u2", "2-byte unsigned integers"),
    12: ("u8", "8-byte unsigned integers"),
    15: ("", "3-byte unsigned integers"),
    16: ("u1", "1-byte unsigned integers"),
}
IBM = 1
IBM_SCALES = np.outer((1, -1), 16.0 ** np.arange(-64, 64) / 2**24).ravel()
"""What the 24-bit fraction is multiplied by, for each value of the byte that holds sign and exponent."""
# The fields that revision 2 adds to the binary header.
LONG_SAMPLES, LONG_INTERVAL, BYTE_ORDER = 3269, 3273, 3297
MORE_HEADERS, TRACE_COUNT, FIRST_TRACE, TRAILERS = 3507, 3513, 3521, 3529


@dataclass(frozen=True)
class Head:
    """The text header and the binary header."""

    path: Path
    content: bytes

    @classmethod
    def of(cls, path: Path) -> Self:
        with path.open("rb") as file:
            content = file.read(START)
        if len(content) < START:
            raise InputError(f"it has {len(content):,} bytes, and the headers of a SEG-Y file alone take {START:,}")
        return cls(path.absolute(), content)

    @property
    def order(self) -> str:
        """As NumPy writes it. A format code fills only its low byte."""
        return "<" if self.content[BinField.Format - 1] else ">"

    @property
    def code(self) -> int:
        return self.field(BinField.Format)

    @property
    def revision(self) -> int:
        """The major number, which writers put in either of two bytes."""
        return self.content[BinField.SEGYRevision - 1] or self.content[BinField.SEGYRevision]

    @property
    def samples(self) -> int:
        return self.newer_field(LONG_SAMPLES, "u4") or self.field(BinField.Samples, "u2")

    def field(self, byte: int, kind: str = "i2") -> Any:
        return np.frombuffer(self.content, self.order + kind, 1, byte - 1).item()

    def newer_field(self, byte: int, kind: str) -> Any:
        """0 before revision 2, when these bytes were free for any use."""
        return self.field(byte, kind) if self.revision == 2 else 0

    def extended_texts(self) -> list[str]:
        """As many as the binary header counts, or with a count of -1 up to the closing stanza."""
        count, texts = self.field(BinField.ExtendedHeaders), list[str]()
        with self.path.open("rb") as file:
            file.seek(START)
            while len(texts) < (MOST_TEXTS if count == -1 else min(count, MOST_TEXTS)):
                block = file.read(TEXT)
                # Revision 0 has no such count, and a trace header soon has a zero byte.
                if len(block) < TEXT or (not self.revision and any(block) and 0 in block[:8]):
                    break
                texts.append(decode(block))
                if count == -1 and ends_text(texts[-1]):
                    break
        return texts

    def text(self) -> str:
        return "\n\n".join(filter(None, [decode(self.content[:TEXT]), *self.extended_texts()]))


@dataclass(frozen=True, eq=False)
class Headers:
    """Those of some traces, which count from 0."""

    traces: np.ndarray
    content: np.ndarray
    order: str

    def field(self, byte: int, kind: str = "i4") -> np.ndarray:
        dtype = np.dtype(self.order + kind)
        return self.content[:, byte - 1 : byte - 1 + dtype.itemsize].view(dtype)[:, 0].astype(np.int64)

    def pair(self, places: tuple[int, int]) -> np.ndarray:
        return np.column_stack([self.field(byte) for byte in places])

    def delays(self) -> np.ndarray:
        """The time or depth of each first sample. Old files hold other things where its scalar now is."""
        scalars = self.field(TraceField.ScalarTraceHeader, "i2")
        return self.field(TraceField.DelayRecordingTime, "i2") * np.where(is_scalar(scalars), factors(scalars), 1)


def is_scalar(scalars: np.ndarray) -> np.ndarray:
    return np.isin(np.abs(scalars), (0, 1, 10, 100, 1000, 10000))


def factors(scalars: np.ndarray) -> np.ndarray:
    """A negative scalar divides, and 0 stands for 1."""
    return np.maximum(np.abs(scalars), 1.0) ** np.sign(scalars)


@dataclass(frozen=True)
class TraceFile:
    """`count` traces of one length, from byte `start`. The file is open only during a read."""

    head: Head
    start: int
    header_bytes: int
    samples: int
    count: int

    @classmethod
    def of(cls, head: Head) -> Self:
        """The layout that fills the file exactly, and has trace headers where it expects them."""
        width, first = _stored(head).itemsize, _first_trace(head)
        end = head.path.stat().st_size - TEXT * max(0, head.newer_field(TRAILERS, "i4"))
        # The count is 4 bytes in revision 2.0 and 2 bytes in 2.1.
        header_bytes = HEADER * (1 + max(head.newer_field(MORE_HEADERS + half, "u2") for half in (0, 2)))
        if end < first + header_bytes:
            raise InputError("it ends before its first trace: it is cut short, or its binary header is damaged")
        own = np.fromfile(head.path, head.order + "u2", 1, offset=first + TraceField.TRACE_SAMPLE_COUNT - 1).item()
        lengths = [samples for samples in (head.samples, own) if samples]
        if not lengths:
            raise InputError("neither its binary header nor its first trace says how many samples a trace has")
        for samples in lengths:
            count, rest = divmod(end - first, header_bytes + samples * width)
            if not rest and (file := cls(head, first, header_bytes, samples, count))._is_in_step():
                if count < (stated := head.newer_field(TRACE_COUNT, "u8")):
                    raise InputError(f"it is cut short: it holds {count:,} of its {stated:,} traces")
                return file
        raise InputError(
            f"its {end - first:,} bytes of traces are not whole traces of {lengths[0]:,} samples: "
            "it is cut short, its traces differ in length, or its binary header is damaged"
        )

    @property
    def trace_bytes(self) -> int:
        return self.header_bytes + self.samples * _stored(self.head).itemsize

    @property
    def dtype(self) -> np.dtype:
        """The smallest float that holds the samples."""
        return np.dtype(np.float32) if self.head.code == IBM else np.result_type(_stored(self.head), np.float32)

    def headers(self, traces: np.ndarray) -> Headers:
        parts = [self._rows(part)[part, :HEADER] for part in batches(traces, 1024)]
        return Headers(traces, np.concatenate(parts), self.head.order)

    def read(self, traces: np.ndarray, start: int, stop: int) -> np.ndarray:
        """(traces, stop - start), with NaN for any sample that is not finite."""
        stored = self._rows(traces)[:, self.header_bytes :].view(_stored(self.head))[traces, start:stop]
        with np.errstate(all="ignore"):
            if self.head.code == IBM:
                stored = IBM_SCALES[stored >> 24] * (stored & 0xFFFFFF)
            values = stored.astype(self.dtype)
        values[~np.isfinite(values)] = np.nan
        return values

    def _rows(self, wanted: np.ndarray) -> np.ndarray:
        """The bytes of every trace, mapped for as long as the array lives."""
        with self.head.path.open("rb") as file:
            if file.read(START) != self.head.content or file.seek(0, 2) < self.start + self.count * self.trace_bytes:
                raise InputError("it has changed since it was opened")
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        # Reading ahead of scattered traces would fetch most of the file.
        if hasattr(mmap, "MADV_RANDOM") and np.ptp(wanted) > 4 * len(wanted):
            mapped.madvise(mmap.MADV_RANDOM)
        return np.ndarray((self.count, self.trace_bytes), np.uint8, mapped, self.start)

    def _is_in_step(self) -> bool:
        """Whether the traces that state a length agree. A cropped file often keeps the length that it had."""
        some = np.unique(np.r_[: min(self.count, 16), np.linspace(0, self.count - 1, 48).astype(int)])
        return len(set(self.headers(some).field(TraceField.TRACE_SAMPLE_COUNT, "u2").tolist()) - {0}) <= 1


def _stored(head: Head) -> np.dtype:
    if head.code not in FORMATS:
        raise InputError(f"not a SEG-Y file, or a damaged one: its sample format code is {head.code}")
    kind, name = FORMATS[head.code]
    if not kind:
        raise InputError(f"its samples are {name} (format {head.code}), which cannot be read; export them as floats")
    if head.field(BYTE_ORDER, "u4") in (0x02010403, 0x03040102):
        raise InputError("its bytes are swapped in pairs, which cannot be read")
    return np.dtype(head.order + kind)


def _first_trace(head: Head) -> int:
    if (stated := head.newer_field(FIRST_TRACE, "u8")) >= START:
        return stated
    count, texts = head.field(BinField.ExtendedHeaders), head.extended_texts()
    if count == -1 and (head.revision or texts) and not any(map(ends_text, texts[-1:])):
        raise InputError("its extended text headers are not counted, and have no closing stanza")
    return START + TEXT * (count if count > 0 and head.revision else len(texts))
