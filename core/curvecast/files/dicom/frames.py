"""What the headers of DICOM files say about each frame: which series it belongs to, and where it lies."""

import re
from collections.abc import Iterable, MutableSequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from curvecast.errors import InputError
from curvecast.files.voxels import DAMAGED, MOST_VOLUMES, decoding, most_held
from curvecast.lazy import check_holdable

if TYPE_CHECKING:
    from pydicom import Dataset

GROUPS = {
    "ImagePositionPatient": "PlanePositionSequence",
    "ImageOrientationPatient": "PlaneOrientationSequence",
    **dict.fromkeys(("PixelSpacing", "SliceThickness", "SpacingBetweenSlices"), "PixelMeasuresSequence"),
    **dict.fromkeys(("RescaleSlope", "RescaleIntercept"), "PixelValueTransformationSequence"),
    **dict.fromkeys(("DimensionIndexValues", "TemporalPositionIndex"), "FrameContentSequence"),
    "EffectiveEchoTime": "MREchoSequence",
    "DiffusionBValue": "MRDiffusionSequence",
}
"""The functional group in which an enhanced file keeps each attribute."""
ORDER = (
    *("EchoTime", "EffectiveEchoTime", "DiffusionBValue", "TemporalPositionIdentifier", "TemporalPositionIndex"),
    *("TriggerTime", "AcquisitionNumber", "InstanceNumber", "DimensionIndexValues"),
)
"""What tells apart the frames at one position, and so numbers the volumes."""
VITAL = ("ImagePositionPatient", "ImageOrientationPatient", "PixelSpacing", "RescaleSlope", "RescaleIntercept")
IDENTIFIERS = ("PatientName", "PatientID", "OtherPatientIDs", "AccessionNumber", "StudyID")
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = rf"\d{{8}}|(?:19|20)\d\d[-./]?\d\d[-./]?\d\d|\d\d?[-./]\d\d?[-./]\d{{2,4}}|\d\d?[-. ]?{MONTH}[-. ]?\d{{2,4}}"
TIMES = {0x00181063, 0x00181065}
"""Frame Time and Frame Time Vector, one of which steps through the frames of a film."""
SEGMENTATION = "a segmentation (DICOM {}), not an image; open the series that it was drawn on, and import it there"

Facts = dict[str, tuple[float, ...]]


class NoImageError(InputError):
    """A sound DICOM object of another kind."""


@dataclass(frozen=True)
class FileHeader:
    """What the frames of one file share. No text in it identifies the patient."""

    path: Path
    uid: str
    series_uid: str
    series_number: str
    description: str
    modality: str
    image_type: tuple[str, ...]
    shape: tuple[int, int]
    photometric: str
    reference_uid: str
    is_film: bool
    is_cut: bool
    """Whether the file is too short for its pixels."""


@dataclass(frozen=True)
class Frame:
    source: FileHeader
    index: int
    position: tuple[float, ...]
    """Of its first pixel, in LPS millimetres. Empty if the file does not say, and so is `orientation`."""
    orientation: tuple[float, ...]
    """The unit vectors along a row and down a column."""
    spacing: tuple[float, ...]
    """Between rows, and between columns."""
    thickness: float
    rescale: tuple[float, float]
    order: tuple[tuple[Any, ...], ...]


def is_dicom(path: Path) -> bool:
    """By its preamble or, in an old file that has none, by its first element."""
    with path.open("rb") as file:
        start = file.read(132)
    return start[128:] == b"DICM" or bool(re.match(rb"[\x02\x08]\0[\0-\x18]\0([A-Z]{2}|[\0-\x40]\0\0\0)", start))


def frames_of(path: Path) -> list[Frame]:
    """From the header alone. Raises `NoImageError`, or `InputError` for a damaged file."""
    import pydicom

    with path.open("rb") as file, decoding():
        header = pydicom.dcmread(file, stop_before_pixels=True, force=True)
        _check_is_image(header)
        count = int(header.get("NumberOfFrames") or 1)
        own = header.get("PerFrameFunctionalGroupsSequence") or ()
        if not (0 < count <= MOST_VOLUMES and header.Rows and header.Columns and len(own) in (0, count)):
            raise InputError(DAMAGED)
        check_holdable((header.Columns, header.Rows, count), header.get("SamplesPerPixel") or 1)
        syntax = header.file_meta.get("TransferSyntaxUID")
        is_packed = bool(syntax) and (not syntax.is_transfer_syntax or syntax.is_compressed or syntax.is_deflated)
        needed = count * header.Rows * header.Columns * header.BitsAllocated // 8
        source = _source(path, header, is_cut=needed > most_held(path.stat().st_size - file.tell(), is_packed))
        shared = _facts(header, source)
        if own:
            return [_frame(source, index, shared | _grouped(groups)) for index, groups in enumerate(own)]
        if count > 1 and not (
            source.is_film or ("RECON TOMO" in source.image_type and "SpacingBetweenSlices" in shared)
        ):
            shared.pop("ImagePositionPatient", None)
        return [_frame(source, index, shared) for index in range(count)]


def _check_is_image(header: "Dataset") -> None:
    from pydicom.uid import UID

    kind = UID(header.get("SOPClassUID") or header.file_meta.MediaStorageSOPClassUID)
    if "Segmentation" in kind.name or "Structure Set" in kind.name:
        raise NoImageError("it is " + SEGMENTATION.format("SEG" if "Segmentation" in kind.name else "RTSTRUCT"))
    if "Image Storage" not in kind.name and ("Rows" not in header or "Dose" in kind.name or "Spectro" in kind.name):
        if not (kind.keyword or "SeriesInstanceUID" in header):
            raise InputError(DAMAGED)
        raise NoImageError(f"it is a DICOM object that holds no image ({kind.keyword or 'a private kind'})")


def _source(path: Path, header: "Dataset", is_cut: bool) -> FileHeader:
    numbers = _numbers(header, ["SeriesNumber"]).get("SeriesNumber")
    return FileHeader(
        path,
        uid=str(header.get("SOPInstanceUID") or path),
        series_uid=str(header.get("SeriesInstanceUID") or ""),
        series_number=f"{numbers[0]:.0f}" if numbers else "",
        description=_without_identifiers(str(header.get("SeriesDescription") or ""), header),
        modality=modality if re.fullmatch("[A-Z]{2,8}", modality := str(header.get("Modality"))) else "",
        image_type=tuple(map(str, _several(header.get("ImageType")))),
        shape=(int(header.Rows), int(header.Columns)),
        photometric=str(header.PhotometricInterpretation),
        reference_uid=str(header.get("FrameOfReferenceUID") or ""),
        is_film=bool(TIMES & set(_several(header.get("FrameIncrementPointer")))),
        is_cut=is_cut,
    )


def _without_identifiers(text: str, header: "Dataset") -> str:
    """Staff sometimes type the patient's name, number or a date into a description."""
    known = " ".join(str(each) for name in IDENTIFIERS for each in _several(header.get(name)))
    parts = re.split(r"[\s^=,]+", known) + re.split(r"[\W_]+", known)
    words = sorted((word for word in parts if len(word) > 1), key=len, reverse=True)
    patterns = [re.escape(word) if len(word) > 3 else rf"(?<![^\W_]){re.escape(word)}(?![^\W_])" for word in words]
    text = re.sub("|".join([DATE, *patterns]), "…", text[:200], flags=re.IGNORECASE)
    return "".join(each if each.isprintable() else " " for each in text).strip()


def _facts(header: "Dataset", source: FileHeader) -> Facts:
    """The numbers that hold for all of a file's frames. Nuclear medicine keeps the position with the detector."""
    facts = _numbers(header, {*GROUPS, *ORDER, "ImagerPixelSpacing"})
    if "RECON TOMO" in source.image_type:
        for detector in (header.get("DetectorInformationSequence") or ())[:1]:
            facts |= _numbers(detector, GROUPS)
    for groups in header.get("SharedFunctionalGroupsSequence") or ():
        facts |= _grouped(groups)
    return facts


def _grouped(groups: "Dataset") -> Facts:
    facts: Facts = {}
    for name, group in GROUPS.items():
        for item in groups.get(group) or ():
            facts |= _numbers(item, [name])
    return facts


def _frame(source: FileHeader, index: int, facts: Facts) -> Frame:
    position, orientation = facts.get("ImagePositionPatient", ()), facts.get("ImageOrientationPatient", ())
    gap = facts.get("SpacingBetweenSlices", (0.0,))[0]
    if not (position and any(orientation)):
        position = orientation = ()
    elif (len(position), len(orientation)) != (3, 6):
        raise InputError(DAMAGED)
    elif "RECON TOMO" in source.image_type:
        position = tuple((position + index * gap * np.cross(orientation[:3], orientation[3:])).tolist())
    rows, columns = facts.get("PixelSpacing") or facts.get("ImagerPixelSpacing") or (1.0, 1.0)
    return Frame(
        source,
        index,
        position,
        orientation,
        spacing=(rows, columns) if min(rows, columns) > 0 else (1.0, 1.0),
        thickness=abs(gap or facts.get("SliceThickness", (0.0,))[0] or 1.0),
        rescale=(facts.get("RescaleSlope", (1.0,))[0] or 1.0, facts.get("RescaleIntercept", (0.0,))[0]),
        order=(source.image_type, *(facts.get(name, ()) for name in ORDER), (index,)),
    )


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, MutableSequence) else [] if value is None or value == "" else [value]


def _numbers(holder: "Dataset", names: Iterable[str]) -> Facts:
    """The attributes that have a value. One that is not a number is an error only if the image depends on it."""
    facts = {}
    for name in names:
        try:
            numbers = tuple(map(float, _several(holder.get(name))))
        except (ValueError, OverflowError):
            numbers = (np.nan,)
        if not all(abs(number) < 1e15 for number in numbers):
            if name in VITAL:
                raise InputError(DAMAGED)
        elif numbers:
            facts[name] = numbers
    return facts
