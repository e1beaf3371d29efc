"""The marked examples that `curvecast demo` and the window offer."""

from collections.abc import Callable

from curvecast.experiments import bodies, phantoms

DEMOS: dict[str, Callable[[], phantoms.Phantom]] = {
    "prostate": phantoms.prostate,
    "noisy": phantoms.noisy,
    "salt": bodies.salt,
}
