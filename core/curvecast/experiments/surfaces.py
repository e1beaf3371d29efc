"""The experiments of the thesis on volumes, with its hybrid model: the band likelihood, and slices coupled by area."""

import numpy as np
from matplotlib.axes import Axes

from curvecast.errors import InputError
from curvecast.experiments import scenes
from curvecast.experiments.reports import Report
from curvecast.learning.cases import Case
from curvecast.marks import Mark
from curvecast.posterior import TENSION
from curvecast.sampling import sample
from curvecast.summaries.result import Result
from curvecast.tracing import outlines

GAPS = range(2, 7)


def neighbour_slices(seed: int, samples: int | None, case: Case | None = None) -> Report:
    """Every other slice is known."""
    case, report = case or _phantom(seed), Report()
    result, unknown = _fill(case, 1, seed, samples)
    for index in unknown[np.linspace(0, len(unknown) - 1, 6).astype(int)[1:-1]]:
        report.add(f"Slice {index + 1}", result, case.mask, index)
    report.numbers = _errors(result, case, unknown)
    return report


def gaps(seed: int, samples: int | None, case: Case | None = None) -> Report:
    """Runs of 2 to 6 unknown slices."""
    case, report, numbers = case or _phantom(seed), Report(), {}
    for gap in GAPS:
        result, unknown = _fill(case, gap, seed, samples)
        numbers[f"Gap of {gap}"] = _errors(result, case, unknown)
    report.add(f"Gap of {GAPS[-1]}", result, case.mask, _deepest(unknown))
    report.numbers = numbers
    widest = numbers[f"Gap of {GAPS[-1]}"]["by_slice"]
    report.panels.append(("L2 by slice, in that gap", lambda axes: axes.bar(widest["slice"], widest["l2"])))

    def by_gap(axes: Axes) -> None:
        for summary, style in ((np.max, ":"), (np.mean, "o-"), (np.min, ":")):
            axes.plot(GAPS, [summary(each["by_slice"]["l2"]) for each in numbers.values()], style, color="C0")
        axes.set(xlabel="Unknown slices in a row", xticks=GAPS)

    report.panels.append(("L2 of a slice: least, mean, most", by_gap))
    return report


def orthogonal(seed: int, samples: int | None, case: Case | None = None) -> Report:
    """The widest gap, without and with two outlines across the last array axis: sagittal ones, as a rule."""
    case, report, numbers = case or _phantom(seed), Report(), {}
    columns = np.percentile(np.nonzero(case.mask)[2], (30, 70)).round().astype(int)
    across = [mark for column in columns for mark in outlines(case.image, case.mask, 2, column)]
    for title, more in (("Axial", []), ("Axial and sagittal", across)):
        result, unknown = _fill(case, GAPS[-1], seed, samples, more)
        report.add(title, result, case.mask, _deepest(unknown))
        numbers[title] = _errors(result, case, unknown)
    report.numbers = numbers
    return report


def _phantom(seed: int) -> Case:
    phantom = scenes.thalamus_volume(seed)
    return Case.of(phantom.image, phantom.image.with_values(phantom.truth))


def _fill(
    case: Case, gap: int, seed: int, samples: int | None, more: list[Mark] | None = None
) -> tuple[Result, np.ndarray]:
    """Sample with runs of `gap` unknown slices between outlined ones. Also gives the numbers of the unknown slices."""
    held = np.flatnonzero(case.mask.any((1, 2)))
    known = {held[0] - 1, *range(held[0], held[-1], gap + 1), held[-1], held[-1] + 1} & set(range(len(case.mask)))
    unknown = np.setdiff1d(held, list(known))
    if not len(unknown):
        raise InputError("the label spans too few slices to leave some unknown")
    marks = [mark for index in sorted(known) for mark in outlines(case.image, case.mask, 0, index)] + (more or [])
    weight = TENSION[3] / case.shape.size**2
    return sample(
        case.image, marks, evidence="band", samples=samples, seed=seed, by_slices=True, length_weight=weight
    ), unknown


def _deepest(unknown: np.ndarray) -> int:
    """A slice in the middle of a middle run."""
    runs = np.split(unknown, np.flatnonzero(np.diff(unknown) > 1) + 1)
    return int(np.median(runs[(len(runs) - 1) // 2]))


def _errors(result: Result, case: Case, unknown: np.ndarray) -> dict:
    """The means over the unknown slices, and each slice's own. Areas are in physical units."""
    shares, truth, area = result.probability()[unknown], case.mask[unknown], np.prod(case.image.spacing[:2])
    wrong, total = ((shares > 0.5) != truth).sum((1, 2)), (shares > 0.5).sum((1, 2)) + truth.sum((1, 2))
    figures = {
        "symmetric_area_difference": wrong * area,
        "dice": 1 - wrong / total,
        "l2": ((shares - truth) ** 2).sum((1, 2)) * area,
        "variance": (shares * (1 - shares)).sum((1, 2)) * area,
    }
    by_slice = {name: values.tolist() for name, values in ({"slice": unknown + 1} | figures).items()}
    return {name: float(values.mean()) for name, values in figures.items()} | {
        "status": result.status,
        "by_slice": by_slice,
    }
