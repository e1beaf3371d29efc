"""What a run may be given besides the image and the marks."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from curvecast.errors import InputError

if TYPE_CHECKING:
    import numpy as np

    from curvecast.evidence.histograms import Histograms
    from curvecast.gravity import Gravity
    from curvecast.image import Image
    from curvecast.model import Model

MOST_EXEMPLARS = 50


@dataclass(frozen=True, eq=False)
class Aids:
    """The images may lie on any grid: they are matched to the image in physical space."""

    model: Model | None = None
    guide: Image | None = None
    """Another tool's mask, as an uncertain guide."""
    probability: Image | None = None
    """A network's probability map, as evidence."""
    histograms: Histograms | None = None
    """For the evidence `histograms` and `band`, in place of the model's or of those learned from the marks."""
    exemplars: Sequence[Image] = ()
    """Masks for the Parzen shape prior, each where the body might lie."""
    exemplar_weights: Sequence[float] = ()
    energy: Callable[[np.ndarray], float] | None = None
    """A further energy, of a sample's mask on the image's grid. It needs no gradient. Several threads call it."""
    gravity: Gravity | None = None

    def __post_init__(self) -> None:
        weights = self.exemplar_weights
        if len(self.exemplars) > MOST_EXEMPLARS:
            raise InputError(f"there are {len(self.exemplars)} exemplars, and the limit is {MOST_EXEMPLARS}")
        if len(weights) and (len(weights) != len(self.exemplars) or not all(0 < each < math.inf for each in weights)):
            raise InputError("give one positive weight for each exemplar, or none")

    @property
    def has_mask(self) -> bool:
        """Whether another tool has segmented the body."""
        return bool(self.guide or self.probability)

    @property
    def give_a_start(self) -> bool:
        """Whether there is something to sample without any mark."""
        return self.has_mask or bool(self.exemplars)
