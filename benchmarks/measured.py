"""Bounds from measured gravity, beside the published depths.

    python benchmarks/measured.py DATA/gravity --out report

The folder holds san_jacinto, godavari and weardale. Each run's results and figure go to a folder of their own.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

import curvecast
from curvecast import Gravity, Mark

BASINS: dict[str, tuple[float, dict[str, Any]]] = {
    "san_jacinto": (5_000, {"contrast": -500, "deep_contrast": -80, "contrast_decay": 0.522}),
    "godavari": (8_000, {"contrast": -469.2, "contrast_decay": 0.4078}),
}
"""The section's depth, and the published density law."""


def basin(folder: Path, regional: str, out: Path) -> str:
    """Sediments fill it from the surface, so the top is the section's upper edge."""
    (positions, anomaly, depths), (floor, law) = (
        (next(folder.glob(f"{n}*")) for n in ("x", "gravity", "depth")),
        BASINS[folder.name],
    )
    x, published = np.loadtxt(positions), np.loadtxt(depths)
    image = curvecast.blank_section(0, x[-1], floor)
    gravity = Gravity(curvecast.read_gravity(anomaly, image, positions=positions), regional=regional, **law)
    result = curvecast.sample(image, [Mark(kind="stroke", points=((0, 0), (x[-1], 0)))], gravity=gravity)
    curvecast.write_results(result, out / f"{folder.name}-{regional}")
    found, cell = curvecast.horizons_of(result), image.spacing[1]
    low, middle, high = (np.interp(x, (found.traces[:, 0] + 0.5) * image.spacing[0], each) for each in found.base.T)
    deepest, held = published.argmax(), (low - cell <= published) & (published <= high + cell)
    assert result.profile
    return (
        f"| {folder.name} | {regional} | {result.profile.noise:.2f} | {published[deepest]:.0f} | {low[deepest]:.0f}, "
        f"{middle[deepest]:.0f}, {high[deepest]:.0f} | {np.abs(middle - published).mean():.0f} | {held.mean():.0%} |"
    )


def weardale(folder: Path, out: Path) -> str:
    """The Rookhope borehole pins the granite's top, it is nowhere exposed, and a rough oval says where to start."""
    image, turn = curvecast.blank_section(0, 52_000, 16_000, top=-500), np.linspace(0, 2 * np.pi, 40, endpoint=False)
    sketch = Mark(kind="sketch", points=np.c_[24_000 + 11_000 * np.cos(turn), 4_500 + 4_300 * np.sin(turn)].tolist())
    well = curvecast.read_wells(folder / "Rookhope_well_horizon_tops.txt", image)
    table, heights = folder / "bott_residual_bouguer.xg", folder / "Weardale_topography.xz"
    gravity = Gravity(curvecast.read_gravity(table, image, elevations=heights), -130, contrast_error=15)
    ground = Mark(kind="outside", points=np.c_[gravity.stations.x, 100 - gravity.stations.elevation][::10].tolist())
    result = curvecast.sample(image, [*well, sketch, ground], gravity=gravity)
    curvecast.write_results(result, out / "weardale")
    found = curvecast.horizons_of(result)
    at = np.abs(found.traces[:, 0] - image.to_indices(well[0].points[0])[1]).argmin()
    assert result.profile
    return (
        f"Weardale: {result.status}, residual {result.profile.noise:.2f} mGal, "
        f"area {np.round(np.divide(result.size, 1e6))} km²; "
        f"at the borehole, top {found.top[at].round()} m and base {found.base[at].round()} m"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    print("| Basin | Regional | Residual | Published deepest | P10, P50, P90 there | Mean difference | Within bounds |")
    for name in BASINS:
        for regional in ("trend", "none"):
            print(basin(options.folder / name, regional, options.out), flush=True)
    print(weardale(options.folder / "weardale", options.out))


if __name__ == "__main__":
    main()
