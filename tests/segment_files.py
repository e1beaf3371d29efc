"""Asymmetric structures, and generated DICOM series to draw them on."""

from itertools import permutations, product

import numpy as np
from pydicom import FileMetaDataset, uid
from scipy.spatial.transform import Rotation

from curvecast import Image, read_image
from curvecast.files.segments.matching import trimmed
from curvecast.files.segments.source import item
from curvecast.segment import Segment, Size

SHAPE = (7, 19, 21)
TURN = Rotation.from_euler("xz", (45, 20), degrees=True).as_matrix()
STEPS = np.diag([3.0, 0.7, 0.5])[:, ::-1] @ TURN.T
OBLIQUE = Image.from_steps(np.random.default_rng(0).integers(0, 900, SHAPE), STEPS, np.array([-109.3, 4.1, 1080.7]))
PATIENT = {"PatientName": "Müller^Zoë", "PatientID": "ID4711", "PatientBirthDate": "19570301", "PatientSex": "F"}


def segment(shares, name="Body", label=1, colour="#e69f00"):
    box, histogram = trimmed(np.asarray(shares, np.float32))
    return Segment(name, label, colour, box, histogram, Size(900.0, 1000.0, 1250.0), "settled")


def ring_and_hook():
    """A graded ring with an island in its hole, and a hook that touches the border and skips slices."""
    ring, hook = np.zeros((2, *SHAPE))
    radius = np.hypot(*(np.indices(SHAPE[1:]) - 7))
    ring[1:4] = np.clip(1.3 - np.abs(radius - 4) / 2, 0, 1)
    ring[2, 7, 7], ring[4, 7, 3] = 1, 0.5
    hook[0, 14:, 16:] = hook[1, 17:, 12:] = hook[6, 15, 15] = hook[6, 16, 16] = 1
    return [segment(ring, "Left thalamus", 10, "#d55e00"), segment(hook, "Right thalamus", 49, "#0072b2")]


def masks(segments, image=OBLIQUE, level=0.5):
    return np.array([each.on_grid(image.values.shape, level) for each in segments])


def axis_orders(image):
    """The same voxels in the same places, stored in each of the 48 ways."""
    for order, flips in product(permutations(range(3)), product((0, 1), repeat=3)):
        values = np.flip(image.values, tuple(np.flatnonzero(flips))).transpose(order)
        steps = (image.steps * (1 - 2 * np.c_[list(flips)]))[list(order)]
        yield Image.from_steps(values, steps, image.to_physical(np.subtract(image.values.shape, 1) * flips))


def dicom_series(folder, image=OBLIQUE, without=(), is_enhanced=False, **values):
    """The image as it is read back from a series in this folder."""

    def decimals(numbers):
        return [f"{number:.6f}" for number in np.ravel(numbers)]

    folder.mkdir(parents=True)
    count, rows, columns = image.values.shape
    places = [{"ImagePositionPatient": decimals(image.to_physical((index, 0, 0)))} for index in range(count)]
    turn = {"ImageOrientationPatient": decimals((image.steps / image.array_spacing[:, None])[:0:-1])}
    measures = {"PixelSpacing": decimals(image.array_spacing[1:]), "SliceThickness": decimals(image.spacing[2])}
    files = [({**place, **turn, **measures}, pixels) for place, pixels in zip(places, image.values, strict=True)]
    if is_enhanced:
        own = [item(PlanePositionSequence=[item(**at)], PlaneOrientationSequence=[item(**turn)]) for at in places]
        groups = {"PerFrameFunctionalGroupsSequence": own[::-1], "NumberOfFrames": count}
        groups["SharedFunctionalGroupsSequence"] = [item(PixelMeasuresSequence=[item(**measures)])]
        files = [(groups, image.values[::-1])]
    shared = {
        **{f"{name}UID": uid.generate_uid() for name in ("StudyInstance", "SeriesInstance", "FrameOfReference")},
        **{"SpecificCharacterSet": "ISO_IR 100", "Modality": "MR", "StudyDate": "20240102", **PATIENT},
        **{"Rows": rows, "Columns": columns, "SamplesPerPixel": 1, "PhotometricInterpretation": "MONOCHROME2"},
        **{"BitsAllocated": 16, "BitsStored": 16, "HighBit": 15, "PixelRepresentation": 0},
        "SOPClassUID": uid.EnhancedMRImageStorage if is_enhanced else uid.MRImageStorage,
    }
    for number, (geometry, pixels) in enumerate(files):
        dataset = item(**{key: value for key, value in (shared | geometry | values).items() if key not in without})
        dataset.SOPInstanceUID, dataset.PixelData = uid.generate_uid(), pixels.astype("<u2").tobytes()
        dataset.file_meta = FileMetaDataset(item(TransferSyntaxUID=uid.ExplicitVRLittleEndian))
        dataset.save_as(folder / f"{number}.dcm", enforce_file_format=True)
    return read_image(folder)
