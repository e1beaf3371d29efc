"""How an image is cut and turned for showing: radiological or seismic views of its own slices, never resampled."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from curvecast.image import Image

# For the view across each LPS axis: its name, and the LPS axis and sign that run right and down the screen.
RADIOLOGICAL = {2: ("Axial", (0, 1), (1, 1)), 0: ("Sagittal", (1, 1), (2, -1)), 1: ("Coronal", (0, 1), (2, -1))}
LETTERS = ("RL", "AP", "IS")
LEVELS = {"time": "Time slice", "depth": "Depth slice", None: "Z slice"}


@dataclass(frozen=True)
class Slicing:
    """Array axes: `across` steps through the slices, and is None for a 2D image. `right` and `down` span the screen."""

    name: str
    across: int | None
    right: int
    down: int
    mirrored: bool = False
    upside_down: bool = False
    letters: str = ""
    """The patient's directions at the left, right, top and bottom edge."""

    def cut(self, values: np.ndarray, index: int) -> np.ndarray:
        """One slice as (rows, columns), in the order of rising indices."""
        plane = values if self.across is None else values[(slice(None),) * self.across + (index,)]
        return plane if self.down < self.right else plane.T


def slicings_of(image: Image) -> list[Slicing]:
    """One for a flat image, and otherwise three. The first shows inlines, or thick slices as acquired."""
    if image.ndim == 2:
        return [Slicing("Section" if image.survey else "Image", None, right=1, down=0)]
    if image.survey:
        level = Slicing(LEVELS[image.survey.domain], 0, right=2, down=1)
        return _whole(image, [Slicing("Inline", 1, right=2, down=0), Slicing("Crossline", 2, right=1, down=0), level])
    cosines = image.steps / image.array_spacing[:, None]
    axes = max(permutations(range(3)), key=lambda axes: np.abs(cosines[axes, range(3)]).sum())
    slicings = []
    for normal, (name, *screen) in RADIOLOGICAL.items():
        right, down = (axes[lps] for lps, _ in screen)
        mirrored, upside_down = (bool(cosines[axes[lps], lps] * sign < 0) for lps, sign in screen)
        letters = "".join(LETTERS[lps][::sign] for lps, sign in screen if not image.series or image.series.is_placed)
        slicings.append(Slicing(name, axes[normal], right, down, mirrored, upside_down, letters))
    thick = 1.5 * image.array_spacing.min()
    return sorted(_whole(image, slicings), key=lambda each: image.array_spacing[each.across] <= thick)


def grey_range(image: Image, percent: float | None = None) -> tuple[float, float]:
    """The values to show as black and white at first. Seismic amplitudes have 0 as middle grey.

    `percent` of the values lie within the range.
    """
    stride = max(1, round((image.values.size / 300_000) ** (1 / image.ndim)))
    values = image.values[(slice(None, None, stride),) * image.ndim].astype(float)
    values = values[np.isfinite(values)]
    if image.survey and values.any():
        peak = np.abs(values).max()
        if abs((values / peak).mean()) < 0.25 * (values / peak).std():
            clip = float(np.percentile(np.abs(values[values != 0]), percent or 99))
            return -clip, clip
    for percentiles in (
        ((50 - percent / 2, 50 + percent / 2) if percent else (0.5, 99.9), (0, 100)) if values.size else ()
    ):
        low, high = np.percentile(values, percentiles)
        if low < high:
            return float(low), float(high)
    return 0.0, float(np.abs(values).max(initial=0)) or 1.0


def _whole(image: Image, slicings: list[Slicing]) -> list[Slicing]:
    """Those that are more than one voxel wide and high."""
    return [each for each in slicings if {each.right, each.down} <= set(image.long_axes)]
