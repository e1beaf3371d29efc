"""Teaching the network what the boundary looks like."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from curvecast.evidence.appearance import INSIDE, ON, OUTSIDE, Network, Sight
from curvecast.evidence.surroundings import Surroundings
from curvecast.learning.cases import Case
from curvecast.placing import place, voxel_grid
from curvecast.prior.conditioned import Prior
from curvecast.prior.exemplars import Frame, Likeness
from curvecast.prior.guide import fit_guide
from curvecast.prior.shape import Shape
from curvecast.prior.statements import Statements

EXAMPLES = 12_000
"""From each case."""
FARTHEST = 8
"""From the boundary, in units."""
HIDDEN = (64, 32)
ROUNDS, AVERAGED, ROUND = 10, 5, 80_000
"""The network's weights are averaged over the last rounds, each of which sees this many examples."""


class Examples(NamedTuple):
    features: np.ndarray
    sides: np.ndarray


def examples_of(
    case: Case, mirrorings: Collection[bool], others: tuple[Shape, ...], rng: np.random.Generator
) -> Examples:
    """Points near the true boundary, seen as they will be in use: from an imperfect guide that other cases gave."""
    image, truth, parts = case.image, case.shape, []
    count = EXAMPLES // (len(case.rehearsals) * len(mirrorings))
    for marks in case.rehearsals:
        said = Statements(place(image, marks), voxel_grid(image))
        guide = Likeness.to(said, fit_guide(said), image.bearings, others).guide()
        around = Surroundings.of(Prior.around(said, guide, 1.3), image.values.reshape(said.voxels.shape))
        for is_mirrored in mirrorings:
            feet = rng.choice(truth.surface, count)
            offsets = rng.uniform(1, FARTHEST, count) * rng.integers(-1, 2, count) + rng.normal(0, 0.3, count)
            points = feet + around.unit * offsets[:, None] * truth.normals(feet)
            points = points[around.grid.holds(points)]
            features = Sight(around, Frame.of(guide, image.bearings, is_mirrored)).features(
                points, guide.normals(points)
            )
            parts.append(Examples(features, np.digitize(truth.at(points) / around.unit, (-0.8, 0.8))))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def train(examples: Sequence[Examples], rng: np.random.Generator, check: Callable[[], None]) -> Network:
    features, sides = map(np.concatenate, zip(*examples, strict=True))
    learner = MLPClassifier(HIDDEN, alpha=0.3, batch_size=256, learning_rate_init=0.003, random_state=0)
    history = []
    for _ in range(ROUNDS):
        check()
        chosen = rng.integers(len(sides), size=min(ROUND, 2 * len(sides)))
        noise = 0.05 * rng.standard_normal((len(chosen), features.shape[1]), np.float32)
        learner.partial_fit(features[chosen] + noise, sides[chosen], classes=(INSIDE, ON, OUTSIDE))
        history.append([np.vstack(pair) for pair in zip(learner.coefs_, learner.intercepts_, strict=True)])
    return Network(tuple(np.mean(layers, axis=0) for layers in zip(*history[-AVERAGED:], strict=True)))
