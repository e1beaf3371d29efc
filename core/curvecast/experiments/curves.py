"""The experiments of the paper and the thesis on single images."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from curvecast.errors import InputError
from curvecast.evidence.histograms import Histograms
from curvecast.experiments import phantoms, scenes
from curvecast.experiments.reports import Report
from curvecast.image import Image
from curvecast.learning.cases import Case
from curvecast.marks import Mark
from curvecast.sampling import sample
from curvecast.slicing import slicings_of
from curvecast.summaries.clusters import clusters_of


def noisy(seed: int, samples: int | None) -> Report:
    """The -20 dB image, by each sampler."""
    phantom, report = phantoms.noisy(seed), Report()
    for sampler in ("hamiltonian", "published", "descent"):
        choices = phantom.choices(sampler=sampler, samples=samples)
        report.add(sampler.capitalize(), sample(phantom.image, phantom.marks, **choices), phantom.truth)
    return report


def prostate_and_rectum(seed: int, samples: int | None) -> Report:
    return _clustered(Report(), "All samples", scenes.prostate_and_rectum(seed), seed, samples)


def two_circles(seed: int, samples: int | None) -> Report:
    report = _clustered(Report(), "50:50", scenes.two_circles((0.5, 0.5)), seed, samples or 2400)
    return _clustered(report, "70:30", scenes.two_circles((0.7, 0.3), start=1), seed, samples or 2400)


def thalami(seed: int, samples: int | None, case: Case | None = None) -> Report:
    """The band likelihood from sketches alone, then with the top points fixed, then with the bottom ones too."""
    if case is None:
        shown, *others = (scenes.thalami(seed + 1000 * n) for n in range(4))
        pictures = [(each.image, each.truth) for each in (shown, *others)]
    else:
        pictures = _pictures_of(case)
    (image, truth), report = pictures[0], Report()
    learned = Histograms(np.sum([Case.of(i, replace(i, values=t)).histograms.counts for i, t in pictures[1:]], axis=0))
    pieces = _pieces_of(truth)
    marks = [_sketch(image, piece) for piece in pieces]
    for title, outward in (("Sketches", 0), ("Top points fixed", -1), ("Bottom points too", 1)):
        marks += [_end_points(image, piece, outward) for piece in pieces if outward]
        report.add(title, sample(image, marks, evidence="band", histograms=learned, samples=samples, seed=seed), truth)
    return report


def _clustered(report: Report, title: str, phantom: phantoms.Phantom, seed: int, samples: int | None) -> Report:
    result = sample(phantom.image, phantom.marks, **phantom.choices(seed=seed, samples=samples))
    report.add(title, result, phantom.truth)
    for number, (weight, part, _) in enumerate(clusters_of(result), 1):
        centre = part.image.to_physical(ndimage.center_of_mass(part.probability())).tolist()
        report.add(f"{title}, cluster {number}: {weight:.0%}", part, phantom.truth, weight=weight, centre=centre)
    return report


def _pieces_of(mask: np.ndarray) -> list[np.ndarray]:
    """The indices of each piece that is more than a speck."""
    labels, count = ndimage.label(mask)
    return [piece for n in range(1, count + 1) if len(piece := np.argwhere(labels == n)) > mask.sum() / 5]


def _pictures_of(case: Case) -> list[tuple[Image, np.ndarray]]:
    """The right way up: the largest slice of those with the most pieces, and then others to learn from."""
    areas = case.mask.sum((1, 2))
    large = np.flatnonzero(areas > areas.max() / 2).tolist()
    best = max(large, key=lambda n: (len(_pieces_of(case.mask[n])), areas[n]))
    if not (others := [n for n in large if abs(n - best) >= 2]):
        raise InputError("the label spans too few slices to learn from some and try another")
    view = next(each for each in slicings_of(case.image) if each.across == 0)
    turn, spacing = (
        np.s_[:: (-1) ** view.upside_down, :: (-1) ** view.mirrored],
        case.image.array_spacing[[view.right, view.down]],
    )
    return [
        (Image.from_array(view.cut(case.image.values, n)[turn], spacing), view.cut(case.mask, n)[turn])
        for n in (best, *others)
    ]


def _sketch(image: Image, piece: np.ndarray) -> Mark:
    turn, radius = np.linspace(0, 2 * np.pi, 40, endpoint=False), 0.75 * np.sqrt(len(piece) / np.pi)
    return Mark(
        kind="sketch", points=image.to_physical(piece.mean(0) + radius * np.c_[np.sin(turn), np.cos(turn)]).tolist()
    )


def _end_points(image: Image, piece: np.ndarray, outward: int) -> Mark:
    """Three points on the boundary, at the top or the bottom of a piece."""
    heights = outward * piece[:, 0]
    columns = np.percentile(piece[heights > np.percentile(heights, 85), 1], (10, 50, 90)).round()
    points = [
        (outward * (heights[piece[:, 1] == column].max() + 0.5), column) for column in columns if column in piece[:, 1]
    ]
    return Mark(kind="boundary", points=image.to_physical(points).tolist())
