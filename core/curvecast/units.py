"""What an image's lengths are measured in, for labels and for sizes."""

from typing import NamedTuple

from curvecast.gravity import Gravity
from curvecast.image import Image


class Units(NamedTuple):
    """Of the physical space. `z` is empty where it is not known."""

    across: str
    z: str
    size_factor: float
    size: str
    """An area or a volume in physical units, times `size_factor`, is in this unit."""

    @property
    def across_label(self) -> str:
        return "Distance (m)" if self.across == "m" else "Trace"

    @property
    def z_label(self) -> str:
        return {"m": "Depth (m)", "ms": "Two-way time (ms)"}.get(self.z, "Time or depth")


def is_seismic(image: Image, gravity: Gravity | None) -> bool:
    return bool(image.survey or gravity)


def units_of(image: Image, gravity: Gravity | None = None) -> Units:
    """A volume is in millimetres unless it is seismic, and a picture with gravity is in metres."""
    survey, power = image.survey, "²³"[image.ndim - 2]
    if not is_seismic(image, gravity):
        if image.ndim == 3:
            return Units("mm", "mm", 1e-3, "mL")
        return Units("", "", 1.0, "pixels" if set(image.spacing) == {1} else "square units")
    across = "m" if not survey or survey.has_distances else "traces"
    z = {"time": "ms", "depth": "m", None: ""}[survey.domain if survey else "depth"]
    if across == "m" and (gravity or z == "m"):
        depth = gravity.velocity / 2000 if gravity and gravity.velocity else 1
        return Units(across, z, depth * 1e-3**image.ndim, f"km{power}")
    if across == "m" and z == "ms":
        return Units(across, z, 1e-3**image.ndim, "km·s" if image.ndim == 2 else "km²·s")
    return Units(across, z, 1.0, "square units" if image.ndim == 2 else "cubic units")
