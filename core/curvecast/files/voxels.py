"""What the readers of all image formats share: guards on size, quiet decoding, colour, and the choice of a volume."""

import logging
import math
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from curvecast.errors import InputError, UnclearError

DAMAGED = "cannot be read: it is cut short or damaged"
LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
MOST_PACKING = 1100
"""Deflate packs no better than 1032 to 1."""
TRUSTED_BYTES = 100_000_000
"""Other codecs pack a blank image better still, so any compressed file may claim this much."""
MOST_VOLUMES = 100_000
_MUTING = threading.RLock()

Volume = int | str | None


@contextmanager
def decoding(cause: str = DAMAGED, alarm: bytes = b"") -> Iterator[None]:
    """Run a library's reader in silence, and turn its failures into an `InputError` with this cause.

    Its own warnings, logs and messages are dropped, since they quote the file, which may name a patient.
    `alarm` is a message that tells of a failure after which the reader carries on.
    """
    with (
        _MUTING,
        warnings.catch_warnings(action="ignore"),
        TemporaryFile(buffering=0) if alarm else Path(os.devnull).open("wb") as sink,
        ExitStack() as undo,
    ):
        for logger in map(logging.getLogger, ("pydicom", "nibabel.global", "PIL", "tifffile", "imagecodecs")):
            undo.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        # Compiled libraries write straight to the error stream, which a windowed program may lack.
        with suppress(OSError):
            undo.callback(os.close, stream := os.dup(2))
            undo.callback(os.dup2, stream, 2)
            os.dup2(sink.fileno(), 2)
        try:
            yield
        except InputError:
            raise
        except MemoryError:
            raise InputError("there is not enough memory to read it") from None
        except Exception:
            raise InputError(cause) from None
        if alarm:
            sink.seek(0)
            if alarm in sink.read():
                raise InputError(cause)


def most_held(stored: int, is_packed: bool) -> int:
    """The bytes of voxels that a file of this size can hold."""
    return max(stored * MOST_PACKING, TRUSTED_BYTES) if is_packed else stored


def check_room(needed: int, room: int) -> None:
    """Refuse a header that claims more bytes than its file can hold, before any are set aside."""
    if needed > room:
        raise InputError(f"{DAMAGED}; its header claims {needed:,} bytes of voxels, which is more than it can hold")


def pick_volume(counts: tuple[int, ...], volume: Volume) -> int:
    """The index, from 0, of a volume that the user counts from 1. `counts` are the sizes of the further axes."""
    if not 0 < (count := math.prod(counts)) <= MOST_VOLUMES:
        raise InputError(f"it claims {count:,} volumes, and the limit is {MOST_VOLUMES:,}")
    choices = [str(number + 1) for number in range(count)]
    if volume is None and count > 1:
        raise UnclearError(f"it holds {count} volumes; choose one, from 1 to {count}", "volume", choices)
    if volume is not None and str(volume).strip() not in choices:
        raise InputError(f"it has no volume {volume}; it holds {count}, counted from 1")
    return int(volume or 1) - 1


def luminance(channels: np.ndarray) -> np.ndarray:
    """Grey values from (..., channels) of grey or of red, green and blue. Opacity is left out."""
    return channels[..., :3] @ LUMINANCE if channels.shape[-1] >= 3 else channels[..., 0]


def native(values: np.ndarray) -> np.ndarray:
    """A writable array in C order and in this machine's byte order, as compiled code needs."""
    return np.require(values, values.dtype.newbyteorder("="), ("C", "W", "E"))
