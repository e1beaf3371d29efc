"""What has been learned from finished cases of one structure."""

from dataclasses import dataclass, field

from curvecast.evidence.appearance import Network
from curvecast.evidence.histograms import Histograms
from curvecast.prior.shape import Shape


@dataclass(frozen=True, eq=False)
class Model:
    """Made by `learn`. It holds the cases' shapes, and no voxel of their images."""

    exemplars: tuple[Shape, ...]
    network: Network
    histograms: Histograms
    looseness: tuple[float, float] = (1.0, 1.0)
    """The factors on the reach that calibrate the bounds: from clicks alone, and from three outlined planes."""
    stored: bytes = field(default=b"", repr=False)
    """The file that it was read from, if any. Packed anew, its shapes would shift a little each time."""

    @property
    def ndim(self) -> int:
        return self.exemplars[0].grid.ndim

    def looseness_for(self, outlined_planes: int) -> float:
        share = min(outlined_planes / 3, 1)
        return self.looseness[0] ** (1 - share) * self.looseness[1] ** share
