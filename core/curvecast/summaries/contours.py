"""Confidence bounds as lines on a slice."""

import contourpy
import numpy as np


def contour_lines(shares: np.ndarray, level: float) -> list[np.ndarray]:
    """Closed lines (n, 2) of (column, row) round the pixels of a histogram image whose share is above `level`."""
    if not (rows := np.flatnonzero((above := shares > level).any(1))).size:
        return []
    columns = np.flatnonzero(above.any(0))
    top, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
    # Scaled so that all bounds pass halfway between a pixel that is surely in and one that is surely out.
    excess = np.pad(shares[top : rows[-1] + 2, left : columns[-1] + 2], 1) - level
    generator = contourpy.contour_generator(z=excess / np.where(excess > 0, 1 - level, level), line_type="Separate")
    return [np.asarray(line) + np.array([left - 1, top - 1]) for line in generator.lines(0)]
