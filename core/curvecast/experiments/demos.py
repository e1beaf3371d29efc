"""The marked examples that `curvecast demo` and the window offer."""

from collections.abc import Callable
from pathlib import Path

from curvecast.experiments import bodies, phantoms
from curvecast.files.images import write_image
from curvecast.files.marks import write_marks
from curvecast.files.results.salt import write_table

DEMOS: dict[str, Callable[[], phantoms.Phantom]] = {
    "prostate": phantoms.prostate,
    "noisy": phantoms.noisy,
    "salt": bodies.salt,
}


def write_demo(phantom: phantoms.Phantom, folder: Path) -> None:
    """Its image, marks, true region and any gravity table, as files that the other commands take."""
    write_image(phantom.image, folder / "demo-image.nii.gz")
    write_image(phantom.image.with_values(phantom.truth), folder / "demo-truth.nii.gz")
    write_marks(phantom.marks, folder / "demo-marks.json")
    if gravity := phantom.aids.gravity:
        stations = gravity.stations
        columns = {"x_m": stations.x, "gz_mgal": stations.gz, "error_mgal": stations.error}
        write_table(folder / "demo-gravity.csv", columns, f"Generated with a contrast of {gravity.contrast:g} kg/m3.")
