"""DICOM images: frames from the headers, sorted into stacks, and one stack of a folder as an image."""

from curvecast.files.dicom.folders import list_series, read_dicom

__all__ = ["list_series", "read_dicom"]
