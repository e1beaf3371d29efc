"""Existing segmentations in, and exports out. A format is one module, and one line of `READERS` or `FORMATS`."""

from curvecast.files.segments.formats import FORMATS, Format, export, export_paths
from curvecast.files.segments.reading import read_segments
from curvecast.files.segments.sizes import size_rows, write_csv

__all__ = ["FORMATS", "Format", "export", "export_paths", "read_segments", "size_rows", "write_csv"]
