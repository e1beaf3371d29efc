"""The energy that has no gradient: the user's own, and a stated number of pieces."""

from collections.abc import Callable

import numpy as np

from curvecast.errors import InputError, MarkError
from curvecast.masks import count_pieces
from curvecast.posterior import Posterior
from curvecast.prior.rendering import Rendering
from curvecast.prior.voxels import Voxels

Screen = Callable[[np.ndarray], float]
"""Gives that energy for a sampler's state."""


def screen_of(posterior: Posterior, voxels: Voxels | Rendering, start: np.ndarray) -> Screen | None:
    """None if there is no such energy. Raises `MarkError` if it rules out the state `start`."""
    own, pieces, grid = posterior.aids.energy, posterior.settings.pieces, posterior.said.voxels
    if not (own or pieces):
        return None

    def screen(state: np.ndarray) -> float:
        mask = voxels.mask(state)
        if pieces and count_pieces(mask) != pieces:
            return np.inf
        if not own:
            return 0.0
        whole = np.zeros(grid.shape, bool)
        whole[grid.box_of(voxels.grid)] = mask
        return _checked(own, whole.reshape(posterior.image.values.shape))

    if pieces and (found := count_pieces(voxels.mask(start))) != pieces:
        raise MarkError(f"the marks make {found} piece{'s' * (found != 1)}, not {pieces}; outline or sketch each piece")
    if screen(start) == np.inf:
        raise MarkError("your energy rules out the shape that the marks imply, so the chains have nowhere to start")
    return screen


def chance_of(new: float, old: float, heat: float = 1.0) -> float:
    """That a Metropolis test takes a move from one energy to another. Either may be infinite."""
    return 1.0 if new <= old or not heat else float(np.exp(heat * (old - new)))


def _checked(energy: Callable[[np.ndarray], float], mask: np.ndarray) -> float:
    try:
        value = float(energy(mask))
    except Exception as error:
        raise InputError(f"your energy failed: {error!r}") from error
    if np.isnan(value) or value == -np.inf:
        raise InputError(f"your energy gave {value}; it may give any number, or infinity to rule a sample out")
    return value
