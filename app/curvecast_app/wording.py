"""Places and messages in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from curvecast import Result


def side_words(result: Result, point: tuple[float, ...]) -> str:
    """The one or two patient directions in which a point of a volume lies from the body's middle."""
    middle = result.image.to_physical([(part.start + part.stop - 1) / 2 for part in result.box])
    offsets = (point - middle).tolist()
    second, first = sorted(map(abs, offsets))[1:]
    pairs = ("right", "left"), ("anterior", "posterior"), ("inferior", "superior")
    words = [
        pair[offset > 0] for pair, offset in zip(pairs, offsets, strict=True) if abs(offset) >= max(second, first / 2)
    ]
    return " ".join(words)


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}."
