"""Where the chains run."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

CHAINS = 4

Map = Callable[[Callable[[int], Any], Iterable[int]], Iterable[Any]]
"""Runs a function on each chain's number, perhaps on several threads, and gives the results in order."""


@dataclass(frozen=True)
class Workers:
    """`check` is called between short stretches of work, and raises to cancel."""

    run: Map = map
    check: Callable[[], None] = lambda: None


def usable_cores() -> int:
    """Those that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
