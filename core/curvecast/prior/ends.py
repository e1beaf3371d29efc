"""Past the last of some parallel outlines, nothing says how far the body goes on. Each such end gets a mode.

The image does not judge these modes. Its evidence is learned round the guide, so out there it would only confirm it.
"""

from dataclasses import replace

import numpy as np

from curvecast.prior.field import Field
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements

SPREAD, ONSET = 0.23, 0.45
"""In radii: the standard deviation of an open end, and the distance past the marks over which it grows to that."""


def with_open_ends(field: Field, said: Statements, guide: Shape) -> Field:
    """Each new mode is a mixture of the field's own, so the marks still hold."""
    moves, modes = field.at_nodes[:, : field.seen], [field.modes]
    for axis, outward, last in said.open_ends:
        beyond = np.maximum(outward * (field.nodes[:, axis] - last) - said.voxels.step[axis], 0)
        wanted = SPREAD * guide.size * np.tanh(beyond / (ONSET * guide.size))
        if wanted.any():
            modes.append(wanted @ moves / (moves**2).sum(0) @ field.modes[: field.seen])
    return replace(field, modes=np.vstack(modes, dtype=np.float32)) if modes[1:] else field
