"""Other tools' masks and maps, exemplars and the user's energy, checked against the image that they are for."""

import runpy
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from curvecast.errors import InputError, naming
from curvecast.files.access import PathLike
from curvecast.files.images import read_image
from curvecast.files.marks import read_marks
from curvecast.files.segments.labels import found_in
from curvecast.files.segments.names import is_bound
from curvecast.files.segments.reading import read_segments, reader_of
from curvecast.image import Image
from curvecast.masks import as_probability, mask_on, onto, select
from curvecast.segment import Segment


def read_chosen(path: PathLike, image: Image, labels: Collection[int] = ()) -> list[Segment]:
    """The structures of any segmentation that have these label values, in their order, or else all but their bounds."""
    found = {segment.label: segment for segment in read_segments(path, image)}
    if missing := [label for label in labels if label not in found]:
        held = ", ".join(map(str, list(found)[:30])) + ", ..." * (len(found) > 30)
        raise InputError(f"{path}: no voxel has the label {missing[0]} within the image; its labels are {held}")
    names = {segment.name for segment in found.values()}
    return [found[label] for label in labels] or [each for each in found.values() if not is_bound(each.name, names)]


def read_guide(path: PathLike, image: Image, labels: Collection[int] = ()) -> Image:
    """Some structures of any segmentation, or all of them, as one mask on the image's grid."""
    if names_structures(path):
        values = np.zeros(image.values.shape, bool)
        for segment in read_chosen(path, image, labels):
            values[segment.box] |= segment.histogram > 0.5
        mask = image.with_values(values)
    else:
        loaded = read_image(path)
        with naming(path):
            if not labels:
                # This refuses a scan, which would otherwise pass for a mask of everything.
                next(found_in(loaded, image), None)
            mask = select(loaded, labels)
    with naming(path):
        return replace(image, values=mask_on(image, mask))


def names_structures(path: PathLike) -> bool:
    """Whether it is a .seg.nrrd, an RTSTRUCT or a SEG, rather than a plain image."""
    with naming(path):
        return reader_of(Path(path)) is not None


def read_probability(path: PathLike, image: Image) -> Image:
    """The map on the image's grid."""
    loaded = read_image(path)
    with naming(path):
        chances = replace(image, values=onto(image, as_probability(loaded)))
        mask_on(image, chances)
        return chances


def read_exemplar(path: PathLike, image: Image) -> Image:
    """A mask, or a marks file whose outlines give a shape, on the image's grid."""
    if Path(path).suffix.lower() != ".json":
        return read_guide(path, image)
    from curvecast.sampling import sample

    marks = read_marks(path)
    with naming(path):
        return replace(image, values=sample(image, marks, evidence="none", samples=100).median())


def read_energy(path: PathLike, image: Image) -> Callable[[np.ndarray], float]:
    """Runs a Python file, which must define `energy(mask, image)`."""
    with naming(path):
        Path(path).open("rb").close()
        try:
            energy = runpy.run_path(str(path)).get("energy")
        except (Exception, SystemExit) as error:
            raise InputError(f"running it failed: {error!r}") from None
        if not callable(energy):
            raise InputError("it defines no function energy(mask, image)")
    return lambda mask: energy(mask, image)
