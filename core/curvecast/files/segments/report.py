"""A one-page PDF: the bounds on each plane, the sizes, and what they mean."""

import textwrap
import warnings
from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from curvecast.files.access import replacing
from curvecast.files.figure import draw_contours, draw_plane
from curvecast.files.segments.job import Files, Job
from curvecast.files.segments.matching import first_of
from curvecast.files.segments.names import one_line
from curvecast.segment import Segment
from curvecast.slicing import Slicing, grey_range, slicings_of
from curvecast.units import units_of

A4 = (8.27, 11.69)
LEFT, RIGHT, LINE = 0.07, 0.93, 0.017
"""As shares of the page."""
MOST_PICTURED, MOST_LISTED = 3, 20
FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
"""The first comes with matplotlib. The others, where installed, have the scripts that it lacks."""
MEANING = (
    "The thick line is the median of the sampled boundaries, and the thin lines are confidence bounds: more than "
    "{inner:.3g}% of the samples hold each voxel within the inner bound, and more than {outer:.3g}% hold each within "
    "the outer. A size is the median over the samples, and its interval runs from their 10th to their 90th percentile. "
    "Bounds and intervals show the doubt that the marks and the model leave. They do not cover a wrong mark, and are "
    "not reliable where the status is 'settling' or 'chains disagree'."
)


def files(job: Job) -> Files:
    return {"report.pdf": partial(_write, job)}


def _write(job: Job, path: Path) -> None:
    installed = font_manager.get_font_names()
    style: dict[Any, Any] = {"font.family": [name for name in FONTS if name in installed], "font.size": 9}
    style |= {"pdf.fonttype": 42, "text.parse_math": False, "text.usetex": False}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        with replacing(path) as draft:
            page(job).savefig(draft, format="pdf", dpi=200)


def page(job: Job) -> Figure:
    figure = Figure(A4)
    figure.text(LEFT, 0.95, _cut(job.title, 55) or "Segmentation report", size=15, weight="bold")
    figure.text(LEFT, 0.93, f"curvecast {version('curvecast')} · {date.today()} · For research, not a medical device.")
    bottom = _table(figure, job, 0.895)
    meaning = MEANING.format(**{name: 100 * level for name, level in job.bounds.items()})
    figure.text(LEFT, bottom, textwrap.fill(meaning, 122), size=8, va="top", linespacing=1.4)
    held = [segment for segment in job.segments if segment.histogram.any()][:MOST_PICTURED]
    if held:
        slicings, top = slicings_of(job.image), bottom - 6 * LINE
        height = min(top - 0.04, len(held) * (0.24 if len(slicings) > 1 else 0.55))
        layout = {"left": LEFT, "right": RIGHT, "top": top, "bottom": top - height, "wspace": 0.04, "hspace": 0.22}
        grid = figure.subplots(len(held), len(slicings), squeeze=False, gridspec_kw=layout)
        for segment, row in zip(held, grid, strict=True):
            for slicing, axes in zip(slicings, row, strict=True):
                _picture(axes, job, segment, slicing)
    return figure


def _table(figure: Figure, job: Job, top: float) -> float:
    """Returns the height below it."""
    units, rows = units_of(job.image), list[tuple[str, ...]]()
    for segment in job.segments[:MOST_LISTED]:
        low, middle, high = (size * units.size_factor for size in segment.size)
        digits = int(np.clip(2 - np.floor(np.log10(middle or 100)), 0, 6))
        interval = f"{low:,.{digits}f} to {high:,.{digits}f}" if low < high else "–"
        rows.append((_cut(segment.name, 30), str(segment.label), f"{middle:,.{digits}f}", interval, segment.status))
        figure.text(LEFT, top - LINE * len(rows), "■", color=segment.colour)
    if more := len(job.segments[MOST_LISTED:]):
        rows.append((f"and {more} more, which the CSV of sizes lists",))
    places = ((LEFT + 0.02, "left"), (0.45, "right"), (0.61, "right"), (0.79, "right"), (0.81, "left"))
    for number, row in enumerate([("Structure", "Label", f"Size ({units.size})", "10 to 90%", "Status"), *rows]):
        for text, (left, side) in zip(row, places, strict=False):
            figure.text(left, top - LINE * number, text, ha=side, weight="normal" if number else "bold")
    return top - LINE * (len(rows) + 1)


def _picture(axes: Axes, job: Job, segment: Segment, slicing: Slicing) -> None:
    """The slice with most of the segment, near it, and every segment's bounds there."""
    image, index, title = job.image, 0, _cut(segment.name, 18)
    if slicing.across is not None:
        sums = segment.histogram.sum(tuple({0, 1, 2} - {slicing.across}))
        index = segment.box[slicing.across].start + int(sums.argmax())
        title += f": {slicing.name.lower()} {index + 1}"
    plane = slicing.cut(image.values, index)
    draw_plane(axes, image, slicing, plane, "gray", grey_range(image))
    axes.set_title(title, size=8)
    axes.set_anchor("N")
    for each in job.segments:
        part = slice(0, 1) if slicing.across is None else each.box[slicing.across]
        if part.start <= index < part.stop:
            shares = np.zeros(plane.shape, np.float32)
            shares[each.box[slicing.down], each.box[slicing.right]] = slicing.cut(each.histogram, index - part.start)
            draw_contours(axes, shares, dict.fromkeys(job.bounds.values(), each.colour), 0.4)
            draw_contours(axes, shares, {0.5: each.colour}, 1.1)
    shape = np.array(segment.histogram.shape)
    reach = np.maximum(0.9 * (shape * image.array_spacing).max() / image.array_spacing, 8)
    middle = first_of(segment.box) + (shape - 1) / 2
    low, high = np.clip([middle - reach, middle + reach], -0.5, np.subtract(image.values.shape, 0.5))
    axes.set_xbound(low[slicing.right], high[slicing.right])
    axes.set_ybound(low[slicing.down], high[slicing.down])


def _cut(text: str, most: int) -> str:
    text = one_line(text)
    return text if len(text) <= most else f"{text[: most - 1]}…"
