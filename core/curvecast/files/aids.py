"""Other tools' masks and probability maps, checked against the image that they are for."""

from collections.abc import Collection
from dataclasses import replace

from curvecast.files.access import PathLike, naming
from curvecast.files.images import read_image, read_mask
from curvecast.image import Image
from curvecast.masks import as_probability, mask_on, onto


def read_guide(path: PathLike, image: Image, labels: Collection[int] = ()) -> Image:
    """The mask on the image's grid."""
    mask = read_mask(path, labels)
    with naming(path):
        return replace(image, values=mask_on(image, mask))


def read_probability(path: PathLike, image: Image) -> Image:
    """The map on the image's grid."""
    loaded = read_image(path)
    with naming(path):
        chances = replace(image, values=onto(image, as_probability(loaded)))
        mask_on(image, chances)
        return chances
