"""Images in and out. A format is one module, and one line of `READERS`."""

from curvecast.files.images.formats import SUFFIXES, is_segy, read_image, read_mask, write_image

__all__ = ["SUFFIXES", "is_segy", "read_image", "read_mask", "write_image"]
