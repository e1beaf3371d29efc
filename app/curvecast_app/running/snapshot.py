"""What a run sends to the window. It is made on a worker and never changed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import ref

import numpy as np

if TYPE_CHECKING:
    from curvecast import Project, Result, Segment
    from curvecast.summaries.clusters import Cluster
    from curvecast.summaries.modes import Modes
    from curvecast.summaries.result import Place

LIKELY_SAMPLES = 3


@dataclass(frozen=True, eq=False)
class Sampled:
    """A project with one more result. Sharing out large neighbours' voxels is too slow for the window's thread."""

    project: Project
    segments: list[Segment]
    number: int
    """Of the structure that has it."""
    before: ref[Project]

    @classmethod
    def of(cls, before: Project, number: int, result: Result) -> Sampled:
        project = before.with_structure(number, before.structures[number].with_result(result))
        return cls(project, project.segments(), number, ref(before))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All that the window shows of a run. With neither a result nor an error, the run has not reported yet."""

    run: int
    result: Result | None = None
    likely: tuple[np.ndarray, ...] = ()
    places: tuple[Place, ...] = ()
    error: Exception | None = None
    is_done: bool = False
    """Whether no better result of the active structure will follow."""
    clusters: tuple[Cluster, ...] = ()
    modes: Modes | None = None
    """These two come after that."""
    failures: tuple[tuple[str, Exception], ...] | None = None
    """Last of all, when the other structures have had their turns: the name and the error of each that failed."""


def likely_in(result: Result) -> tuple[np.ndarray, ...]:
    return tuple(result.most_likely_in_box(LIKELY_SAMPLES))
