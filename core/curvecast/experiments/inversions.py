"""The experiments of the paper and the thesis on gravity."""

import numpy as np
from scipy import ndimage

from curvecast.experiments import bodies
from curvecast.experiments.reports import Report
from curvecast.marks import Mark
from curvecast.sampling import sample


def salt_circle(seed: int, samples: int | None) -> Report:
    phantom, report = bodies.circle(seed), Report()
    result = sample(phantom.image, phantom.marks, **phantom.choices(seed=seed, samples=samples))
    report.add_profile("Gravity", result)
    report.add("Circle", result, phantom.truth)
    return report


def two_salt_bodies(seed: int, samples: int | None) -> Report:
    """By gradient descent; and sampled with no constraint, with top salt, and with the tip of the keel too."""
    phantom, report = bodies.two_bodies(seed), Report()
    image, truth, pieces = phantom.image, phantom.truth, ndimage.label(phantom.truth)[0]
    tops = [mark for number in (1, 2) for mark in bodies.top_of(image, pieces == number)]
    keel = np.argwhere(pieces == 1)[-1] + (0.5, 0)
    runs = {
        "Gradient descent": phantom.marks,
        "Unconstrained": phantom.marks,
        "Top salt": tops,
        "Top salt and a point": [*tops, Mark(kind="boundary", points=image.to_physical([keel]).tolist())],
    }
    results = {}
    for title, marks in runs.items():
        sampler = "descent" if title == "Gradient descent" else "hamiltonian"
        results[title] = sample(image, marks, **phantom.choices(seed=seed, samples=samples, sampler=sampler))
        report.add(title, results[title], truth)
    report.add_profile("Gravity", results["Top salt"])
    for title in list(runs)[1:]:
        report.add_modes(f"{title}: first mode", results[title])
    return report


def salt_sheet(seed: int, samples: int | None) -> Report:
    """A picked top on seismic: its base from gravity alone, and with the image."""
    phantom, report = bodies.salt(seed), Report()
    for title, marks, evidence in (
        ("Drawn top and gravity", bodies.top_of(phantom.image, phantom.truth), "none"),
        ("Picks, gravity and seismic", phantom.marks, "auto"),
    ):
        result = sample(phantom.image, marks, **phantom.choices(seed=seed, samples=samples, evidence=evidence))
        report.add(title, result, phantom.truth)
    report.add_profile("Gravity", result)
    report.add_modes("First mode", result)
    return report
