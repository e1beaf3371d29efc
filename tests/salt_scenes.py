"""Small sections with salt and its gravity, for the tests."""

from functools import cache

import numpy as np

from curvecast import blank_section, horizons_of, sample
from curvecast.experiments.bodies import gravity_of, top_of
from curvecast.seismic.wells import Pick, well_marks

CELL = 100
SECTION = blank_section(0, 16_000, 6_000, cell=CELL)
DEPTH, X = (np.indices(SECTION.values.shape) + 0.5) * CELL
MIDDLE = 8_050


def lens(centre, half_width, depth=2_000, up=700, down=600, keel=0):
    taper = np.sqrt(np.maximum(1 - ((X - centre) / half_width) ** 2, 0))
    base = depth + down * taper + keel * np.exp(-(((X - centre) / 1_000) ** 2))
    return (depth - up * taper < DEPTH) & (base > DEPTH) & (taper > 0)


KEELED, KEEL = lens(8_000, 4_500, keel=1_400), 4_000
TOP, SEED = top_of(SECTION, KEELED)


def readings_of(body, count=60, **physics):
    return gravity_of(SECTION, body, count, 0.1, 0, **physics)


def invert(marks, body=KEELED, image=SECTION, **choices):
    return sample(image, marks, **{"gravity": readings_of(body), "samples": 64, "threads": 1} | choices)


@cache
def plain_result():
    return invert([TOP, SEED], samples=200, keep_samples=True)


def well(x, **depths):
    """The marks of a well with picks such as `top` and `base`."""
    return well_marks([x / CELL - 0.5], [Pick(event, z, None) for event, z in depths.items()], SECTION)


def bounds_at(result, x, horizon="base"):
    """Its 10th, 50th and 90th percentiles."""
    found = horizons_of(result)
    return getattr(found, horizon)[found.traces[:, 0].tolist().index(x // CELL)]
