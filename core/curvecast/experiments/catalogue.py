"""Every experiment by name. Each takes a seed and a number of samples, and some also a real labelled volume."""

from collections.abc import Callable

from curvecast.experiments import curves, inversions, surfaces
from curvecast.experiments.reports import Report

ON_ANY_VOLUME: dict[str, Callable[..., Report]] = {
    "thalami": curves.thalami,
    "neighbour-slices": surfaces.neighbour_slices,
    "gaps": surfaces.gaps,
    "orthogonal": surfaces.orthogonal,
}
EXPERIMENTS: dict[str, Callable[..., Report]] = {
    "noisy": curves.noisy,
    "prostate-and-rectum": curves.prostate_and_rectum,
    **ON_ANY_VOLUME,
    "two-circles": curves.two_circles,
    "salt-circle": inversions.salt_circle,
    "two-salt-bodies": inversions.two_salt_bodies,
    "salt-sheet": inversions.salt_sheet,
}
