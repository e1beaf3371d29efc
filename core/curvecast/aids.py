"""What a run may be given besides the image and the marks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from curvecast.image import Image
    from curvecast.model import Model


@dataclass(frozen=True, eq=False)
class Aids:
    """The images may lie on any grid: they are matched to the image in physical space."""

    model: Model | None = None
    guide: Image | None = None
    """Another tool's mask, as an uncertain guide."""
    probability: Image | None = None
    """A network's probability map, as evidence."""

    @property
    def place_a_body(self) -> bool:
        """Whether there is something to sample without any mark."""
        return bool(self.guide or self.probability)
