"""MetaImage, with its voxels attached or in a file of their own."""

import re
from pathlib import Path

from curvecast.errors import InputError
from curvecast.files.images.itk import read_with_itk, room_beside
from curvecast.files.voxels import Volume
from curvecast.image import Image

DATA_FILE = re.compile(r"ElementDataFile\s*=\s*(.*\S)")
DIMENSIONS = re.compile(r"NDims[^=:]*[=:]\s*(\S*)")
COMPRESSED = re.compile(r"CompressedData\s*=\s*[Tt1]|BinaryData\s*=\s*[Ff0]")


def read_metaimage(path: Path, volume: Volume) -> Image:
    with path.open("rb") as file:
        header = file.read(100_000).decode(errors="replace")
    # SimpleITK overruns its memory on too many dimensions.
    if set(DIMENSIONS.findall(header)) not in ({"2"}, {"3"}, {"4"}, {"5"}):
        raise InputError("not a MetaImage of 2 to 5 dimensions, or its header is damaged")
    name = found[1] if (found := DATA_FILE.search(header)) and found[1].upper() != "LOCAL" else ""
    room = room_beside(path, name, is_packed=not found or bool(COMPRESSED.search(header)))
    return read_with_itk(path, volume, "MetaImageIO", room=room)
