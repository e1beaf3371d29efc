"""Evidence from a small network that has learned, from finished cases, what each part of the boundary looks like.

It sees the intensities round a point, as ranks so that their scale does not matter, and which part of the body the
point is next to, but not how far it is from the guide: the prior says that already.

Stored models were trained on exactly these features, so a change to them needs a new version of the model's format.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import log_softmax

from curvecast.evidence.profiles import Profiles
from curvecast.evidence.surroundings import Surroundings
from curvecast.grid import unit
from curvecast.prior.exemplars import Frame

INSIDE, ON, OUTSIDE = range(3)
WEIGHT = 0.6
STRONGEST = 3.0


@dataclass(frozen=True, eq=False)
class Network:
    """Dense layers with rectifiers between them, which end in the log-odds of `INSIDE`, `ON` and `OUTSIDE`.

    A layer is (inputs + 1, outputs), with the biases in its last row.
    """

    layers: tuple[np.ndarray, ...]

    def __call__(self, features: np.ndarray) -> np.ndarray:
        for layer in self.layers[:-1]:
            features = np.maximum(features @ layer[:-1] + layer[-1], 0)
        return log_softmax(features @ self.layers[-1][:-1] + self.layers[-1][-1], axis=1)


class Sight:
    """What the network sees of one image."""

    def __init__(self, around: Surroundings, frame: Frame) -> None:
        self.around, self.frame, self.profiles = around, frame, Profiles.of(around)
        self.fine, self.broad = (around.grid.blur(3.5 * (around.ranks - 0.5), w * around.unit) for w in (0.6, 1.8))
        self.bearings = unit(frame.matrix)
        self.neighbours = neighbours(around.grid.ndim) @ self.bearings.T * around.unit

    def features(self, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
        grid, profiles = self.around.grid, self.profiles
        feet = points - self.around.prior.guide.at(points)[:, None] * normals
        rows = [
            profiles.along(self.fine, points, normals, 1.1, 9),
            profiles.along(self.broad, points, normals, 3, 5),
            profiles.along(profiles.texture, points, normals, 2.5, 5),
            grid.look_up(self.fine, points + 2 * self.neighbours[:, None]),
            grid.look_up(self.broad, points + 5 * self.neighbours[:, None]),
            2 * self.frame(feet).T,
            2 * (normals @ self.bearings).T,
        ]
        return np.concatenate(rows, dtype=np.float32).T


def feature_count(ndim: int) -> int:
    return 9 + 5 + 5 + 2 * len(neighbours(ndim)) + 2 * ndim


def neighbours(ndim: int) -> np.ndarray:
    """Unit vectors along the patient's axes and their diagonals."""
    moves = np.array(list(product((-1, 0, 1), repeat=ndim)))
    return unit(moves[np.isin(np.abs(moves).sum(1), (1, ndim))].astype(float))


def appearance_costs(around: Surroundings, network: Network, frame: Frame) -> np.ndarray:
    logs = network(Sight(around, frame).features(around.points, around.normals))
    scores = logs[:, ON] - np.logaddexp(logs[:, INSIDE], logs[:, OUTSIDE])
    return around.pooled(WEIGHT * around.costs_of_scores(scores.clip(-STRONGEST, STRONGEST)))
