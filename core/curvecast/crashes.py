"""An unexpected error in words that hold no data: its message, like a local variable, may name a patient."""

import traceback
from pathlib import Path


def crash_words(error: BaseException, frames: int = 1) -> str:
    """What the system refused, or else the error's type and the last places in the code."""
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    stack = traceback.extract_tb(error.__traceback__)[-frames:]
    places = ", from ".join(f"{Path(each.filename).name}:{each.lineno} in {each.name}" for each in reversed(stack))
    return f"a fault in curvecast, which is worth reporting: {type(error).__name__} at {places}"
