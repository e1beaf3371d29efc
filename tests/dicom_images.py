"""Small DICOM series, written as a scanner writes them."""

import numpy as np
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset

VALUES = np.random.default_rng(0).integers(0, 1000, (5, 6, 8)).astype(np.uint16)
ORIGIN, SPACING = np.array([-20.0, 11.0, 70.0]), (0.5, 0.75, 3.0)
PATIENT = {"PatientName": "Quill^Odalys", "PatientID": "PX4471", "AccessionNumber": "ACC9082", "StudyDate": "20190317"}
UPRIGHT = np.eye(3)


def item(**attributes):
    dataset = Dataset()
    dataset.update(attributes)
    return dataset


def decimals(numbers):
    return [f"{number:.6f}" for number in np.ravel(numbers)]


def instance(values, number=3, photometric="MONOCHROME2", **attributes):
    dataset = item(SOPClassUID=uid.CTImageStorage, Modality="CT", SeriesNumber=number, **PATIENT)
    dataset.file_meta = FileMetaDataset()
    dataset.set_pixel_data(values, photometric, values.itemsize * 8)
    dataset.update({"SeriesInstanceUID": f"1.2.3.{number}", **attributes})
    return dataset


def slices(values=VALUES, turn=UPRIGHT, step=None, **attributes):
    """The columns of `turn` run along the rows, down the columns and through the slices."""
    step = turn[:, 2] * SPACING[2] if step is None else np.array(step)
    shared = {"ImageOrientationPatient": decimals(turn.T[:2]), "PixelSpacing": decimals(SPACING[1::-1]), **attributes}
    return [
        instance(plane, InstanceNumber=99 - index, ImagePositionPatient=decimals(ORIGIN + index * step), **shared)
        for index, plane in enumerate(values)
    ]


def save(datasets, folder):
    """With no suffixes, and with names that are not in the order of the slices."""
    folder.mkdir(parents=True, exist_ok=True)
    first = len(list(folder.iterdir()))
    paths = [folder / f"I{first + each}" for each in np.random.default_rng(1).permutation(len(datasets))]
    for dataset, path in zip(datasets, paths, strict=True):
        dataset.save_as(path, enforce_file_format=True)
    return paths
