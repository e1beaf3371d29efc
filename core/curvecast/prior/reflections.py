"""How a plane of the image looks round a curve: waveform, dip and strength, whatever its offset and scale.

Places are continuous indices (..., 2) within the plane. A section's axes have unlike units, so lengths are in voxels.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import ndimage

from curvecast.grid import Grid, unit
from curvecast.image import Image
from curvecast.placing import Placed

SHORTEST, LONGEST = 4, 40
"""Wavelengths, in voxels."""
LAGS = np.linspace(-1, 1, 11)
"""Where a waveform is sampled, in wavelengths."""
BROADEST = 0.3
"""In seismic, less than this share of the variance is broader than a wave. In MR, over half of it is."""
SMOOTHEST = 0.25
"""And more than this share outlasts a slight blur. Of white noise an eighth does."""
TAPER = np.exp(-1.7 * LAGS**2).astype(np.float32)


class Look(NamedTuple):
    """The waveform (..., lags), the log of the energy, and how much more of it lies ahead than behind."""

    waveform: np.ndarray
    strength: np.ndarray
    contrast: np.ndarray


@dataclass(frozen=True, eq=False)
class Reflections:
    """Arrays on `box`. Near the curve, the amplitude of `values` and the mean of `energy` are about 1."""

    box: Grid
    wavelength: float
    values: np.ndarray
    energy: np.ndarray
    facing: np.ndarray
    """The structure tensor as a complex number: its angle is twice that of the layers' normal."""

    @classmethod
    def around(cls, image: Image, mark: Placed, curve: np.ndarray, margin: float) -> Self | None:
        """None if the image is blank along the curve, or is not seismic: it has no survey, and does not look it."""
        box, raw = _read(image, mark, curve, margin + LONGEST)
        near = (curve + np.arange(-8, 9, 2)[:, None, None] * normals_of(np.gradient(curve, axis=0))).reshape(-1, 2)
        near_cells = box.nearest(near)
        values = ndimage.gaussian_filter(raw, 0.8, mode="nearest", truncate=3)
        down, along = np.gradient(values)
        slopes = down + 1j * along
        power = np.mean(np.abs(slopes[near_cells]) ** 2)
        if power < 1e-12:
            return None
        # Bends against slopes give the shortest waves that matter. The dominant ones are about half as long again.
        wave = np.sqrt(power / (np.mean(ndimage.laplace(values, mode="nearest")[near_cells] ** 2) + 1e-6 * power))
        wavelength = float(np.clip(3 * np.pi * wave, SHORTEST, LONGEST))
        if not (image.survey or _is_wavy(raw, values, wavelength)):
            return None
        energy, facing = (
            ndimage.gaussian_filter(part / power, 0.22 * wavelength, mode="nearest", truncate=3)
            for part in (down**2 + along**2, slopes**2)
        )
        return cls(box, wavelength, values / float(np.sqrt(power) * wavelength / (2 * np.pi)), energy, facing)

    def layers(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The layers' unit normals, of either sign, and their coherence from 0 to 1. Faint layers have little."""
        facing = self.box.look_up(self.facing, places)
        angles, energy = np.angle(facing) / 2, self.energy[self._cells(places)]
        return np.stack([np.cos(angles), np.sin(angles)], -1), np.abs(facing) / (energy + 0.3)

    def look(self, places: np.ndarray, normals: np.ndarray) -> Look:
        """Along unit normals. A waveform's length is near 1 if it is strong, and less if it is faint."""
        lags = self.wavelength * LAGS[:, None]
        waveform = self.box.look_up(self.values, places[..., None, :] + lags * normals[..., None, :])
        waveform = (waveform - (waveform @ TAPER**2)[..., None] / (TAPER @ TAPER)) * TAPER
        waveform /= np.sqrt(np.einsum("...i,...i->...", waveform, waveform) + 1)[..., None]
        behind, strength, ahead = (
            np.log(self.energy[self._cells(places + lag * self.wavelength * normals)] + 0.02) for lag in (-1, 0, 1)
        )
        return Look(waveform, strength, np.tanh((ahead - behind) / 2))

    def _cells(self, places: np.ndarray) -> tuple[np.ndarray, ...]:
        return tuple(index.T for index in self.box.nearest(places))


def normals_of(tangents: np.ndarray) -> np.ndarray:
    return unit(tangents[..., ::-1] * [1, -1])


def _is_wavy(raw: np.ndarray, smooth: np.ndarray, wavelength: float) -> bool:
    broad = ndimage.gaussian_filter(smooth[::2, ::2], wavelength / 4, truncate=3)
    return bool(broad.var() < BROADEST * smooth.var() and smooth.var() > SMOOTHEST * raw.var())


def _read(image: Image, mark: Placed, curve: np.ndarray, margin: float) -> tuple[Grid, np.ndarray]:
    """Only the box round the curve, with mean 0 and no value beyond 1. A voxel that is not a number is 0."""
    axes = [image.long_axes[axis] for axis in mark.across]
    plane = Grid(np.zeros(2), np.ones(2), tuple(image.values.shape[axis] for axis in axes))
    box, index = plane.around(curve, margin), mark.plane.slice if mark.plane else 0
    within = dict(zip(axes, plane.box_of(box), strict=True))
    values = np.array(image.values[tuple(within.get(axis, index) for axis in range(image.ndim))], float)
    finite = np.isfinite(values)
    values = np.where(finite, values - values.sum(where=finite) / max(1, finite.sum()), 0)
    return box, (values / (np.abs(values).max() or 1)).astype(np.float32)
