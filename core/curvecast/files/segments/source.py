"""The DICOM slices that an export refers to, and what it takes over from them."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import numpy as np
import pydicom
from pydicom import Dataset
from pydicom.uid import generate_uid

from curvecast.errors import InputError, naming
from curvecast.files.access import replacing
from curvecast.files.dicom.frames import GROUPS
from curvecast.files.segments.names import distinct, one_line
from curvecast.files.voxels import decoding
from curvecast.image import Image

OTHERWISE = "export NIfTI or NRRD instead"
FUNCTIONAL_GROUPS = {**GROUPS, "ReferencedSegmentNumber": "SegmentIdentificationSequence"}
IDENTIFIERS = ("StudyInstanceUID", "SeriesInstanceUID", "SOPClassUID", "SOPInstanceUID")
BLANK_IF_UNKNOWN = (
    *("PatientName", "PatientID", "PatientBirthDate", "PatientSex", "PositionReferenceIndicator"),
    *("StudyDate", "StudyTime", "StudyID", "AccessionNumber", "ReferringPhysicianName"),
)
COPIED = (
    *("StudyInstanceUID", "StudyDescription", "IssuerOfPatientID"),
    *("PatientIdentityRemoved", "DeidentificationMethod", "DeidentificationMethodCodeSequence"),
)
UNFIT = "the source series has a value that cannot be copied into the export"


@dataclass(frozen=True, eq=False)
class SourceSeries:
    frames: list[tuple[Dataset, int]]
    """For each slice of the image: its file's header, and its frame there, from 0."""
    positions: np.ndarray
    """(slices, 3): where each says that its first pixel is. Exports repeat these, to lie exactly on its planes."""

    @classmethod
    def of(cls, image: Image) -> Self:
        """Raises `InputError` if the files are gone or have changed, or lack what an export must refer to."""
        assert image.series
        if not image.series.is_placed:
            raise InputError(f"the source series does not say where its slices lie in the patient; {OTHERWISE}")
        headers = {path: _header_of(path) for path in dict(image.series.slices)}
        frames = [(headers[path], frame) for path, frame in image.series.slices]
        with decoding(f"the source series does not give each slice's position; {OTHERWISE}"):
            positions = np.array([list(of_frame(*frame, "ImagePositionPatient")) for frame in frames], float)
            misses = image.to_indices(positions) - np.arange(len(frames))[:, None] * [1, 0, 0]
        if not np.abs(misses).max() < 0.25:
            raise InputError(f"the source series does not place each slice where the image has it; {OTHERWISE}")
        return cls(frames, positions)

    @property
    def header(self) -> Dataset:
        return self.frames[0][0]

    @property
    def frame_of_reference(self) -> str:
        """Anonymisers often remove it. Then every export of the series gets the same new one."""
        return self.header.get("FrameOfReferenceUID") or generate_uid(entropy_srcs=[self.header.SeriesInstanceUID])

    def reference(self, index: int) -> Dataset:
        """To one slice."""
        header, frame = self.frames[index]
        reference = instance_of(header)
        if "PerFrameFunctionalGroupsSequence" in header or int(header.get("NumberOfFrames") or 1) > 1:
            reference.ReferencedFrameNumber = frame + 1
        return reference

    def instances(self) -> list[Dataset]:
        """A reference to each file."""
        return [instance_of(header) for header in {id(header): header for header, _ in self.frames}.values()]

    def adopt(self, export: Dataset, description: str, names: Iterable[str]) -> None:
        """Make an export a new series of the source's patient and study. `names` are the user's words in it."""
        for keyword in (*BLANK_IF_UNKNOWN, *COPIED):
            if keyword in self.header:
                export[keyword] = deepcopy(self.header[keyword])
            elif keyword in BLANK_IF_UNKNOWN:
                setattr(export, keyword, None)
        # Some planning systems refuse UTF-8, so it is used only where it is needed.
        if characters := self.header.get("SpecificCharacterSet") if "".join(names).isascii() else "ISO_IR 192":
            export.SpecificCharacterSet = characters
        export.SOPInstanceUID, export.SeriesInstanceUID = generate_uid(None), generate_uid(None)
        export.FrameOfReferenceUID = self.frame_of_reference
        export.SeriesNumber, export.InstanceNumber, export.SeriesDescription = 900, 1, description
        export.InstanceCreationDate, export.InstanceCreationTime = datetime.now().strftime("%Y%m%d %H%M%S").split()
        export.Manufacturer = export.ManufacturerModelName = "curvecast"
        export.SoftwareVersions = version("curvecast")


def _header_of(path: Path) -> Dataset:
    # Its name is left out of the message, since a source's folders are often named for the patient.
    with naming("a file of the source series"), path.open("rb") as file, decoding():
        header = pydicom.dcmread(file, stop_before_pixels=True, force=True)
        missing = [keyword for keyword in IDENTIFIERS if not header.get(keyword)]
    if missing:
        raise InputError(f"the source series has no {' and no '.join(missing)}; {OTHERWISE}")
    return header


def save(export: Dataset, path: Path) -> None:
    """Encoded first, so that a full disk is told from a value that cannot be encoded."""
    with decoding(UNFIT):
        export.save_as(encoded := BytesIO(), enforce_file_format=True)
    with replacing(path) as draft:
        draft.write_bytes(encoded.getbuffer())


def of_frame(header: Dataset, frame: int, keyword: str) -> Any:
    """A value from the frame's own functional group, or the shared one, or the top level. None if none has it."""
    group = FUNCTIONAL_GROUPS[keyword]
    own, shared = header.get("PerFrameFunctionalGroupsSequence"), header.get("SharedFunctionalGroupsSequence")
    for groups in (own[frame] if own else Dataset(), *(shared or ())):
        if groups.get(group) and keyword in groups[group][0]:
            return groups[group][0].get(keyword)
    return header.get(keyword)


def item(**values: Any) -> Dataset:
    dataset = Dataset()
    for keyword, value in values.items():
        setattr(dataset, keyword, value)
    return dataset


def instance_of(header: Dataset) -> Dataset:
    return item(ReferencedSOPClassUID=header.SOPClassUID, ReferencedSOPInstanceUID=header.SOPInstanceUID)


def long_strings(names: Iterable[str], spare: int = 0) -> list[str]:
    """Distinct names that fit DICOM's LO, with `spare` characters left. A backslash would split the value."""
    return distinct((one_line(name).replace("\\", "/") for name in names), 64 - spare)
