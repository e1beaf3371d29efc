"""Results in words, the same in the window and on the command line."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from curvecast import Result


def size_words(result: Result) -> tuple[str, str]:
    """The median size with its unit, and its interval. A volume's unit of length is the millimetre."""
    if result.image.ndim == 3:
        scale, unit = 1e-3, "mL"
    else:
        scale, unit = 1.0, "pixels" if set(result.image.spacing) == {1} else "square units"
    low, middle, high = (size * scale for size in result.size)
    digits = 0 if middle >= 100 else 1 if middle >= 10 else 2 if middle >= 1 else 3
    interval = f"10 to 90%: {low:,.{digits}f} to {high:,.{digits}f}"
    return f"{middle:,.{digits}f} {unit}", interval * (result.settings.sampler != "descent")


def status_words(result: Result) -> str:
    if result.settings.sampler == "descent":
        return "Gradient descent gives one answer, and no bounds"
    effective = result.mixing.effective_samples
    status = "Exploring" if result.is_exploring and result.status == "settling" else result.status.capitalize()
    return status + (f" · {effective:,.0f} effective samples" if effective else "")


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


DISAGREEMENT = "They found different boundaries, so the bounds are not reliable. Add a mark where they differ."


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}."
