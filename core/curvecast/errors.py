"""The errors that a user can act on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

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


class UnclearError(InputError):
    """A file can be read in several ways. The reader's keyword `option` says which, and takes one of `choices`.

    The message is the cause alone: the window asks for the choice, and the command line names the option.
    """

    def __init__(self, message: str, option: str, choices: Iterable[str]) -> None:
        super().__init__(message)
        self.option, self.choices = option, tuple(choices)


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Turn what goes wrong with a file, or any other input, into an `InputError` that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{subject}: {error.strerror or error}") from None
    except UnclearError as error:
        raise UnclearError(f"{subject}: {error}", error.option, error.choices) from None
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None


@contextmanager
def validating(start: str = "") -> Iterator[None]:
    """Turn a failed validation into an `InputError` that explains it, after the words `start`."""
    try:
        yield
    except ValidationError as error:
        raise InputError(start + explain(error)) from None


def explain(error: ValidationError) -> str:
    """The first problem that validation found, on one line, with list items counted from 1."""
    problem = error.errors()[0]
    place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    place = place.replace("marks ", "mark ").replace("points ", "point ")
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause
