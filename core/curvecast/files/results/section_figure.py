"""A section with its bounds, under the gravity curves on the same axis."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from curvecast.files.access import PathLike, replacing
from curvecast.files.figure import BOUNDS
from curvecast.slicing import grey_range
from curvecast.stations import Stations
from curvecast.summaries.contours import contour_lines
from curvecast.summaries.gravity_fit import Profile
from curvecast.summaries.result import Result
from curvecast.summaries.wording import fit_words, size_words
from curvecast_resources import palette

WIDTH, HEIGHT = 11, 4.2
"""Of the section, in inches."""


def write_section_figure(result: Result, path: PathLike) -> None:
    """The format follows the suffix."""
    gravity, profile = result.posterior.aids.gravity, result.profile
    heights = [1.8, 0.9, HEIGHT] if profile else [HEIGHT]
    figure = Figure((WIDTH + 1, sum(heights) + 1.4), layout="constrained")
    *above, section = figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    title = "{} ({})".format(*size_words(result)).removesuffix(" ()")
    if gravity and profile:
        draw_profile(above[0], gravity.stations, profile)
        above[1].axhline(0, color="grey", linewidth=0.6)
        above[1].plot(gravity.stations.x, profile.residual, ".", color="black", markersize=3)
        above[1].set_ylabel("Residual\n(mGal)")
        title += f"\n{fit_words(profile)}"
    _draw_section(section, result)
    figure.suptitle(title, fontsize=11, wrap=True)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    with replacing(Path(path)) as draft:
        figure.savefig(draft, dpi=110)


def draw_profile(axes: Axes, stations: Stations, profile: Profile) -> None:
    order = np.argsort(stations.x)
    x, colour = stations.x[order], palette.HISTOGRAM
    axes.errorbar(
        stations.x, stations.gz, stations.error, fmt=".", color="black", markersize=3, lw=0.5, label="Observed"
    )
    axes.fill_between(x, profile.low[order], profile.high[order], color=colour, alpha=0.3, linewidth=0)
    axes.plot(x, profile.calculated[order], color=colour, linewidth=1, zorder=3, label="Calculated, with 10 to 90%")
    axes.plot(x, profile.regional[order], "--", color="grey", linewidth=0.8, label="Regional")
    axes.set_ylabel("Gravity (mGal)")


def _draw_section(axes: Axes, result: Result) -> None:
    image, shares, units = result.image, result.probability(), result.units
    (left, top), (right, bottom) = image.to_physical(np.array([(0, 0), shares.shape]) - 0.5)
    frame = {"extent": (left, right, bottom, top), "aspect": "auto"}
    black, white = grey_range(image) if image.values.any() else (-2, 1)
    axes.imshow(image.values, "gray", vmin=black, vmax=white, **frame)  # type: ignore[arg-type]
    axes.imshow(shares, "Blues", vmin=-2, vmax=1.5, alpha=(0.35 if image.values.any() else 0.7) * shares, **frame)  # type: ignore[arg-type]
    for (level, colour), label in zip(BOUNDS.items(), ("10% and 90% bounds", None, "Median"), strict=True):
        lines = [image.to_physical(line[:, ::-1]) for line in contour_lines(shares, level)]
        axes.add_collection(LineCollection(lines, colors=colour, linewidths=1.1, label=label), False)
    pins = image.to_physical(result.posterior.said.pins.points / image.array_spacing)
    axes.plot(*pins.T, ".", color=palette.MARK, markersize=6 if len(pins) < 100 else 2, label="Marks")
    if result.profile and result.next:
        axes.axvline(result.next[0].point[0], color=palette.DOUBT, linestyle=":", label="Where a well helps most")
    axes.set(xlim=(left, right), ylim=(bottom, top), xlabel=units.across_label, ylabel=units.z_label)
