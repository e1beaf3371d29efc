"""SEG-Y lines and cubes: the traces, where they lie, and what overrides the headers."""

from curvecast.files.segy.reading import describe_segy, has_segy_header, read_segy

__all__ = ["describe_segy", "has_segy_header", "read_segy"]
