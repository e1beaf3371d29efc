"""What a vertical well says about a body, as marks."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from curvecast.errors import InputError
from curvecast.image import Image
from curvecast.marks import Kind, Mark

Event = Literal["top", "in", "base", "boundary", "end"]
ORDER = ("top", "in", "base", "boundary", "end")
MOST_INSIDE = 24


class Pick(NamedTuple):
    """In the image's vertical unit. A 'boundary' may be a top or a base, and 'end' is the bottom of the well."""

    event: Event
    z: float
    tolerance: float | None


def well_marks(trace: np.ndarray, picks: Sequence[Pick], image: Image) -> list[Mark]:
    """Marks for a well at continuous trace indices. What lies outside the image is left out."""
    place, marks = image.to_physical([0, *trace])[:-1], []
    for kind, depths, tolerance in _statements(sorted(set(picks), key=_order), image):
        points = np.column_stack([np.tile(place, (len(depths), 1)), depths]).round(6)
        if len(points := points[image.holds(image.to_indices(points))]):
            marks.append(Mark(kind=kind, points=points.tolist(), tolerance=tolerance))
    return marks


def _order(pick: Pick) -> tuple[float, int]:
    return pick.z, ORDER.index(pick.event)


def _statements(picks: list[Pick], image: Image) -> Iterator[tuple[Kind, Sequence[float], float | None]]:
    cell = image.spacing[-1]
    edges = [pick for pick in picks if pick.event in ("top", "base", "boundary")]
    sides = [pick.event for pick in edges]
    if any(pick.event == "end" for pick in picks[:-1]):
        raise InputError("has a pick below its total depth")
    for upper, lower in pairwise(sides):
        if upper == lower != "boundary":
            raise InputError(f"has two {upper}s with no {'base' if upper == 'top' else 'top'} between them")

    def clearance(pick: Pick) -> float:
        return cell + 2 * (pick.tolerance or 0)

    def clear(depths: Sequence[float]) -> list[float]:
        return [z for z in depths if all(abs(z - edge.z) >= clearance(edge) * (1 - 1e-9) for edge in edges)]

    def filled(top: Pick, bottom: float) -> list[float]:
        first, last = image.origin[-1], image.origin[-1] + cell * (image.size[-1] - 1)
        start, stop = max(top.z + clearance(top), first), min(bottom, last)
        count = min(int((stop - start) // cell) + 1, MOST_INSIDE)
        return clear(np.linspace(start, stop, max(count, 0)).tolist())

    for number, pick in enumerate(picks):
        above = [edge for edge in picks[:number] if edge in edges]
        below = [edge for edge in picks[number + 1 :] if edge in edges]
        top = above[-1] if above and above[-1].event == "top" else None
        if pick in edges:
            yield "boundary", [pick.z], pick.tolerance
        if pick.event == "top" and not (above and pick.z - clearance(pick) < above[-1].z):
            yield "outside", clear([pick.z - clearance(pick)]), None
        if pick.event == "base" and not (below and pick.z + clearance(pick) > below[0].z):
            yield "outside", clear([pick.z + clearance(pick)]), None
        if top and pick.event == "base":
            yield "inside", filled(top, pick.z - clearance(pick)), None
        elif top and pick not in edges and number == len(picks) - 1:
            yield "inside", filled(top, pick.z), None
        elif not top and (pick.event == "in" or (pick.event == "end" and not above)):
            yield "inside", clear([pick.z]), None
