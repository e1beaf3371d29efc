"""Work that is carried over to another image: the next case, or the same file read in another way."""

from dataclasses import replace

import numpy as np

from curvecast.aids import Aids
from curvecast.editing.retouching import with_points
from curvecast.errors import InputError
from curvecast.image import Image
from curvecast.project import Project
from curvecast.structure import Structure


def carried_over(fresh: Project, last: Project) -> Project:
    """A case that has not been begun gets the last one's structures, empty, and with their models.

    One that starts from masks or marks gets the model of each label, and its name and colour unless it has its own.
    """
    is_alike = len(fresh.image.long_axes) == len(last.image.long_axes)
    earlier, structures = {each.label: each for each in last.structures}, list(fresh.structures)
    if fresh.progress == "new":
        aids = Aids(fresh.structures[0].aids.model)
        structures = [
            Structure(each.name, each.label, each.colour, (), each.settings, aids) for each in last.structures
        ]
    for number, each in enumerate(structures):
        if old := earlier.get(each.label):
            look = old if each.name in (f"Label {each.label}", f"Structure {each.label}") else each
            aids = replace(each.aids, model=each.aids.model or (old.aids.model if is_alike else None))
            structures[number] = replace(each, name=look.name, colour=look.colour, aids=aids)
    return replace(fresh, structures=tuple(structures))


def on_same_voxels(structure: Structure, old: Image, new: Image) -> Structure:
    """For an image with another geometry: its marks, guide, map and exemplars keep their voxels, and its result goes.

    Raises `InputError` if it has any of those and the two images differ in size.
    """
    if structure.has_input and new.size != old.size:
        raise InputError("That gives another number of traces, so the marks would not fit. Open the file anew")

    def moved(aid: Image) -> Image:
        if aid.geometry == old.geometry:
            return new.with_values(aid.values)
        corners = new.to_physical(old.to_indices(np.vstack([aid.origin, aid.origin + aid.steps])))
        return Image.from_steps(aid.values, corners[1:] - corners[0], corners[0])

    aids = replace(
        structure.aids,
        guide=structure.aids.guide and moved(structure.aids.guide),
        probability=structure.aids.probability and moved(structure.aids.probability),
        exemplars=[*map(moved, structure.aids.exemplars)],
    )
    marks = tuple(with_points(new, mark, old.to_indices(mark.points)) for mark in structure.marks)
    return replace(structure, marks=marks, aids=aids, segment=None)
