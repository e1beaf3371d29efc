"""DICOM frames sorted into stacks of parallel slices, and each stack onto one grid."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from curvecast.errors import InputError
from curvecast.files.dicom.frames import Frame
from curvecast.files.voxels import DAMAGED
from curvecast.lazy import check_holdable

TOLERANCE = 0.1
"""How far any pixel may lie from its place on the grid, in voxels along each axis."""
SAME_PLANE = 0.005
"""In millimetres."""
PARALLEL = 0.005
"""The difference in direction cosines up to which slices are meant as one stack."""
RESAMPLE = "export the whole series again or, if it was acquired so, resample it to NIfTI with dcm2niix or 3D Slicer"


@dataclass(frozen=True, eq=False)
class Stack:
    """The frames of one series that share a size and an orientation."""

    frames: list[Frame]

    @property
    def first(self) -> Frame:
        return self.frames[0]

    @cached_property
    def key(self) -> str:
        """The series number, and a digest that tells this stack from any other with that number."""
        source, frame = self.first.source, self.first
        facts = (source.series_uid, source.shape, source.photometric, source.reference_uid, frame.spacing)
        digest = hashlib.sha256(repr((facts, [round(each * 1000) for each in frame.orientation])).encode())
        return f"{source.series_number or 0}-{digest.hexdigest()[:6]}"

    @cached_property
    def normal(self) -> np.ndarray:
        along, down = np.reshape(self.first.orientation or (1.0, 0, 0, 0, 1, 0), (2, 3))
        return np.cross(along, down)

    @cached_property
    def planes(self) -> list[list[Frame]]:
        """The frames at each position, along the normal. Unplaced frames are stacked as their file stores them."""
        if not self.first.position:
            by_index = defaultdict(list)
            for frame in sorted(self.frames, key=lambda frame: frame.order):
                by_index[0 if frame.source.is_film else frame.index].append(frame)
            return list(by_index.values())
        heights = np.array([frame.position for frame in self.frames]) @ self.normal
        order = heights.argsort(kind="stable")
        parts = np.split(order, np.flatnonzero(np.diff(heights[order]) > SAME_PLANE) + 1)
        return [sorted((self.frames[each] for each in part), key=lambda frame: frame.order) for part in parts]

    @property
    def volumes(self) -> int:
        return min(map(len, self.planes))

    @property
    def size(self) -> tuple[int, int, int]:
        return (*self.first.source.shape[::-1], len(self.planes))

    def volume(self, index: int) -> list[Frame]:
        return [plane[index] for plane in self.planes]

    def grid(self, index: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The `Image.steps` and origin of one volume. Raises `InputError` unless every frame lies on that grid."""
        self._check()
        frames, first = self.volume(index), self.planes[0][index]
        if not first.position:
            return np.diag([*first.spacing[::-1], first.thickness])[::-1], np.zeros(3)
        positions = np.array([frame.position for frame in frames])
        sides = np.array([np.reshape(each.orientation, (2, 3))[::-1] * np.c_[list(each.spacing)] for each in frames])
        step = (positions[-1] - positions[0]) / (len(frames) - 1) if frames[1:] else self.normal * first.thickness
        exact = np.vstack([step, sides[0]])
        lengths = np.linalg.norm(exact, axis=1, keepdims=True)
        if abs(np.linalg.det(exact)) <= 0.1 * lengths.prod():
            raise InputError("its slices lie side by side, or their orientation is not valid, so it is not a volume")
        # Headers round their numbers, so right angles are restored wherever the pixels allow it.
        left, _, right = np.linalg.svd(sides[0] / lengths[1:], full_matrices=False)
        normal = np.cross(*(square := left @ right)[::-1])
        upright = np.vstack([normal * (step @ normal), square * np.c_[list(first.spacing)]])
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * np.subtract(first.source.shape, 1)
        points = (positions - positions[0])[:, None] + corners @ sides
        for steps in (upright, exact):
            expected = np.arange(len(frames))[:, None, None] * steps[0] + corners @ steps[1:]
            misses = np.abs((points - expected) @ np.linalg.inv(steps)).max((1, 2))
            if misses.max() <= TOLERANCE:
                return steps, positions[0]
        raise InputError(_misfit(np.diff(positions @ normal), misses))

    def _check(self) -> None:
        check_holdable(self.size)
        if "MOSAIC" in self.first.source.image_type:
            raise InputError("its slices are tiled into mosaics; convert it to NIfTI with dcm2niix")
        for number, plane in enumerate(self.planes, 1):
            if any(frame.source.is_cut for frame in plane):
                raise InputError(f"slice {number} of {len(self.planes)} {DAMAGED}; copy or export the series again")
        counts = np.array([len(plane) for plane in self.planes])
        if counts.min() < counts.max():
            odd = int(np.abs(counts - np.median(counts)).argmax())
            raise InputError(
                f"its positions hold from {counts.min()} to {counts.max()} images each, as at slice {odd + 1} of"
                f" {len(counts)}, so some are duplicates or missing; remove the extra files, or export the series again"
            )
        if self.first.position and any(len({frame.order for frame in plane}) < len(plane) for plane in self.planes[1:]):
            raise InputError("it holds duplicates that no header tells apart; put each copy in a folder of its own")


def stacks_of(frames: Iterable[Frame]) -> list[Stack]:
    """Copies of one file count once."""
    unique = {
        (each.source.series_uid, each.source.uid, each.position, each.orientation, each.order): each for each in frames
    }
    alike: dict[tuple, list[list[Frame]]] = defaultdict(list)
    for frame in sorted(unique.values(), key=lambda frame: (frame.orientation, frame.spacing, frame.source.uid)):
        source = frame.source
        parts = alike[source.series_uid, source.shape, source.photometric, source.reference_uid, bool(frame.position)]
        if part := next((part for part in reversed(parts) if _are_parallel(part[0], frame)), None):
            part.append(frame)
        else:
            parts.append([frame])
    return [Stack(part) for parts in alike.values() for part in parts]


def _are_parallel(one: Frame, other: Frame) -> bool:
    return all(abs(a - b) <= PARALLEL for a, b in zip(one.orientation, other.orientation, strict=True))


def _misfit(gaps: np.ndarray, misses: np.ndarray) -> str:
    usual, count = np.sort(gaps)[(len(gaps) - 1) // 2], len(misses)
    if np.ptp(gaps) <= TOLERANCE * usual and np.abs(np.cumsum(gaps - gaps.mean())).max() <= TOLERANCE * usual:
        return f"slice {misses.argmax() + 1} of {count} is shifted, turned or scaled against the others; {RESAMPLE}"
    multiples = gaps / usual
    if np.abs(multiples - multiples.round()).max() <= TOLERANCE and multiples.min() > 0.5 and multiples.max() > 1.5:
        after = int((multiples > 1.5).argmax())
        return (
            f"slices are missing: the gap after slice {after + 1} of {count} is {gaps[after]:.4g} mm, where others are"
            f" {usual:.4g} mm; {RESAMPLE}"
        )
    return f"its slices are unevenly spaced, from {gaps.min():.4g} to {gaps.max():.4g} mm apart; {RESAMPLE}"
