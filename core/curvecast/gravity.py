"""A gravity profile, with what the user states about the rocks and the physics."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, InstanceOf, model_validator

from curvecast.errors import InputError, validating
from curvecast.image import Image
from curvecast.stations import Stations

Contrast = Annotated[float, Field(ge=-20_000, le=20_000)]
LEAST_CONTRAST = 5
"""In kg/m³. Anything less was meant in g/cm³."""


class Gravity(BaseModel):
    """Contrasts are the body's density less that of the rock round it, in kg/m³: negative for light salt."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    stations: InstanceOf[Stations] = Field(exclude=True)
    contrast: Contrast
    """At depth 0."""
    contrast_error: Annotated[float, Field(ge=0)] = 0.0
    """One standard deviation, where the contrast is largest. It scales the contrast at every depth alike."""
    deep_contrast: Contrast = 0.0
    contrast_decay: Annotated[float, Field(ge=0, le=100)] = 0.0
    """Per km: contrast(z) = deep_contrast + (contrast - deep_contrast) exp(-contrast_decay z)."""
    strike: Annotated[float, Field(gt=0)] | None = None
    """The body's whole length across the section, in metres, half to each side. By default it is infinite."""
    kernel: Literal["vertical", "vector"] = "vertical"
    """`vector` is the paper's eq. 26: all the mass of `strike` lies in the section's plane."""
    regional: Literal["trend", "offset", "none"] = "trend"
    """The part of the readings that may come from elsewhere, and is integrated out."""
    velocity: Annotated[float, Field(ge=100, le=10_000)] | None = None
    """The average velocity, in m/s, that turns a time section's two-way milliseconds into depth."""

    def __init__(self, stations: Stations, contrast: float, **physics: Any) -> None:
        with validating():
            super().__init__(stations=stations, contrast=contrast, **physics)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.deep_contrast and not self.contrast_decay:
            raise ValueError("a deep contrast needs the rate of decay toward it")
        if self.largest_contrast < LEAST_CONTRAST:
            raise ValueError(f"the contrast is {self.contrast:g}, but its unit is kg/m³: 0.2 g/cm³ is 200")
        if self.contrast_error > self.largest_contrast / 2:
            raise ValueError("the contrast's error may be half of the contrast at most, or its sign is in doubt")
        if self.kernel == "vector" and not self.strike:
            raise ValueError("the vector kernel needs the strike length, as the thickness of its slice")
        return self

    @property
    def largest_contrast(self) -> float:
        return max(abs(self.contrast), abs(self.deep_contrast))

    @property
    def regional_fields(self) -> np.ndarray:
        """(stations, n): those that are integrated out."""
        x = self.stations.x
        return np.vander((x - x.mean()) / x.std(), ("none", "offset", "trend").index(self.regional))

    def contrast_at(self, depths: np.ndarray) -> np.ndarray:
        """At depths in metres. Above depth 0 it is that of depth 0."""
        fading = np.exp(-self.contrast_decay * np.maximum(depths, 0) / 1000)
        return self.deep_contrast + (self.contrast - self.deep_contrast) * fading

    def metres_per_unit(self, image: Image) -> float:
        """Of the image's vertical axis. Raises `InputError` if the image cannot carry gravity."""
        survey = image.survey
        if image.ndim != 2:
            raise InputError("gravity works on a section: take an inline or a crossline from the cube")
        if not np.allclose(image.direction, (1, 0, 0, 1)):
            raise InputError("gravity needs a section whose columns run along x and whose rows run down in depth")
        if survey and not survey.has_distances:
            raise InputError("gravity needs distances, and the file has no coordinates: give the trace spacing")
        if survey and not survey.domain:
            raise InputError("the file does not say whether the section is in time or in depth: give its domain")
        is_time = bool(survey and survey.domain == "time")
        if is_time != bool(self.velocity):
            raise InputError(
                "the section is in time, so gravity needs the average velocity"
                if is_time
                else "a velocity is for a time section, and this one is in depth: give its domain if it is not"
            )
        return self.velocity / 2000 if self.velocity else 1.0
