"""The demos as projects."""

from typing import TYPE_CHECKING

from curvecast import InputError, Project, Structure

if TYPE_CHECKING:
    from curvecast.experiments.phantoms import Phantom


def phantom_named(name: str) -> "Phantom":
    """Raises `InputError` if there is no such demo."""
    from curvecast.experiments.demos import DEMOS

    if name not in DEMOS:
        raise InputError(f"there is no demo '{name}'; choose from {', '.join(DEMOS)}")
    return DEMOS[name]()


def structure_of(phantom: "Phantom") -> Structure:
    return Structure(marks=tuple(phantom.marks), settings=phantom.settings, aids=phantom.aids)


def demo_of(name: str) -> tuple[Project, str]:
    """With its title."""
    phantom = phantom_named(name)
    return Project(phantom.image, (structure_of(phantom),)), f"Demo: {name}"
