"""DICOM RTSTRUCT: closed contours, where one within another is a hole."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pydicom
from pydicom import Dataset, FileMetaDataset
from pydicom.uid import ImplicitVRLittleEndian, RTStructureSetStorage

from curvecast.errors import InputError
from curvecast.files.segments.job import Files, Job
from curvecast.files.segments.matching import Found, check_dimensions, colour_of, first_of, rgb_of
from curvecast.files.segments.names import bound_ending, distinct_labels
from curvecast.files.segments.planes import Planes
from curvecast.files.segments.source import UNFIT, SourceSeries, item, long_strings, save
from curvecast.files.voxels import decoding
from curvecast.image import Image
from curvecast.segment import Segment
from curvecast.summaries.contours import contour_lines

CLOSED = ("CLOSED_PLANAR", "CLOSEDPLANAR_XOR")
STUDY_CLASS = "1.2.840.10008.3.1.2.3.1"
"""Detached Study Management, which planning systems expect in a reference to a study."""


def read(path: Path, image: Image) -> Iterator[Found]:
    check_dimensions(image, 3)
    stored = pydicom.dcmread(path, force=True)
    # The observations follow the contours, and pydicom reads a file that ends early without a word.
    if "RTROIObservationsSequence" not in stored:
        raise EOFError
    names = {int(roi.ROINumber): str(roi.get("ROIName") or "") for roi in stored.StructureSetROISequence}
    rois = [(roi, contours) for roi in stored.ROIContourSequence if (contours := _contours_in(roi, image))]
    is_native = image.series is not None and image.series.uid in _series_in(stored)
    shared = Planes.of([contour for _, contours in rois for contour in contours], is_native) if rois else None
    for roi, contours in rois:
        number = int(roi.ReferencedROINumber)
        if not (planes := shared or Planes.of(contours, is_native)):
            raise InputError(f"the contours of ROI {number} do not lie on parallel planes")
        colour = colour_of(roi.get("ROIDisplayColor") or ())
        yield Found(*planes.fill(contours, image.values.shape), number, names.get(number, ""), colour)


def _contours_in(roi: Dataset, image: Image) -> list[np.ndarray]:
    """In array indices. One that is given twice would cancel itself."""
    # The raw text is read, since pydicom takes a hundred times as long to make an object of each number.
    texts = dict.fromkeys(
        contour.get_item("ContourData").value
        for contour in roi.get("ContourSequence") or ()
        if contour.ContourGeometricType in CLOSED
    )
    contours = (np.array(text.rstrip(b"\0").split(b"\\"), float).reshape(-1, 3) for text in texts if text)
    return [image.to_indices(contour) for contour in contours if len(contour) > 2]


def _series_in(stored: Dataset) -> list[str]:
    return [
        series.get("SeriesInstanceUID")
        for frame in stored.get("ReferencedFrameOfReferenceSequence") or ()
        for study in frame.get("RTReferencedStudySequence") or ()
        for series in study.get("RTReferencedSeriesSequence") or ()
    ]


def files(job: Job) -> Files:
    return {"rtstruct.dcm": partial(_write, job, job.source)}


def _write(job: Job, source: SourceSeries, path: Path) -> None:
    ends = {bound_ending(name, level): level for name, level in job.bounds.items()}
    names = long_strings((segment.name for segment in job.segments), max(map(len, ends)) + 4)
    rois = [(segment, end, level) for end, level in {"": 0.5, **ends}.items() for segment in job.segments]
    titles = long_strings(name + end for end in ("", *ends) for name in names)
    with decoding(UNFIT):
        stored = item(SOPClassUID=RTStructureSetStorage, Modality="RTSTRUCT", OperatorsName=None)
        source.adopt(stored, "curvecast contours", names)
        stored.StructureSetLabel, stored.ApprovalStatus = "curvecast", "UNAPPROVED"
        stored.StructureSetDate, stored.StructureSetTime = stored.InstanceCreationDate, stored.InstanceCreationTime
        stored.ReferencedFrameOfReferenceSequence = [_frame_of_reference(source)]
        stored.StructureSetROISequence, stored.ROIContourSequence, stored.RTROIObservationsSequence = [], [], []
        numbers = distinct_labels([segment.label for segment, *_ in rois])
        for number, title, (segment, _, level) in zip(numbers, titles, rois, strict=True):
            _add_roi(stored, number, title, segment.colour, list(_contours_of(job, segment, level)))
        # With explicit VRs, a contour could not pass 64 kB.
        stored.file_meta = FileMetaDataset(item(TransferSyntaxUID=ImplicitVRLittleEndian))
    save(stored, path)


def _frame_of_reference(source: SourceSeries) -> Dataset:
    header = source.header
    series = item(SeriesInstanceUID=header.SeriesInstanceUID, ContourImageSequence=source.instances())
    study = item(ReferencedSOPClassUID=STUDY_CLASS, ReferencedSOPInstanceUID=header.StudyInstanceUID)
    study.RTReferencedSeriesSequence = [series]
    return item(FrameOfReferenceUID=source.frame_of_reference, RTReferencedStudySequence=[study])


def _add_roi(stored: Dataset, number: int, name: str, colour: str, contours: list[Dataset]) -> None:
    roi = item(ROINumber=number, ROIName=name, ROIGenerationAlgorithm="SEMIAUTOMATIC")
    roi.ReferencedFrameOfReferenceUID = stored.FrameOfReferenceUID
    stored.StructureSetROISequence.append(roi)
    drawn = {"ContourSequence": contours} if contours else {}
    stored.ROIContourSequence.append(item(ReferencedROINumber=number, ROIDisplayColor=rgb_of(colour), **drawn))
    stored.RTROIObservationsSequence.append(
        item(ObservationNumber=number, ReferencedROINumber=number, RTROIInterpretedType=None, ROIInterpreter=None)
    )


def _contours_of(job: Job, segment: Segment, level: float) -> Iterator[Dataset]:
    """They pass halfway between the voxels in and out, so that no rounding moves a voxel's centre across one."""
    first = first_of(segment.box)
    for index, shares in enumerate(segment.histogram, first[0]):
        for line in contour_lines((shares > level).astype(np.float32), 0.5):
            moves = np.diff(line, axis=0).round(3)
            corners = line[:-1][(moves != np.roll(moves, 1, 0)).any(1)]
            points = job.source.positions[index] + (corners[:, ::-1] + first[1:]) @ job.image.steps[1:]
            contour = item(ContourImageSequence=[job.source.reference(index)], ContourGeometricType=CLOSED[0])
            contour.NumberOfContourPoints = len(points)
            # As bytes, for speed: the file holds no VRs. Nine digits never take more than 16 characters.
            text = "\\".join(f"{value:.9g}" for value in points.ravel().tolist())
            contour.add_new("ContourData", "OB", (text + " " * (len(text) % 2)).encode())
            yield contour
