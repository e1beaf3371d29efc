"""Seconds for every feature, through the library and the command line.

python benchmarks/timing.py [--case FOLDER] [--section FOLDER] [--only library scaling loop memory commands]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import inputs
import numpy as np
from inputs import row
from threadpoolctl import threadpool_limits

import curvecast
from curvecast import Image, Mark, Result
from curvecast.energies.total import make_target
from curvecast.experiments.phantoms import prostate
from curvecast.files.images import write_image
from curvecast.files.segments import FORMATS
from curvecast.samplers.hamiltonian import Tuning, advance, throw


def timed(job: Callable[[], Any]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def run(image: Image, marks: list[Mark], **choices: Any) -> tuple[Result, float, float, float]:
    """The result, and the seconds to the first one, to 200 effective samples and to the last."""
    start, seen = time.perf_counter(), []

    def note(result: Result) -> None:
        seen.append((time.perf_counter() - start, result.mixing.effective_samples or 0))

    result = curvecast.sample(image, marks, on_result=note, **choices)
    return result, seen[0][0], next((when for when, count in seen if count >= 200), np.nan), seen[-1][0]


def library(name: str, image: Image, marks: list[Mark], folder: Path, **aids: Any) -> None:
    write_image(image, path := folder / f"{name}.nii.gz")
    runs = [run(image, marks, seed=seed, **aids) for seed in range(3)]
    result = runs[0][0]
    row(name, "open .nii.gz", timed(lambda: curvecast.read_image(path)))
    for words, seconds in zip(
        ("first result", "200 effective samples", "settled"), np.median([r[1:] for r in runs], 0), strict=True
    ):
        row(name, words, float(seconds))
    structure = curvecast.Structure(marks=tuple(marks), aids=curvecast.Aids(**aids)).with_result(result)
    project = curvecast.Project(image, (structure,), curvecast.Source(path=path))
    jobs: dict[str, Callable[[], Any]] = {
        "places to mark": lambda: result.next,
        "clusters": lambda: curvecast.clusters_of(result),
        "modes": lambda: curvecast.modes_of(result),
        "save the project": lambda: curvecast.write_project(project, folder / f"{name}.curvecast"),
        "open the project": lambda: curvecast.read_project(folder / f"{name}.curvecast"),
        "write the results": lambda: curvecast.write_results(result, folder / name),
    }
    for words, job in jobs.items():
        row(name, words, timed(job))
    segments = project.segments()
    for key in (key for key, each in FORMATS.items() if not each.objection(image)):
        row(name, f"export {key}", timed(lambda: curvecast.export(image, segments, folder / name, [key])))  # noqa: B023
    row(name, "peak memory so far, GB", inputs.peak_gigabytes())


def scaling(image: Image, marks: list[Mark]) -> None:
    large = inputs.padded(image)
    pairs = [(run(large, marks, samples=600)[3], run(image, marks, samples=600)[3]) for _ in range(7)]
    row("prostate", "time in a volume ten times larger, as a ratio", float(np.divide(*np.median(pairs, 0))))
    runs = [[run(image, marks, samples=4000, threads=threads) for threads in (1, 2)] for _ in range(5)]
    for words, seconds in (("sampling", lambda each: each[0].seconds), ("the whole run", lambda each: each[3])):
        one, two = np.median([[seconds(each) for each in pair] for pair in runs], 0)
        row("prostate", f"two threads over one, for {words} of 4,000 samples", float(one / two))


def loop(image: Image, marks: list[Mark]) -> None:
    """One gradient, beside the time that its matrix products would take at the core's best rates."""
    result = curvecast.sample(image, marks, samples=16)
    target = make_target(result.prior, result.posterior.energies(result.prior, np.random.default_rng(0)))
    band, state, square = target.band, result.states[0, -1].copy(), np.ones((512, 512), np.float32)
    (rows, down), (columns, across) = band.rows.shape, band.columns.shape
    operations = 4 * np.count_nonzero(np.diff(band.starts)) * rows * across * (down + columns)

    def least(job: Callable[[], Any]) -> float:
        return min(timed(lambda: [job() for _ in range(20)]) / 20 for _ in range(20))

    tuning, dice = Tuning(np.ones(len(state)), 0.01, 2), throw(np.random.default_rng(0), 1, len(state))
    with threadpool_limits(1):
        peak = 2 * 512**3 / least(lambda: square @ square)
        reading = 2 * least(lambda: state[: len(band.modes)] @ band.modes)
        whole = least(lambda: advance(target, tuning, state, dice)) / (1 + tuning.most_leaps)
    row(
        "prostate",
        "µs for a gradient; to read the modes twice; for the products at peak",
        *(1e6 * each for each in (whole, reading, operations / peak)),
    )
    row(
        "prostate", "modes, kB; cells in the band; peak GFLOP/s", band.modes.nbytes // 1000, len(band.cells), peak / 1e9
    )


def memory(image: Image, marks: list[Mark]) -> None:
    """Run it by itself, since the peak is the whole process's."""
    peaks: list[float] = []
    seconds = timed(
        lambda: curvecast.sample(
            image, marks, samples=400_000, on_result=lambda _: peaks.append(inputs.peak_gigabytes())
        )
    )
    row(
        "prostate",
        f"peak GB after a tenth of {seconds:.0f} s of sampling, and at the end",
        peaks[len(peaks) // 10],
        peaks[-1],
    )


def commands(image: Image, marks: list[Mark], folder: Path) -> None:
    def command(*arguments: object, **environment: str) -> float:
        call = [sys.executable, "-c", "from curvecast_app.cli import main; main()", *map(str, arguments)]
        return timed(
            lambda: subprocess.run(call, cwd=folder, env=os.environ | environment, check=True, capture_output=True)
        )

    write_image(image, folder / "image.nii.gz")
    curvecast.write_marks(marks, folder / "marks.json")
    for seed in range(5):
        phantom, case = prostate(seed), folder / "cases" / str(seed)
        case.mkdir(parents=True)
        write_image(phantom.image, case / "image.nrrd")
        write_image(phantom.image.with_values(phantom.truth), case / "label.nrrd")
        curvecast.write_marks(phantom.marks, case / "marks.json")
    sample = "sample", "image.nii.gz", "--marks", "marks.json", "--out", "out"
    row("command", "--help", command("--help"))
    row("command", "info", command("info", "image.nii.gz"))
    row("command", "sample", command(*sample))
    row("command", "sample, with nothing compiled", command(*sample, NUMBA_CACHE_DIR=str(folder / "cold")))
    row("command", "demo salt", command("demo", "salt", "--out", "salt"))
    row("command", "learn, 5 cases", command("learn", "cases", "--out", "a.model"))
    row("command", "batch, 5 cases", command("batch", "cases", "--out", "batch"))


def main() -> None:
    given = inputs.options(__doc__)
    parts, small = given.only or ("library", "scaling", "loop", "commands"), inputs.outlined(given.case)
    run(*small, samples=16)
    with tempfile.TemporaryDirectory() as name:
        if "library" in parts:
            library("prostate", *small, Path(name))
            section, top, gravity = inputs.salt(given.section)
            library("salt", section, top, Path(name), gravity=gravity)
            library("liver", *inputs.liver(), Path(name))
        for part, job in (("scaling", scaling), ("loop", loop), ("memory", memory)):
            if part in parts:
                job(*small)
        if "commands" in parts:
            commands(*small, Path(name))


if __name__ == "__main__":
    main()
