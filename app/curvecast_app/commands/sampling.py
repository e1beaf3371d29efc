"""Sampling one image."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import curvecast
from curvecast.errors import InputError, MarkError, naming, validating
from curvecast.settings import Evidence, Sampler, Settings
from curvecast.summaries.wording import DISAGREEMENT, fit_words, size_words, status_words
from curvecast_app.commands import salt
from curvecast_app.commands.console import progress
from curvecast_app.commands.options import (
    IMAGE_HELP,
    Crossline,
    Domain,
    GuideFile,
    Inline,
    Labels,
    ModelFile,
    ProbabilityFile,
    Segy,
    Series,
    Threads,
    Volume,
    read_aids,
    read_source,
)
from curvecast_app.commands.saving import Exports, Out, Overwrite, saving

if TYPE_CHECKING:
    from curvecast import Image, Result, Structure
    from curvecast.summaries.clusters import Cluster

DEFAULTS = Settings()


def sample(
    image: Annotated[Path, Argument(help=IMAGE_HELP)],
    out: Out,
    marks: Annotated[
        Path | None, Option(help="The marks, as JSON. Not needed with a guide or a probability map.")
    ] = None,
    model: ModelFile = None,
    guide: GuideFile = None,
    label: Labels = None,
    probability: ProbabilityFile = None,
    samples: Annotated[int | None, Option(help="Samples over all chains. Default: until settled.")] = None,
    seed: Annotated[int, Option(help="The same seed gives the same result.")] = DEFAULTS.seed,
    threads: Threads = None,
    evidence: Annotated[Evidence, Option(help="What the image says of the boundary.")] = DEFAULTS.evidence,
    mean_outside: Annotated[float | None, Option(help="For chan-vese. Default: learned.")] = None,
    mean_inside: Annotated[float | None, Option(help="For chan-vese. Default: learned.")] = None,
    noise: Annotated[float | None, Option(help="Its standard deviation, for chan-vese. Default: learned.")] = None,
    band_width: Annotated[float | None, Option(help="For band: how far from the boundary it looks.")] = None,
    length_weight: Annotated[
        float | None, Option(help="The energy of a unit of boundary length, or of area in 3D.")
    ] = None,
    by_slices: Annotated[bool, Option("--by-slices", help="Measure that area as a stack of slices.")] = False,
    exemplar: Annotated[
        list[Path] | None, Option(help="A mask or marks for the Parzen shape prior; repeat for more.")
    ] = None,
    exemplar_weight: Annotated[list[float] | None, Option(help="One for each exemplar. Default: equal.")] = None,
    shape_weight: Annotated[
        float, Option(help="The energy of missing the whole of an exemplar.")
    ] = DEFAULTS.shape_weight,
    energy: Annotated[Path | None, Option(help="A Python file to run, which defines energy(mask, image).")] = None,
    pieces: Annotated[int | None, Option(help="The number of pieces in every sample. Default: free.")] = None,
    sampler: Annotated[Sampler, Option(help="How the boundaries are drawn.")] = DEFAULTS.sampler,
    explore: Annotated[bool, Option("--explore", help="Look for separate answers with tempered chains.")] = False,
    clusters: Annotated[bool, Option("--clusters", help="Also write the clusters, as exploring always does.")] = False,
    modes: Annotated[bool, Option("--modes", help="Also write the principal modes.")] = False,
    save_samples: Annotated[bool, Option("--save-samples", help="Also write every sample to samples.npz.")] = False,
    formats: Exports = None,
    name: Annotated[str, Option(help="The structure's name in exports.")] = "Structure 1",
    label_value: Annotated[int, Option(help="Its value in the mask and in exports.")] = 1,
    overwrite: Overwrite = False,
    series: Series = None,
    volume: Volume = None,
    domain: Domain = None,
    segy: Segy = None,
    inline: Inline = None,
    crossline: Crossline = None,
    horizon: salt.Horizons = None,
    horizon_option: salt.TableOptions = None,
    wells: salt.Wells = None,
    well_option: salt.TableOptions = None,
    tolerance: salt.Tolerance = None,
    gravity: salt.GravityFile = None,
    gravity_option: salt.TableOptions = None,
    contrast: salt.Contrast = None,
    contrast_error: salt.ContrastError = None,
    deep_contrast: salt.DeepContrast = None,
    contrast_decay: salt.ContrastDecay = None,
    strike: salt.Strike = None,
    kernel: salt.Kernel = None,
    regional: salt.Regional = None,
    velocity: salt.Velocity = None,
) -> None:
    """Sample the boundaries that agree with the marks, and write the results."""
    from curvecast.files.aids import read_energy, read_exemplar
    from curvecast.files.results import all_results_in, check_exports
    from curvecast.structure import check_varied

    structure = curvecast.Structure(name, label_value)
    with validating():
        settings = Settings(
            samples=samples,
            seed=seed,
            evidence=evidence,
            mean_outside=mean_outside,
            mean_inside=mean_inside,
            noise=noise,
            band_width=band_width,
            length_weight=length_weight,
            by_slices=by_slices,
            shape_weight=shape_weight,
            pieces=pieces,
            sampler=sampler,
            explore=explore,
            keep_samples=save_samples,
        )
    sources = [path for path in (marks, *(horizon or ()), wells, guide, probability, *(exemplar or ())) if path]
    if not sources:
        raise InputError("give --marks, --horizon, --wells, --guide, --probability or --exemplar")
    loaded = read_source(image, series, volume, domain, segy, inline, crossline)
    given = curvecast.read_marks(marks) if marks else []
    given += salt.read_picks(loaded, horizon, horizon_option, wells, well_option, tolerance, velocity)
    physics = {"contrast": contrast, "contrast_error": contrast_error, "deep_contrast": deep_contrast, "strike": strike}
    physics |= {"contrast_decay": contrast_decay, "velocity": velocity}
    aids = replace(
        read_aids(loaded, model, guide, label, probability),
        exemplars=[read_exemplar(path, loaded) for path in exemplar or ()],
        exemplar_weights=exemplar_weight or (),
        energy=read_energy(energy, loaded) if energy else None,
        gravity=salt.read_gravity(loaded, gravity, gravity_option, kernel=kernel, regional=regional, **physics),
    )
    with naming(image):
        check_varied(loaded, evidence, aids)
    stale = [*all_results_in(out), *(out / path for path in check_exports(loaded, formats or (), name))]
    structure = replace(structure, marks=tuple(given), settings=settings, aids=aids)
    try:
        with saving(out, [image, *sources, gravity, model, energy], stale, overwrite) as draft:
            result, found = sample_to(draft, loaded, structure, threads, clusters, modes, formats or ())
    except MarkError as error:
        raise InputError(f"{sources[0]}: {error}") from None
    describe(result, found, out)


def sample_to(
    folder: Path,
    image: Image,
    structure: Structure,
    threads: int | None = None,
    clusters: bool = False,
    modes: bool = False,
    formats: Sequence[str] = (),
) -> tuple[Result, list[Cluster]]:
    with progress("Warming up") as show:

        def on_result(result: Result) -> None:
            show(f"{result.samples:,} samples", result.progress)

        result = curvecast.sample(
            image,
            structure.marks,
            settings=structure.settings,
            aids=structure.aids,
            threads=threads,
            on_result=on_result,
        )
        show("Writing", 1)
        found = curvecast.clusters_of(result) if clusters or result.is_exploring else []
        curvecast.write_results(
            result, folder, found, curvecast.modes_of(result) if modes else None, structure, formats
        )
    return result, found


def describe(result: Result, found: list[Cluster], folder: Path) -> None:
    typer.echo(f"{', '.join(filter(None, size_words(result)))}. {status_words(result)}. Results are in {folder}")
    if result.profile:
        typer.echo(f"{fit_words(result.profile)}.", err=not result.profile.is_fitted)
    if len(found) > 1:
        typer.echo(f"There are {len(found)} separate answers: {', '.join(f'{each.weight:.0%}' for each in found)}.")
    if result.status == "chains disagree":
        typer.echo(f"The chains disagree. {DISAGREEMENT}", err=True)
