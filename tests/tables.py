"""Small images and files for the readers of tables."""

import numpy as np
import pytest

from curvecast.errors import UnclearError
from curvecast.image import Image
from curvecast.survey import Survey

CORNER = np.array([500_000.0, 6_000_000.0])


def section(survey=None, top=0.0):
    """5,000 long and 2,000 deep, in cells of 25 by 10."""
    return Image(np.zeros((201, 201)), (25.0, 10.0), (0.0, top), (1.0, 0.0, 0.0, 1.0), survey)


def on_map(along, aside=0.0):
    """Metres along a line that heads north-east, and to its left."""
    return CORNER + np.multiply.outer(along, [0.6, 0.8]) + np.multiply.outer(aside, [-0.8, 0.6])


def mapped_section(domain="depth"):
    """Inline 101, from crossline 300."""
    lines = np.column_stack([np.full(201, 101), 300 + np.arange(201)])
    return section(Survey(domain, on_map(25.0 * np.arange(201)), lines))


def cube():
    """Inlines 100 to 130 are 50 apart, and crosslines 300 to 340 are 25 apart."""
    inline, crossline = np.indices((31, 41))
    survey = Survey("depth", on_map(25.0 * crossline, 50.0 * inline), np.stack([100 + inline, 300 + crossline], -1))
    return Image(np.zeros((201, 31, 41)), (25.0, 50.0, 10.0), (0.0,) * 3, tuple(np.eye(3).ravel()), survey)


def saved(folder, content, name="table.txt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def rows(*columns, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in zip(*np.broadcast_arrays(*columns), strict=True))


def question(read, *arguments, **options):
    with pytest.raises(UnclearError) as caught:
        read(*arguments, **options)
    return caught.value.option, caught.value.choices
