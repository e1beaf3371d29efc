"""The places where the samples disagree most, and so where one more mark should help most."""

import numpy as np

from curvecast.prior.conditioned import Prior

MOST_PLACES = 5


def doubtful_places(prior: Prior, histogram: np.ndarray) -> list[tuple[np.ndarray, int]]:
    """Positions, the most doubtful first, each with the array axis of the plane through it that is best to trace."""
    box, grid = prior.box, prior.grid
    doubt = np.minimum(histogram, 1 - histogram)
    radius = max(prior.scales.length / 5, grid.step.min())
    heat = grid.blur(box.pool(doubt, grid), radius).ravel()
    cells = grid.positions()
    places: list[tuple[np.ndarray, int]] = []
    least = 0.25 * heat.max()
    while len(places) < MOST_PLACES and heat.max() > least:
        peak = cells[heat.argmax()]
        heat[np.linalg.norm(cells - peak, axis=1) < 4 * radius] = 0
        # The blur draws the peak off the curved boundary, so the place is the most doubtful voxel near it.
        around = box.around(peak[None], 2 * radius)
        positions = around.positions()
        nearby = doubt[box.box_of(around)].ravel() * np.exp(-(((positions - peak) / (2 * radius)) ** 2).sum(1))
        if nearby.any():
            position = positions[nearby.argmax()]
            places.append((position, _best_axis(prior, doubt, position)))
    return places


def _best_axis(prior: Prior, doubt: np.ndarray, position: np.ndarray) -> int:
    """The axis whose plane holds the largest area of doubt, among those that are not traced yet."""
    traced = {section.plane for section in prior.said.sections}
    in_box, in_image = prior.box.nearest(position), prior.said.voxels.nearest(position)

    def merit(axis: int) -> tuple[bool, float]:
        area = doubt.take(in_box[axis], axis).sum() / prior.box.step[axis]
        return (axis, int(in_image[axis])) not in traced, area

    return max(range(prior.box.ndim), key=merit)
