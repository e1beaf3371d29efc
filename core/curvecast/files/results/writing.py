"""A result as a folder of files."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from curvecast.editing.approving import run_behind
from curvecast.errors import naming
from curvecast.files.access import PathLike, make_folder, replacing
from curvecast.files.images import write_image
from curvecast.files.results.salt import SALT_NAMES, write_salt
from curvecast.files.segments import export, export_paths
from curvecast.files.segments.job import Job
from curvecast.image import Image
from curvecast.project import Project
from curvecast.segment import Segment, Size
from curvecast.structure import Structure
from curvecast.summaries.clusters import Cluster
from curvecast.summaries.modes import Modes
from curvecast.summaries.result import Result
from curvecast.units import is_seismic

SUMMARY = "summary.json"
RESULT_NAMES = ("probability.nii.gz", "mask.nii.gz", SUMMARY, "samples.npz")
VIEWS = (
    "cluster-[0-9]-probability.nii.gz",
    "cluster-[0-9]-mask.nii.gz",
    "mode-[0-9]-minus.nii.gz",
    "mode-[0-9]-plus.nii.gz",
)


def results_in(folder: PathLike) -> list[Path]:
    """The files that new results would replace or remove."""
    return _matching(folder, (*RESULT_NAMES, *VIEWS, *SALT_NAMES))


def all_results_in(folder: PathLike) -> list[Path]:
    """`results_in`, and the exports that the summary there lists."""
    with suppress(OSError, LookupError, TypeError):
        names = _summary_in(folder)["exports"]
        return results_in(folder) + [path for path in Path(folder).iterdir() if path.name in names and path.is_file()]
    return results_in(folder)


def _matching(folder: PathLike, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(Path(folder).glob(pattern))]


def _summary_in(folder: PathLike) -> dict[str, Any]:
    """Empty if there is none that can be read."""
    with suppress(OSError, ValueError, TypeError, RecursionError):
        return dict(json.loads((Path(folder) / SUMMARY).read_bytes()))
    return {}


def check_exports(image: Image, formats: Iterable[str], name: str = "structure") -> list[Path]:
    """The names of a structure's exports, before it is sampled. Raises `InputError` if a format does not suit."""
    voxel = Segment(name, 1, "#ffffff", (slice(0, 1),) * image.ndim, np.ones((1,) * image.ndim), Size(0, 0, 0), "")
    return export_paths(image, [voxel], "", formats)


def write_results(
    result: Result,
    folder: PathLike,
    clusters: Sequence[Cluster] = (),
    modes: Modes | None = None,
    structure: Structure | None = None,
    formats: Sequence[str] = (),
) -> None:
    """Histogram image, median and summary, and the samples if they were kept. They replace earlier results there.

    `structure` gives the median its label value, and the exports in `formats` their name and colour. If it has a
    segment, as one that was approved or has neighbours does, that is written in place of the result's own.
    """
    structure = replace(structure or Structure(), settings=result.settings)
    segment, shape = structure.segment or structure.with_result(result).segment, result.image.values.shape
    assert segment
    make_folder(folder)
    # A file of the user's may have such a name too, so only a summary shows that these are earlier results.
    summary_before = _summary_in(folder)
    earlier = _matching(
        folder, (*RESULT_NAMES, *VIEWS) * ("chains" in summary_before) + SALT_NAMES * ("salt" in summary_before)
    )
    *_, summary, samples = (Path(folder) / name for name in RESULT_NAMES)
    written, facts = {summary}, summary_of(result) | {"size": segment.size._asdict()}
    label = np.min_scalar_type(structure.label).type(structure.label)
    own = (("probability", segment.on_grid(shape)), ("mask", segment.on_grid(shape, 0.5) * label))
    for name, values in chain(own, _images(clusters, modes)):
        written.add(path := Path(folder) / f"{name}.nii.gz")
        write_image(result.image.with_values(values), path)
    if formats:
        facts["exports"] = [path.name for path in export(result.image, [segment], folder, formats)]
    if result.kept:
        written.add(samples)
        _write_samples(result, samples)
    if is_seismic(result.image, result.posterior.aids.gravity):
        tables, facts["salt"] = write_salt(result, Path(folder))
        written.update(tables)
    if clusters:
        facts["clusters"] = [
            {"weight": c.weight, "size": c.result.size._asdict(), "suggested": c.is_suggested} for c in clusters
        ]
    if modes:
        facts["modes"] = modes.shares.tolist()
    _write_summary(facts, summary)
    for stale in set(earlier) - written:
        with naming(stale):
            stale.unlink()


def write_project_results(project: Project, folder: PathLike, formats: Sequence[str] = ()) -> None:
    """The histogram image of all its structures together, their medians as one label image, a summary, and exports."""
    image, segments = project.image, project.segments()
    exports, shares = export(image, segments, folder, formats), np.zeros(image.values.shape, np.float32)
    for segment in segments:
        shares[segment.box] += segment.histogram
    job = Job(image, segments)
    for name, values in zip(RESULT_NAMES, (shares.clip(0, 1), job.labels()), strict=False):
        write_image(image.with_values(values), Path(folder) / name)
    structures, by_label = [], {each.label: each for each in project.structures}
    for stem, segment in job.by_stem.items():
        own = by_label[segment.label]
        structures.append(
            {"name": own.name, "label": own.label, "status": segment.status, "size": segment.size._asdict()}
            | {"doubt": segment.doubt, "seed": own.settings.seed, "settings": own.settings.model_dump()}
        )
        if own.has_input and is_seismic(image, own.aids.gravity):
            # Horizons and realisations need whole samples, which a project does not store.
            tables, structures[-1]["salt"] = write_salt(
                run_behind(own, image), Path(folder), f"{stem}_" * (len(segments) > 1)
            )
            exports += tables
    facts = {"version": version("curvecast"), "structures": structures, "exports": [path.name for path in exports]}
    _write_summary(facts, Path(folder) / SUMMARY)


def _write_summary(facts: dict[str, Any], path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(facts, indent=2) + "\n", encoding="utf-8")


def _images(clusters: Sequence[Cluster], modes: Modes | None) -> Iterator[tuple[str, np.ndarray]]:
    parts = {f"cluster-{number}-": each.result for number, each in enumerate(clusters, 1)}
    for prefix, part in parts.items() if len(parts) > 1 else ():
        yield f"{prefix}probability", part.probability()
        yield f"{prefix}mask", part.median()
    for mode in range(len(modes.shares)) if modes else ():
        assert modes
        yield from (
            (f"mode-{mode + 1}-{side}", modes.mask(mode, amount)) for side, amount in (("minus", -1), ("plus", 1))
        )


def summary_of(result: Result) -> dict[str, Any]:
    return {
        "version": version("curvecast"),
        "status": result.status,
        "explored": result.is_exploring,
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
