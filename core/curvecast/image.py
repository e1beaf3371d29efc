"""An image with its geometry: the one place where physical space and array order meet."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from curvecast.errors import InputError
from curvecast.lazy import AT_ONCE
from curvecast.series import Series
from curvecast.survey import Survey

if TYPE_CHECKING:
    import SimpleITK as sitk

ImageLike: TypeAlias = "Image | np.ndarray | sitk.Image"
"""What `Image.of` takes."""


@dataclass(frozen=True, eq=False)
class Forms:
    """The fields that place a NIfTI file. Readers choose differently among them, so a result repeats them all."""

    fields: dict[str, Any]
    geometry: tuple[tuple[float, ...], ...]
    """The `Image.geometry` that they stand for. They do not apply to an image that has been cropped or moved."""


@dataclass(frozen=True, eq=False, repr=False)
class Image:
    """A 2D or 3D scalar image.

    `values` is in NumPy's axis order, (z, y, x) or (y, x). `spacing`, `origin` and the flattened `direction` matrix
    are in SimpleITK's order, (x, y, z), and in physical units: LPS millimetres for a volume. The values of a large
    seismic cube are `LazyTraces`, which read from the file when they are indexed. The axes of a tilted stack are not
    at right angles.
    """

    values: np.ndarray
    spacing: tuple[float, ...]
    origin: tuple[float, ...]
    direction: tuple[float, ...]
    survey: Survey | None = None
    """Of a seismic section or cube."""
    series: Series | None = None
    """Of an image that was read from DICOM."""
    is_inverted: bool = False
    """Whether low values are meant to be shown as white. The values themselves are as they were stored."""
    forms: Forms | None = None
    """Of an image that was read from NIfTI."""

    def __post_init__(self) -> None:
        if self.ndim not in (2, 3) or sum(count > 1 for count in self.values.shape) < 2:
            raise InputError(f"expected a 2D or 3D image, but its size is {' × '.join(map(str, self.size))}")
        if (len(self.spacing), len(self.origin), len(self.direction)) != (self.ndim, self.ndim, self.ndim**2):
            raise InputError(f"spacing, origin and direction do not suit a {self.ndim}D image")
        if not np.isfinite([*self.spacing, *self.origin, *self.direction]).all() or min(self.spacing) <= 0:
            raise InputError("the image's geometry must be finite, and its spacing positive")
        if abs(np.linalg.det(np.reshape(self.direction, (self.ndim, self.ndim)))) < 1e-6:
            raise InputError("the image's axes do not span its space")
        if self.values.dtype.kind not in "biuf":
            raise InputError(f"expected real numbers, but the image holds {self.values.dtype}")

    def __repr__(self) -> str:
        spacing = " × ".join(f"{step:g}" for step in self.spacing)
        return f"<Image: {' × '.join(map(str, self.size))} of {self.values.dtype}, spacing {spacing}>"

    @staticmethod
    def of(given: ImageLike, like: "Image | None" = None) -> "Image":
        """From an image, a SimpleITK image or an array. An array lies on the grid of `like`, or else has spacing 1."""
        if isinstance(given, Image):
            return given
        if isinstance(given, np.ndarray):
            return like.with_values(given) if like else Image.from_array(given)
        import SimpleITK as sitk

        if not isinstance(given, sitk.Image):
            hint = "; read a file with read_image" * isinstance(given, str | PathLike)
            raise InputError(f"expected an Image, a NumPy array or a SimpleITK image, not {type(given).__name__}{hint}")
        if (channels := given.GetNumberOfComponentsPerPixel()) > 1:
            raise InputError(f"expected one number a voxel, but the SimpleITK image has {channels}")
        return Image(sitk.GetArrayFromImage(given), given.GetSpacing(), given.GetOrigin(), given.GetDirection())

    @classmethod
    def from_array(cls, values: ArrayLike, spacing: ArrayLike = 1.0) -> Self:
        """An image with its origin at 0 and no rotation. `spacing` is one number or (x, y, z)."""
        array = np.asarray(values)
        steps = np.full(array.ndim, spacing, float) if np.ndim(spacing) == 0 else np.ravel(spacing).astype(float)
        return cls(array, tuple(steps.tolist()), (0.0,) * array.ndim, tuple(np.eye(array.ndim).ravel().tolist()))

    @classmethod
    def from_steps(cls, values: np.ndarray, steps: ArrayLike, origin: ArrayLike) -> Self:
        """An image with these `steps`, whose first voxel lies at `origin`."""
        columns = np.asarray(steps, float)[::-1].T
        spacing = np.linalg.norm(columns, axis=0)
        direction = columns / np.where(spacing > 0, spacing, 1)
        start = np.asarray(origin, float)
        return cls(values, tuple(spacing.tolist()), tuple(start.tolist()), tuple(direction.ravel().tolist()))

    def with_values(self, values: ArrayLike) -> Self:
        """Other values, such as a mask or a result, on the same grid."""
        if (array := np.asarray(values)).shape != self.values.shape:
            raise InputError(f"the array has the shape {array.shape}, but the image's values have {self.values.shape}")
        return replace(self, values=array)

    def to_sitk(self) -> "sitk.Image":
        """A copy, with the same geometry. A mask becomes bytes of 0 and 1."""
        import SimpleITK as sitk

        values = np.asarray(self.values)
        made = sitk.GetImageFromArray(values.view(np.uint8) if values.dtype == bool else values, False)
        made.SetSpacing(self.spacing)
        made.SetOrigin(self.origin)
        made.SetDirection(self.direction)
        return made

    @property
    def ndim(self) -> int:
        return self.values.ndim

    @property
    def size(self) -> tuple[int, ...]:
        """Voxels along (x, y, z)."""
        return self.values.shape[::-1]

    @property
    def geometry(self) -> tuple[tuple[float, ...], ...]:
        """Size, spacing, origin and direction."""
        return self.size, self.spacing, self.origin, self.direction

    @property
    def is_sheared(self) -> bool:
        """Whether the axes miss right angles by more than rounding."""
        direction = np.reshape(self.direction, (self.ndim, self.ndim))
        return bool(np.abs(direction.T @ direction - np.eye(self.ndim)).max() > 1e-5)

    @property
    def voxel_size(self) -> float:
        """The volume or area of one voxel. On a sheared grid it is less than the product of the spacings."""
        return float(abs(np.linalg.det(self.steps)) if self.is_sheared else np.prod(self.spacing))

    @cached_property
    def steps(self) -> np.ndarray:
        """Row n is the physical vector from one voxel to the next along array axis n."""
        return (np.reshape(self.direction, (self.ndim, self.ndim)) * self.spacing).T[::-1]

    @property
    def array_spacing(self) -> np.ndarray:
        """The spacing along each array axis."""
        return np.array(self.spacing[::-1])

    @property
    def long_axes(self) -> list[int]:
        """The array axes with more than one voxel. A volume of one slice is sampled as a 2D image."""
        return [axis for axis, count in enumerate(self.values.shape) if count > 1]

    @property
    def bearings(self) -> np.ndarray:
        """Row n is the physical unit vector along the nth long axis. A volume of one slice counts as a picture."""
        return self.steps / self.array_spacing[:, None] if len(self.long_axes) == self.ndim else np.eye(2)[::-1]

    def other_order(self, axis: int) -> int:
        """An array axis as SimpleITK numbers it, or the other way round."""
        return self.ndim - 1 - axis

    def holds(self, indices: np.ndarray) -> np.ndarray:
        """Which continuous array indices (n, ndim) lie in one of the voxels."""
        return are_within(indices, self.values.shape)

    def to_physical(self, indices: ArrayLike) -> np.ndarray:
        """Continuous array indices (..., ndim) to physical points (..., ndim). Voxel centres have whole indices."""
        return np.asarray(indices, float) @ self.steps + self.origin

    def to_indices(self, points: ArrayLike) -> np.ndarray:
        """Physical points (..., ndim) to continuous array indices (..., ndim)."""
        return (np.asarray(points, float) - self.origin) @ np.linalg.inv(self.steps)


def are_within(indices: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Which continuous indices (..., len(shape)) lie in a cell of an array."""
    return np.asarray(((indices > -0.5) & (indices < np.subtract(shape, 0.5))).all(-1))


def to_world(image: Image, points: ArrayLike) -> np.ndarray | None:
    """Physical points (..., ndim) of a section or a cube to eastings and northings (..., 2). None if not known."""
    if image.survey is None or image.survey.world is None:
        return None
    return interpolate(image.survey.world, image.to_indices(points)[..., 1:])


def interpolate(table: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """The vectors of a table (*shape, n) at continuous indices (..., len(shape)). Past its ends they go straight on."""
    low = np.clip(np.floor(np.nan_to_num(indices)), 0, np.subtract(table.shape[:-1], 2)).astype(int)
    shares, total = indices - low, np.zeros((*indices.shape[:-1], table.shape[-1]))
    for corner in product((0, 1), repeat=table.ndim - 1):
        weights = np.where(corner, shares, 1 - shares).prod(-1, keepdims=True)
        total += weights * table[tuple(np.moveaxis(low + corner, -1, 0))]
    return total


def extremes(image: Image) -> tuple[float, float, float] | None:
    """The least, greatest and mean of the finite values, read a slab at a time. None if there are none."""
    rows, slabs = image.values.shape[1], []
    thickness = max(1, AT_ONCE * rows // image.values.size)
    for first in range(0, rows, thickness):
        slab = image.values[:, first : first + thickness]
        if (finite := slab[np.isfinite(slab)]).size:
            slabs.append((finite.min(), finite.max(), finite.mean(dtype=float), finite.size))
    if not slabs:
        return None
    lows, highs, means, counts = np.array(slabs, float).T
    return float(lows.min()), float(highs.max()), float(means @ (counts / counts.sum()))
