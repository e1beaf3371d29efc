"""A DICOM folder as a PACS or a CD gives it: the list of its series, and one of them as an image."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from curvecast.errors import InputError, UnclearError, naming
from curvecast.files.access import PathLike
from curvecast.files.dicom.frames import Frame, NoImageError, frames_of, is_dicom
from curvecast.files.dicom.pixels import read_frames
from curvecast.files.dicom.stacks import Stack, stacks_of
from curvecast.files.voxels import DAMAGED, Volume, pick_volume
from curvecast.image import Image
from curvecast.series import Series
from curvecast.slicing import RADIOLOGICAL, grey_range

MOST_FILES = 200_000
THUMBNAIL = 128
"""Pixels along the longer side."""


@dataclass(frozen=True, eq=False)
class SeriesChoice:
    """One stack of parallel slices, for a picker. Files too damaged to tell their series make one more."""

    key: str
    """What `read_image` takes as `series`."""
    description: str = ""
    modality: str = ""
    size: tuple[int, ...] = ()
    spacing: tuple[float, ...] = ()
    """In millimetres, and like `size` in the order (x, y, z). Only (x, y) if there is a `problem`."""
    plane: str = ""
    """The nearest of axial, coronal and sagittal. Empty if the files do not say."""
    volumes: int = 0
    is_localiser: bool = False
    problem: str | None = None
    """Why it cannot be opened, as far as the headers tell."""
    stack: Stack | None = field(default=None, repr=False)

    def __str__(self) -> str:
        facts = (
            " ".join(filter(None, (self.modality, self.description))),
            self.plane,
            " × ".join(map(str, self.size)),
            f"{self.volumes} volumes" * (self.volumes > 1),
            "localiser" * self.is_localiser,
            self.problem and f"cannot be opened: {self.problem}",
        )
        return f"{self.key}: {', '.join(filter(None, facts))}"

    @cached_property
    def thumbnail(self) -> np.ndarray | None:
        """The middle slice as bytes (rows, columns), in its true proportions. None if it cannot be decoded."""
        from PIL import Image as Picture

        if not self.stack:
            return None
        frame = self.stack.planes[len(self.stack.planes) // 2][0]
        try:
            plane = Image.from_array(read_frames([frame])[0])
        except InputError:
            return None
        shares = np.interp(np.nan_to_num(plane.values), grey_range(plane), (1, 0) if _is_inverted(frame) else (0, 1))
        extent = np.multiply(frame.source.shape, frame.spacing)
        rows, columns = np.ceil(THUMBNAIL * (extent / extent.max())).astype(int).tolist()
        return np.array(Picture.fromarray((255 * shares).round().astype(np.uint8)).resize((columns, rows)))


def list_series(folder: PathLike) -> list[SeriesChoice]:
    """The stacks in a folder and all below it, or beside a DICOMDIR or another DICOM file. The likeliest is first.

    Only headers are read. Raises `InputError` if there is no image.
    """
    with naming(folder):
        return _choices(Path(folder))


def read_dicom(path: Path, series: str | int | None, volume: Volume) -> Image:
    """One file stands for the stack that it belongs to, among the files beside it."""
    own = [] if _is_whole_folder(path) else frames_of(path)
    choices = _choices(path)
    if series is not None:
        choices = _named(choices, str(series).strip())
    elif own:
        held = {(each.source.series_uid, each.source.uid, each.orientation) for each in own}
        choices = [
            choice
            for choice in choices
            if choice.stack
            and any((each.source.series_uid, each.source.uid, each.orientation) in held for each in choice.stack.frames)
        ]
    stack = _only(choices)
    index = pick_volume((stack.volumes,), volume)
    (steps, origin), frames = stack.grid(index), stack.volume(index)
    slices = tuple((frame.source.path.absolute(), frame.index) for frame in frames)
    return replace(
        Image.from_steps(read_frames(frames), steps, origin),
        series=Series(stack.first.source.series_uid, slices, stack.key, is_placed=bool(stack.first.position)),
        is_inverted=_is_inverted(stack.first),
    )


def _is_inverted(frame: Frame) -> bool:
    return frame.source.photometric == "MONOCHROME1"


def _is_whole_folder(path: Path) -> bool:
    return path.is_dir() or path.name.upper().startswith("DICOMDIR")


def _files(path: Path) -> Iterator[Path]:
    """A DICOMDIR is often out of date, so the files themselves are searched."""
    top = path if path.is_dir() else path.parent
    path.stat()
    os.scandir(top).close()
    for folder, _, names in islice(os.walk(top), None if _is_whole_folder(path) else 1):
        yield from (Path(folder, name) for name in names)


def _choices(path: Path) -> list[SeriesChoice]:
    if len(files := sorted(islice(_files(path), MOST_FILES + 1))) > MOST_FILES:
        raise InputError(f"it holds more than {MOST_FILES:,} files; choose the folder of one study")
    frames, others, damage = [], [], []
    for file in filter(Path.is_file, files):
        try:
            frames += frames_of(file) if is_dicom(file) else []
        except NoImageError as error:
            others.append(str(error))
        except (InputError, OSError) as error:
            damage.append(f"cannot be read: {error.strerror}" if isinstance(error, OSError) else DAMAGED)
    if not frames and not damage:
        hint = next((f"; one file in it{each.removeprefix('it')}" for each in others if "segmentation" in each), "")
        raise InputError(f"the folder holds no DICOM image{hint}")
    stacks = stacks_of(frames)
    numbers = Counter(stack.first.source.series_number for stack in stacks)
    choices = [_describe(stack, is_alone=numbers[stack.first.source.series_number] == 1) for stack in stacks]
    choices.sort(key=lambda each: (bool(each.problem), each.is_localiser, not each.plane, -each.size[2], each.key))
    if damage:
        count = f"the first of {len(damage)} files" if damage[1:] else "one file"
        choices.append(SeriesChoice("damaged", problem=f"{count} {damage[0]}; copy or export the study again"))
    return choices


def _describe(stack: Stack, is_alone: bool) -> SeriesChoice:
    source = stack.first.source
    choice = SeriesChoice(
        key=source.series_number if is_alone and source.series_number else stack.key,
        description=source.description,
        modality=source.modality,
        size=stack.size,
        spacing=stack.first.spacing[::-1],
        plane=RADIOLOGICAL[int(np.abs(stack.normal).argmax())][0].lower() if stack.first.position else "",
        volumes=stack.volumes,
        is_localiser="LOCALIZER" in source.image_type,
        stack=stack,
    )
    try:
        return replace(choice, spacing=tuple(np.linalg.norm(stack.grid()[0], axis=1)[::-1].tolist()))
    except InputError as error:
        return replace(choice, problem=str(error))


def _named(choices: list[SeriesChoice], name: str) -> list[SeriesChoice]:
    def names(choice: SeriesChoice) -> tuple[str, ...]:
        if not (stack := choice.stack):
            return (choice.key,)
        return stack.key, stack.first.source.series_number, stack.first.source.series_uid

    if not (named := [choice for choice in choices if name in names(choice)]):
        raise InputError(f"it has no such series; it holds:{_lines(choices)}")
    return named


def _only(choices: list[SeriesChoice]) -> Stack:
    """Localisers are passed over. A stack with a problem is not: it may be the one that the user means."""
    likely = [each for each in choices if not each.is_localiser] or choices
    if len(likely) == 1 and likely[0].problem:
        raise InputError(likely[0].problem)
    if len(likely) == 1 and likely[0].stack:
        return likely[0].stack
    if keys := [each.key for each in choices if not each.problem]:
        raise UnclearError(f"it holds several stacks of slices; choose one:{_lines(choices)}", "series", keys)
    raise InputError(f"none of its series can be opened:{_lines(choices)}")


def _lines(choices: list[SeriesChoice]) -> str:
    return "".join(f"\n  {choice}" for choice in choices)
