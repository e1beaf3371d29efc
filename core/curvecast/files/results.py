"""A result as a folder of files."""

import json
import zipfile
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from curvecast.errors import InputError
from curvecast.files.access import PathLike, naming, replacing
from curvecast.files.images import write_image
from curvecast.summaries.result import Result

RESULT_NAMES = ("probability.nii.gz", "mask.nii.gz", "summary.json", "samples.npz")


def prepare_folder(folder: PathLike, inputs: list[Path]) -> None:
    """Make the folder, and refuse one where a result would replace an input."""
    with naming(folder):
        if Path(folder).is_file():
            raise InputError("expected a folder, but this is a file")
        Path(folder).mkdir(parents=True, exist_ok=True)
        for path in (Path(folder) / name for name in RESULT_NAMES):
            if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
                raise InputError(f"the results would replace the input {path.name}; choose another folder")


def write_results(result: Result, folder: PathLike) -> None:
    """Histogram image, median and summary, and the samples if they were kept. They replace earlier results there."""
    prepare_folder(folder, [])
    probability, mask, summary, samples = (Path(folder) / name for name in RESULT_NAMES)
    write_image(replace(result.image, values=result.probability()), probability)
    write_image(replace(result.image, values=result.median()), mask)
    if result.kept:
        _write_samples(result, samples)
    else:
        with naming(samples):
            samples.unlink(missing_ok=True)
    with replacing(summary) as draft:
        draft.write_text(json.dumps(summary_of(result), indent=2) + "\n", encoding="utf-8")


def summary_of(result: Result) -> dict[str, Any]:
    return {
        "version": version("curvecast"),
        "status": result.status,
        "size": result.size._asdict(),
        "samples": result.samples,
        "chains": result.chains,
        **result.mixing._asdict(),
        "seconds": result.seconds,
        "next": [place._asdict() for place in result.next],
        "seed": result.settings.seed,
        "settings": result.settings.model_dump(),
    }


def _write_samples(result: Result, path: Path) -> None:
    """As `numpy.savez_compressed` would, but one mask at a time: together they may not fit in memory."""
    shape = (result.chains, result.samples // result.chains, *result.in_box(result.histogram).shape)
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("box.npy", "w") as member:
            np.save(member, [(part.start, part.stop) for part in result.box])
        with archive.open("masks.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array_header_1_0(member, {"descr": "|b1", "fortran_order": False, "shape": shape})
            for mask in result.masks():
                member.write(mask.tobytes())
