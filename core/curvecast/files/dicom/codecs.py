"""A plugin for pydicom, which decodes with imagecodecs what Pillow cannot: lossless and 12-bit JPEG, and HTJ2K."""

from functools import cache
from typing import Any

import numpy as np

JPEG = tuple(f"1.2.840.10008.1.2.4.{number}" for number in (51, 57, 70))
JPEG_2000 = tuple(f"1.2.840.10008.1.2.4.{number}" for number in (90, 91, 201, 202, 203))


@cache
def register() -> None:
    from pydicom.pixels import get_decoder

    for syntax in JPEG + JPEG_2000:
        get_decoder(syntax).add_plugin("curvecast", (__name__, "decode"))


def is_available(syntax: str) -> bool:
    return True


def decode(stream: bytes, runner: Any) -> bytearray:
    import imagecodecs

    if runner.transfer_syntax in JPEG_2000:
        pixels = imagecodecs.jpeg2k_decode(stream)
    else:
        # Colours stay as they are stored, for pydicom to convert. A stream of another size than its header's fails.
        space = "RGB" if runner.samples_per_pixel > 1 else None
        shape = (runner.rows, runner.columns, runner.samples_per_pixel)
        try:
            pixels = imagecodecs.jpeg8_decode(stream, colorspace=space, outcolorspace=space, out=np.empty(shape, "u2"))
        except ValueError:
            pixels = imagecodecs.jpeg8_decode(stream, colorspace=space, outcolorspace=space, out=np.empty(shape, "u1"))
    runner.set_option("planar_configuration", 0)
    return bytearray(pixels.astype(f"<u{runner.bits_allocated // 8}").tobytes())
