"""The values of DICOM frames: decoded, rescaled, and grey."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from curvecast.errors import InputError
from curvecast.files.dicom.codecs import register
from curvecast.files.dicom.frames import Frame
from curvecast.files.voxels import DAMAGED, decoding, luminance, native


def read_frames(frames: Sequence[Frame]) -> np.ndarray:
    """(frames, rows, columns), in the narrowest type that holds them all."""
    places: dict[Path, list[int]] = defaultdict(list)
    for place, frame in enumerate(frames):
        places[frame.source.path].append(place)
    values = None
    for own in places.values():
        with decoding(f"slice {own[0] + 1} of {len(frames)} {DAMAGED}"):
            for place, pixels in zip(own, _decode([frames[each] for each in own]), strict=True):
                if values is None:
                    values = np.zeros((len(frames), *frames[0].source.shape), pixels.dtype)
                values = values.astype(np.result_type(values, pixels), copy=False)
                values[place] = pixels
    assert values is not None
    return values


def _decode(frames: list[Frame]) -> Iterator[np.ndarray]:
    """Of one file."""
    from pydicom import dcmread, pixels, uid

    register()
    dataset = dcmread(frames[0].source.path, force=True)
    if not dataset.file_meta.get("TransferSyntaxUID"):
        is_implicit = dataset.original_encoding[0]
        dataset.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian if is_implicit else uid.ExplicitVRLittleEndian
    syntax = dataset.file_meta.TransferSyntaxUID
    try:
        pixels.get_decoder(syntax)
    except NotImplementedError:
        name = syntax.name if syntax.keyword else "a private syntax"
        raise InputError(f"its compression cannot be decoded ({name}); export it uncompressed") from None
    for frame, stored in zip(frames, pixels.iter_pixels(dataset, indices=[each.index for each in frames]), strict=True):
        if frame.source.photometric == "PALETTE COLOR":
            stored = pixels.apply_color_lut(stored, dataset)
        if stored.ndim == 3:
            yield luminance(stored)
        elif dataset.get("ModalityLUTSequence"):
            yield native(pixels.apply_modality_lut(stored, dataset))
        else:
            yield _rescaled(native(stored), *frame.rescale)


def _rescaled(stored: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    if (slope, intercept) == (1, 0):
        return stored
    values = stored * slope + intercept
    is_whole = stored.dtype.kind != "f" and slope.is_integer() and intercept.is_integer()
    return values.astype(np.int16 if is_whole and values.min() >= -(2**15) and values.max() < 2**15 else np.float32)
