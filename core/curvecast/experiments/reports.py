"""What an experiment gives: numbers, and the panels of a figure."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from curvecast.files.access import replacing
from curvecast.files.figure import draw_contours, draw_plane
from curvecast.files.results.section_figure import draw_profile
from curvecast.slicing import grey_range, slicings_of
from curvecast.summaries.metrics import dice, l2, share_bracketed
from curvecast.summaries.modes import modes_of
from curvecast.summaries.result import Result
from curvecast_resources import palette

LEGEND = {
    "Truth": palette.FAULT,
    "Median": palette.MEDIAN,
    "10% and 90% bounds": palette.BOUNDS,
    "Most likely samples": palette.SAMPLES,
    "Marks": palette.MARK,
}


@dataclass
class Report:
    numbers: dict[str, Any] = field(default_factory=dict)
    panels: list[tuple[str, Callable[[Axes], object]]] = field(default_factory=list)

    def add(self, title: str, result: Result, truth: np.ndarray, index: int = 0, **more: Any) -> None:
        """The usual numbers of a result, and a panel of it: in a volume, on a slice across the first array axis."""
        shares = result.probability()
        self.numbers[title] = (
            more
            | {
                "dice": dice(result.median(), truth),
                "l2": l2(shares, truth),
                "variance": float((shares * (1 - shares)).sum() / truth.sum()),
                "bracketed": share_bracketed(truth, result.bound(0.9), result.bound(0.1)),
                "status": result.status,
                "effective_samples": result.mixing.effective_samples,
                "seconds": result.seconds,
            }
            | ({"misfit": result.profile.misfit} if result.profile else {})
        )
        self.panels.append((title, lambda axes: _draw(axes, result, truth, index)))

    def add_profile(self, title: str, result: Result) -> None:
        gravity, profile = result.posterior.aids.gravity, result.profile
        assert gravity and profile
        self.panels.append((title, lambda axes: draw_profile(axes, gravity.stations, profile)))

    def add_modes(self, title: str, result: Result) -> None:
        """Of a 2D result: the principal modes' shares, and a panel of the first at two standard deviations."""
        modes, image = modes_of(result), result.image
        self.numbers[title] = {"shares": modes.shares.tolist()}

        def draw(axes: Axes) -> None:
            draw_plane(axes, image, slicings_of(image)[0], image.values, "gray", grey_range(image))
            for amount, colour in ((-2, palette.MODE), (2, palette.DOUBT), (0, palette.MEDIAN)):
                draw_contours(axes, modes.mask(0, amount), {0.5: colour})

        self.panels.append((f"{title}, ±2", draw))

    def write(self, folder: Path, name: str) -> None:
        columns = min(len(self.panels), 4)
        rows = -(-len(self.panels) // columns)
        figure = Figure((max(8, 3.6 * columns), 3.7 * rows + 0.5), layout="constrained", facecolor="#d8d8d8")
        for number, (title, draw) in enumerate(self.panels, 1):
            draw(figure.add_subplot(rows, columns, number, title=title))
        handles = [Line2D([], [], color=colour) for colour in LEGEND.values()]
        figure.legend(handles, list(LEGEND), loc="outside lower center", ncols=len(LEGEND), frameon=False)
        with replacing(folder / f"{name}.png") as draft:
            figure.savefig(draft, dpi=100)
        with replacing(folder / f"{name}.json") as draft:
            draft.write_text(json.dumps(self.numbers, indent=2) + "\n", encoding="utf-8")


def _draw(axes: Axes, result: Result, truth: np.ndarray, index: int) -> None:
    image = result.image
    slicing = next(each for each in slicings_of(image) if each.across in (None, 0))
    shares = slicing.cut(result.probability(), index)
    draw_plane(axes, image, slicing, slicing.cut(image.values, index), "gray", grey_range(image))
    axes.imshow(
        shares,
        "Blues",
        vmin=-2,
        vmax=1.5,
        alpha=0.3 * shares,
        aspect=axes.get_aspect(),
        extent=axes.images[0].get_extent(),
    )
    for mask in result.most_likely(2):
        draw_contours(axes, slicing.cut(mask, index), {0.5: palette.SAMPLES}, 0.5)
    draw_contours(axes, slicing.cut(truth, index), {0.5: palette.FAULT})
    draw_contours(axes, shares)
    said = result.posterior.said
    pins = said.voxels.indices(said.pins.points)
    pins = pins if slicing.across is None else pins[np.abs(pins[:, 0] - index) < 0.3]
    axes.plot(pins[:, slicing.right], pins[:, slicing.down], ".", color=palette.MARK, scalex=False, scaley=False)
    axes.xaxis.set_inverted(slicing.mirrored)
    axes.yaxis.set_inverted(not slicing.upside_down)
