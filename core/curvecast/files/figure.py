"""A picture of a result: the bounds on the image, and the histogram image, on each plane."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from curvecast.files.access import PathLike, replacing
from curvecast.image import Image
from curvecast.slicing import Slicing, grey_range, slicings_of
from curvecast.summaries.contours import contour_lines
from curvecast.summaries.result import Result
from curvecast_resources import palette

BOUNDS = {0.1: palette.BOUNDS, 0.9: palette.BOUNDS, 0.5: palette.MEDIAN}


def write_figure(result: Result, path: PathLike) -> None:
    """The planes pass through the place of most doubt. The format follows the suffix."""
    image, probability = result.image, result.probability()
    middle = [(part.start + part.stop) // 2 for part in result.box]
    focus = np.rint(image.to_indices(result.next[0].point)).astype(int) if result.next else middle
    slicings = slicings_of(image)
    figure = Figure((4 * max(2, len(slicings)), 8 if len(slicings) > 1 else 4.6), layout="constrained")
    grid = figure.subplots(2, 3).T if len(slicings) > 1 else [figure.subplots(1, 2)]
    for slicing, (bounds, histogram) in zip(slicings, grid, strict=True):
        index = 0 if slicing.across is None else focus[slicing.across]
        draw_plane(bounds, image, slicing, slicing.cut(image.values, index), "gray", grey_range(image))
        bounds.set_title(slicing.name if slicing.across is None else f"{slicing.name}, slice {index + 1}")
        plane = slicing.cut(probability, index)
        draw_contours(bounds, plane)
        draw_plane(histogram, image, slicing, plane, "viridis", (0, 1))
        histogram.set_title("Histogram image")
    figure.colorbar(histogram.images[0], ax=histogram, shrink=0.7, label="Share of the samples")
    handles = [Line2D([], [], color=colour) for colour in (palette.MEDIAN, palette.BOUNDS)]
    figure.legend(handles, ["Median", "10% and 90% confidence bounds"], loc="outside lower center", ncols=2)
    with replacing(Path(path)) as draft:
        figure.savefig(draft, dpi=110)


def draw_contours(axes: Axes, shares: np.ndarray, colours: Mapping[float, str] = BOUNDS, width: float = 1) -> None:
    for level, colour in colours.items():
        axes.add_collection(LineCollection(contour_lines(shares, level), colors=colour, linewidths=width), False)


def draw_plane(
    axes: Axes, image: Image, slicing: Slicing, plane: np.ndarray, colours: str, span: tuple[float, float]
) -> None:
    spacing, colours = image.array_spacing, "gray_r" if colours == "gray" and image.is_inverted else colours
    axes.imshow(plane, colours, vmin=span[0], vmax=span[1], aspect=spacing[slicing.down] / spacing[slicing.right])
    axes.xaxis.set_inverted(slicing.mirrored)
    axes.yaxis.set_inverted(not slicing.upside_down)
    axes.set_axis_off()
    for letter, (x, y) in zip(slicing.letters, ((0.03, 0.5), (0.97, 0.5), (0.5, 0.96), (0.5, 0.04)), strict=False):
        axes.text(x, y, letter, color="white", ha="center", va="center", transform=axes.transAxes)
