"""Linear interpolation in a volume, held level beyond its edges. A 2D image is one slab."""

import numpy as np

from curvecast.compiling import kernel


@kernel
def value_at(values: np.ndarray, z: float, y: float, x: float) -> float:
    depth, height, width = values.shape
    z, y, x = min(max(z, 0.0), depth - 1.0), min(max(y, 0.0), height - 1.0), min(max(x, 0.0), width - 1.0)
    i, j, k, total = int(z), int(y), int(x), 0.0
    for slab, above in ((i, 1 - (z - i)), (min(i + 1, depth - 1), z - i)):
        for row, beside in ((j, 1 - (y - j)), (min(j + 1, height - 1), y - j)):
            near, far = values[slab, row, k], values[slab, row, min(k + 1, width - 1)]
            total += above * beside * (near + (x - k) * (far - near))
    return total


@kernel
def values_at(values: np.ndarray, start: np.ndarray, step: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """At positions (n, 2 or 3) on a grid with this start and step. One that is not a number gives none."""
    found, per = np.empty(len(positions), np.float32), 1 / step
    for n in range(len(positions)):
        z = (positions[n, 0] - start[0]) * per[0] if len(start) == 3 else 0.0
        y, x = (positions[n, -2] - start[-2]) * per[-2], (positions[n, -1] - start[-1]) * per[-1]
        found[n] = np.nan if np.isnan(z + y + x) else value_at(values, z, y, x)
    return found
