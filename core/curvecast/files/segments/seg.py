"""DICOM SEG. Binary and fractional ones are written, and label maps are read too."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

import highdicom
import numpy as np
import pydicom
from highdicom.color import CIELabColor
from pydicom import Dataset
from pydicom.pixels import iter_pixels
from pydicom.sr.coding import Code
from pydicom.uid import CTImageStorage, generate_uid
from pydicom.valuerep import format_number_as_ds

from curvecast.errors import InputError
from curvecast.files.dicom.codecs import register
from curvecast.files.segments.job import Files, Job
from curvecast.files.segments.matching import Found, check_dimensions, colour_of, first_of, matched, trimmed
from curvecast.files.segments.source import UNFIT, item, long_strings, of_frame, save
from curvecast.files.voxels import DAMAGED, decoding
from curvecast.grid import Box, unit
from curvecast.image import Image
from curvecast.lazy import check_holdable
from curvecast.segment import Segment

TISSUE = Code("85756007", "SCT", "Tissue")
ALGORITHM_FAMILY = Code("123104", "DCM", "Morphological Operations")
MOST_BYTES = 2**32 - 2
"""Of a DICOM element."""


def read(path: Path, image: Image) -> Iterator[Found]:
    check_dimensions(image, 3)
    seg = pydicom.dcmread(path, force=True)
    check_holdable((seg.Columns, seg.Rows))
    slices, steps, origin = _stack(seg, image)
    pieces = _pieces(seg, slices)
    for described in seg.SegmentSequence:
        if own := pieces.get(described.SegmentNumber):
            first, values = _joined(own)
            if seg.SegmentationType == "FRACTIONAL":
                values = np.minimum(values / np.float32(seg.get("MaximumFractionalValue") or 255), 1)
            lab = described.get("RecommendedDisplayCIELabValue")
            colour = colour_of(CIELabColor.from_dicom_value(lab).to_rgb(clip=True)) if lab else ""
            name = str(described.get("SegmentLabel") or "")
            yield Found(*matched(image, values, steps, origin + first @ steps), described.SegmentNumber, name, colour)


def _stack(seg: Dataset, image: Image) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each frame's slice on a regular grid, and that grid's steps and origin. Empty slices may have no frames."""
    frames = range(len(seg.PerFrameFunctionalGroupsSequence))
    if len(frames) != int(seg.get("NumberOfFrames") or 1):
        raise InputError(DAMAGED)
    positions = [of_frame(seg, frame, "ImagePositionPatient") for frame in frames]
    if not all(positions):
        raise InputError("it does not say where its frames lie in the patient")
    cosines = np.array([of_frame(seg, n, "ImageOrientationPatient") for n in frames], float)
    measure = partial(of_frame, seg, 0)
    within = cosines[0].reshape(2, 3)[::-1] * np.array(measure("PixelSpacing"), float)[:, None]
    points, normal = np.array(positions, float), unit(np.cross(*within))
    heights = points @ normal
    gaps = np.diff(np.sort(heights))
    low, span = points[heights.argmin()], points[heights.argmax()] - points[heights.argmin()]
    # A gap that is stated may be rounded or wrong, so the first that fits every frame is taken.
    stated = [abs(float(measure(keyword) or 0)) for keyword in ("SpacingBetweenSlices", "SliceThickness")]
    for gap in filter(None, (*stated, *np.sort(gaps[gaps > 0.01])[:1], np.abs(image.steps @ normal).max())):
        count = np.rint(gaps / gap).sum()
        steps = np.vstack([span / count if count else gap * normal, within])
        indices = (points - low) @ np.linalg.inv(steps)
        is_even = np.abs(indices - np.rint(indices) * [1, 0, 0]).max() < 0.25 and abs(steps[0] @ normal / gap - 1) < 0.1
        if is_even and np.ptp(cosines, axis=0).max() < 1e-3:
            return np.rint(indices[:, 0]).astype(int), steps, low
    raise InputError("its frames are not parallel and evenly spaced")


def _pieces(seg: Dataset, slices: np.ndarray) -> dict[int, list[tuple[Box, np.ndarray]]]:
    """For each segment number, the part of each frame that holds it."""
    pieces = defaultdict(list)
    for frame, pixels in enumerate(_frames(seg)):
        box, values = trimmed(pixels[None], (slices[frame], 0, 0))
        if seg.SegmentationType == "LABELMAP":
            for number in np.unique(values[values > 0]).tolist():
                pieces[number].append(trimmed(values == number, first_of(box)))
        elif values.size:
            number = of_frame(seg, frame, "ReferencedSegmentNumber")
            pieces[number].append((box, values if seg.SegmentationType == "FRACTIONAL" else values > 0))
    return pieces


def _frames(seg: Dataset) -> Iterator[np.ndarray]:
    register()
    if seg.BitsAllocated > 1 or seg.file_meta.TransferSyntaxUID.is_compressed:
        yield from iter_pixels(seg, raw=True)
        return
    # pydicom fails on frames of single bits that do not start on a byte.
    packed, size = np.frombuffer(seg.PixelData, np.uint8), seg.Rows * seg.Columns
    for start in range(0, size * len(seg.PerFrameFunctionalGroupsSequence), size):
        bits = np.unpackbits(packed[start // 8 : (start + size) // 8 + 1], bitorder="little")
        yield bits[start % 8 :][:size].reshape(seg.Rows, seg.Columns)


def _joined(pieces: list[tuple[Box, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    """The first index of the box round them all, and its values."""
    first = np.min([first_of(box) for box, _ in pieces], 0)
    shape = np.max([first_of(box) + values.shape for box, values in pieces], 0) - first
    check_holdable(tuple(shape[::-1].tolist()))
    whole = np.zeros(shape, pieces[0][1].dtype)
    for box, values in pieces:
        part = whole[tuple(map(slice, first_of(box) - first, first_of(box) - first + values.shape))]
        np.maximum(part, values, out=part)
    return first, whole


def files(job: Job, name: str, is_fractional: bool) -> Files:
    job.check_not_empty(1 / 510 if is_fractional else 0.5)
    positions, (_, rows, columns) = job.source.positions, job.image.values.shape
    held = np.zeros((len(positions), len(job.segments)), bool)
    for number, segment in enumerate(job.segments):
        held[segment.box[0], number] = _stored(segment.histogram.max((1, 2), initial=0), is_fractional)
    if int(held.sum()) * rows * columns / (1 if is_fractional else 8) > MOST_BYTES:
        raise InputError("its frames would pass DICOM's limit of 4 GB; export fewer structures at a time")
    return {name: partial(_write, job, held, is_fractional)}


binary_files = partial(files, name="seg.dcm", is_fractional=False)
fractional_files = partial(files, name="seg-fractional.dcm", is_fractional=True)


def _stored(shares: np.ndarray, is_fractional: bool) -> np.ndarray:
    """Halves are rounded down, so that the values above half of 255 are the median."""
    return np.ceil(255 * shares.astype(float) - 0.5).astype(np.uint8) if is_fractional else shares > 0.5


def _write(job: Job, held: np.ndarray, is_fractional: bool, path: Path) -> None:
    """highdicom lays out the frames of `held`, (slices, segments), and their pixels and references are then put in.

    Given the real ones, it needs every segment on the whole grid at once, refuses many real series, and logs names.
    """
    source, names = job.source, long_strings(segment.name for segment in job.segments)
    with decoding(UNFIT):
        seg = highdicom.seg.Segmentation(
            _stand_ins(job),
            held[:, None, None].astype(np.uint8),
            "FRACTIONAL" if is_fractional else "BINARY",
            [_description(number + 1, names[number], segment) for number, segment in enumerate(job.segments)],
            *(generate_uid(None), 1, generate_uid(None), 1, "curvecast", "curvecast", version("curvecast"), "0"),
            content_label="CURVECAST",
        )
        source.adopt(seg, "curvecast probabilities" if is_fractional else "curvecast segmentation", names)
        seg.Rows, seg.Columns = job.image.values.shape[1:]
        pixels = np.zeros((int(seg.NumberOfFrames), seg.Rows, seg.Columns), np.uint8)
        for frame, groups in enumerate(seg.PerFrameFunctionalGroupsSequence):
            derivation = groups.DerivationImageSequence[0]
            reference = item(**{each.keyword: each.value for each in derivation.SourceImageSequence[0]})
            index = int(reference.ReferencedSOPInstanceUID.removeprefix("1."))
            reference.update(source.reference(index))
            derivation.SourceImageSequence = [reference]
            segment = job.segments[of_frame(seg, frame, "ReferencedSegmentNumber") - 1]
            pixels[frame][segment.box[1:]] = _stored(segment.histogram[index - segment.box[0].start], is_fractional)
        seg.PixelData = (pixels if is_fractional else np.packbits(pixels, bitorder="little")).tobytes()
        seg.SegmentsOverlap = "UNDEFINED" if is_fractional and len(names) > 1 else "YES" if job.has_overlap else "NO"
        seg.LossyImageCompression = "01" if source.header.get("LossyImageCompression") == "01" else "00"
        seg.SourceImageSequence = source.instances()
        seg.ReferencedSeriesSequence = [
            item(SeriesInstanceUID=source.header.SeriesInstanceUID, ReferencedInstanceSequence=source.instances())
        ]
    save(seg, path)


def _stand_ins(job: Job) -> list[Dataset]:
    """A slice of one pixel in the place of each of the source's, with its index in its UID."""

    def decimals(values: np.ndarray) -> list[str]:
        return [format_number_as_ds(value) for value in np.round(values, 10).ravel().tolist()]

    steps = job.image.steps
    gap = decimals(abs(steps[0] @ unit(np.cross(*steps[1:]))))[0]
    shared = {
        **dict.fromkeys(("PatientID", "PatientName", "PatientBirthDate", "PatientSex", "AccessionNumber"), ""),
        **dict.fromkeys(("StudyID", "StudyDate", "StudyTime")),
        **dict.fromkeys(("StudyInstanceUID", "SeriesInstanceUID", "FrameOfReferenceUID"), "1.0"),
        **{"SOPClassUID": CTImageStorage, "Modality": "CT", "Rows": 1, "Columns": 1},
        **{"SliceThickness": gap, "SpacingBetweenSlices": gap, "PixelSpacing": decimals(job.image.array_spacing[1:])},
        "ImageOrientationPatient": decimals(unit(steps[:0:-1])),
    }
    return [
        item(SOPInstanceUID=f"1.{index}", ImagePositionPatient=decimals(position), **shared)
        for index, position in enumerate(job.source.positions)
    ]


def _description(number: int, name: str, segment: Segment) -> highdicom.seg.SegmentDescription:
    algorithm = highdicom.AlgorithmIdentificationSequence("curvecast", ALGORITHM_FAMILY, version("curvecast"))
    return highdicom.seg.SegmentDescription(
        number, name, TISSUE, TISSUE, "SEMIAUTOMATIC", algorithm, display_color=CIELabColor.from_string(segment.colour)
    )
