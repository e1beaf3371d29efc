"""The tools, one a row. A tool's place in the table is its digit."""

from dataclasses import dataclass
from typing import Literal

from curvecast.marks import Kind

Gesture = Literal["loop", "drag", "clicks", "click", "brush", "greys", "select"]


@dataclass(frozen=True)
class Tool:
    name: str
    icon: str
    gesture: Gesture
    kind: Kind | None
    hint: str


TOOLS = (
    Tool(
        "Outline",
        "vector-polygon",
        "loop",
        "outline",
        "Drag or click round the whole cross-section. Return to the start, or press Enter.",
    ),
    Tool("Stroke", "draw", "drag", "stroke", "Drag along a part of the boundary. Across an outline, that corrects it."),
    Tool(
        "Picks",
        "vector-polyline",
        "clicks",
        "picks",
        "Click along the boundary in order. Click the first point to close, or press Enter.",
    ),
    Tool("Boundary", "target", "click", "boundary", "Click a point on the boundary."),
    Tool(
        "Inside",
        "plus-circle-outline",
        "brush",
        "inside",
        "Click a point inside the structure, or drag to brush a region.",
    ),
    Tool("Outside", "close-circle-outline", "brush", "outside", "Click a point outside it, or drag to brush a region."),
    Tool("Empty", "checkbox-blank-off-outline", "click", "empty", "Click a slice that holds none of the structure."),
    Tool("Sketch", "lasso", "drag", "sketch", "Drag roughly round the structure. It only says where to start."),
    Tool("Contrast", "contrast-circle", "greys", None, "Drag sideways for the window, up and down for the level."),
    Tool(
        "Select",
        "cursor-default",
        "select",
        None,
        "Click a mark to select it, or drag it. Anywhere else, move the crosshair.",
    ),
)
