"""Accuracy and calibration on any folders of labelled volumes.

    python benchmarks/accuracy.py cases/prostate cases/thalamus --out report

Each folder holds case folders, as `curvecast learn` takes them. An expert is played from each label. The report has a
table, a reliability plot, and the error against the number of outlined planes.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from curvecast import Case, Image, Mark, Model, learn, sample
from curvecast.files.cases import case_folders, read_cases
from curvecast.summaries.metrics import dice, errors_made_and_expected
from curvecast.tracing import central_outlines, extreme_clicks, outlines, spaced_outlines

TASKS: dict[str, Callable[[Image, np.ndarray], list[Mark]]] = {
    "three planes": central_outlines,
    "four slices": partial(spaced_outlines, count=4),
    "six clicks": extreme_clicks,
}
BINS = 10
MOST_PLANES = 8


def score(cases: list[Case], models: list[Model | None], task: str) -> tuple[str, np.ndarray]:
    """A row of the table, and (3, BINS) sums of the voxels in doubt: their count, their shares and their labels."""
    rows, sums = [], np.zeros((3, BINS))
    for case, model in zip(cases, models, strict=True):
        result = sample(case.image, TASKS[task](case.image, case.mask), model=model)
        shares, voxels = result.probability(), case.mask.sum()
        is_held = result.size.p10 <= voxels * case.image.voxel_size <= result.size.p90
        rows.append(
            [dice(result.median(), case.mask), is_held, *np.divide(errors_made_and_expected(shares, case.mask), voxels)]
        )
        doubtful = (shares > 0) & (shares < 1)
        bins = (shares[doubtful] * BINS).astype(int)
        sums += [np.bincount(bins, weights, BINS) / voxels for weights in (None, shares[doubtful], case.mask[doubtful])]
    mean_dice, held, made, expected = np.mean(rows, axis=0)
    return f"{task} | {mean_dice:.3f} | {made / expected:.2f} | {held:.0%}", sums


def errors_by_planes(case: Case, is_guided: bool, rng: np.random.Generator) -> list[float]:
    """From one outline on the middle slice, with each next plane as advised or at random."""
    held, errors = np.argwhere(case.mask), list[float]()
    planes = [(0, round(held[:, 0].mean()))]
    while len(errors) < MOST_PLANES:
        result = sample(
            case.image, [m for plane in planes for m in outlines(case.image, case.mask, *plane)], samples=200
        )
        errors.append(1 - dice(result.median(), case.mask))
        untraced = [(a, int(index)) for a in range(3) for index in np.unique(held[:, a]) if (a, index) not in planes]
        axis = case.image.other_order(result.next[0].axis) if is_guided else int(rng.integers(3))
        advised = round(case.image.to_indices(result.next[0].point)[axis])
        planes.append((axis, advised if is_guided else rng.choice([index for a, index in untraced if a == axis])))
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--most", type=int, help="at most this many cases of a folder")
    parser.add_argument("--learn", action="store_true", help="score each half of a folder with a model of the other")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    figure = Figure((10, 4.2), layout="constrained")
    reliability, curve = figure.subplots(1, 2)
    table = ["| Set | Marks | Dice | Surprise | Volume held |", "|---|---|---|---|---|"]
    for number, folder in enumerate(options.folders):
        cases, colour = read_cases(case_folders(folder)[: options.most]), f"C{number}"
        halves = [learn(cases[1::2]), learn(cases[::2])] if options.learn else [None, None]
        rows, sums = zip(*(score(cases, [halves[n % 2] for n in range(len(cases))], t) for t in TASKS), strict=True)
        table += [f"| {folder.name} | {row} |" for row in rows]
        counts, claimed, found = np.sum(sums, axis=0)
        reliability.plot(claimed / counts, found / counts, "o-", color=colour, label=folder.name)
        for is_guided, style, words in ((True, "o-", "as advised"), (False, ":", "at random")):
            rng = np.random.default_rng(0)
            errors = np.mean([errors_by_planes(case, is_guided, rng) for case in cases], axis=0)
            curve.plot(range(1, MOST_PLANES + 1), errors, style, color=colour, label=f"{folder.name}, {words}")

    reliability.plot((0, 1), (0, 1), color="grey", linewidth=0.7)
    reliability.set(xlabel="Share of the samples that hold a voxel", ylabel="Share of such voxels that are inside")
    curve.set(xlabel="Outlined planes", ylabel="1 − Dice, with no model", ylim=(0, None))
    for axes in (reliability, curve):
        axes.legend(frameon=False)
    figure.savefig(options.out / "accuracy.png", dpi=100)
    (options.out / "accuracy.md").write_text("\n".join(table) + "\n", encoding="utf-8")
    print("\n".join(table))


if __name__ == "__main__":
    main()
