"""The errors that a user can act on."""

from collections.abc import Iterable

from pydantic import ValidationError


class InputError(ValueError):
    """Something is wrong with what the user gave. The message names the cause."""


class MarkError(InputError):
    """Marks cannot be used as they are. `marks` holds their positions in the list, from 0."""

    def __init__(self, message: str, marks: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.marks = tuple(marks)


class TooFewMarksError(MarkError):
    """The marks do not yet say where a body is."""


def explain(error: ValidationError) -> str:
    """The first problem that validation found, on one line, with list items counted from 1."""
    problem = error.errors()[0]
    place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    place = place.replace("marks ", "mark ").replace("points ", "point ")
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause
