"""The DICOM series that an image was read from, to which its exports refer."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Series:
    uid: str
    slices: tuple[tuple[Path, int], ...]
    """For each index of the image's first array axis: its file, and its frame there, from 0.

    The other two axes are that frame's rows and columns, as they are stored.
    """
    key: str = ""
    """What `read_image` takes as `series` to read it again, whatever else its folder holds by then."""
    is_placed: bool = True
    """Whether the files say where the slices lie in the patient. If not, the axes do not tell left from right."""
