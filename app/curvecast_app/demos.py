"""The demos as projects."""

from curvecast import InputError, Project, Structure


def demo_of(name: str) -> tuple[Project, str]:
    """With its title. Raises `InputError` if there is none of that name."""
    from curvecast.experiments.demos import DEMOS

    if name not in DEMOS:
        raise InputError(f"there is no demo '{name}'; choose from {', '.join(DEMOS)}")
    phantom = DEMOS[name]()
    structure = Structure(marks=tuple(phantom.marks), settings=phantom.settings, aids=phantom.aids)
    return Project(phantom.image, (structure,)), f"Demo: {name}"
