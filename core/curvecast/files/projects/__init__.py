"""Projects: the records of the format, the archive that holds them, and the way to and from a `Project`."""

from curvecast.files.projects.storing import (
    SUFFIX,
    LostImageError,
    digest_of,
    edition_of,
    fingerprint_of,
    peek_project,
    read_project,
    write_project,
)

__all__ = [
    "SUFFIX",
    "LostImageError",
    "digest_of",
    "edition_of",
    "fingerprint_of",
    "peek_project",
    "read_project",
    "write_project",
]
