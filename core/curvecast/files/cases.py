"""A finished case as a folder that holds `image.*` and `label.*`."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np

from curvecast.errors import InputError, naming
from curvecast.files.access import PathLike, make_folder
from curvecast.files.images import SUFFIXES, read_image, read_mask, write_image
from curvecast.image import Image
from curvecast.learning.cases import MOST_CASES, Case

CASE_NAMES = ("image.nii.gz", "label.nii.gz")


def read_case(folder: PathLike, labels: Collection[int] = ()) -> Case:
    """`labels` are the values that make up the structure: by default, all but 0. Raises `InputError`."""
    image, label = case_files(folder)
    loaded = read_image(image), read_mask(label, labels)
    with naming(label):
        return Case.of(*loaded)


def read_cases(
    folders: Sequence[Path], labels: Collection[int] = (), each: Callable[[], None] = lambda: None
) -> list[Case]:
    """Every folder is checked before the first is read. `each` is called between cases."""
    if len(folders) > MOST_CASES:
        raise InputError(f"there are {len(folders):,} cases, and the limit is {MOST_CASES}")
    for folder in folders:
        case_files(folder)
    cases = []
    for folder in folders:
        each()
        cases.append(read_case(folder, labels))
    return cases


def case_files(folder: PathLike) -> tuple[Path, Path]:
    with naming(folder):
        found = [_named(Path(folder), stem) for stem in ("image", "label")]
        for stem, paths in zip(("image", "label"), found, strict=True):
            if len(paths) != 1:
                held = " and ".join(path.name for path in paths) or "none"
                raise InputError(
                    f"a case's folder holds one file named {stem}.*, such as {stem}.nii.gz; this has {held}"
                )
        return found[0][0], found[1][0]


def case_folders(folder: PathLike) -> list[Path]:
    """The folders within this one that hold a label, or else this one."""
    with naming(folder):
        within = [path for path in sorted(Path(folder).iterdir()) if path.is_dir() and _named(path, "label")]
        return within if within and not _named(Path(folder), "label") else [Path(folder)]


def write_case(image: Image, mask: np.ndarray, folder: PathLike) -> None:
    make_folder(folder)
    for name, values in zip(CASE_NAMES, (image.values, mask), strict=True):
        write_image(image.with_values(values), Path(folder) / name)


def _named(folder: Path, stem: str) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if path.name.lower() in {stem + suffix for suffix in SUFFIXES}]
