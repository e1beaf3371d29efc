"""What a caller may choose about a run."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

Evidence = Literal["auto", "none", "chan-vese", "histograms", "band"]
Sampler = Literal["hamiltonian", "published", "descent"]


EVIDENCE_OF = {"band_width": "band", "mean_outside": "chan-vese", "mean_inside": "chan-vese", "noise": "chan-vese"}
"""The settings that belong to one kind of evidence."""


class Settings(BaseModel):
    """The same settings and marks give the same samples, on any number of threads."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    samples: Annotated[int, Field(ge=1, le=100_000_000)] | None = None
    """Over all chains, rounded up to the same number for each. By default, until the picture has settled."""
    seed: Annotated[int, Field(ge=0)] = 0
    evidence: Evidence = "auto"
    mean_outside: FiniteFloat | None = None
    mean_inside: FiniteFloat | None = None
    noise: Annotated[FiniteFloat, Field(gt=0)] | None = None
    band_width: Annotated[FiniteFloat, Field(gt=0)] | None = None
    """How far from the boundary the evidence `band` looks, in physical units."""
    length_weight: Annotated[FiniteFloat, Field(ge=0)] | None = None
    """The energy of a physical unit of boundary: of length in 2D, of area in 3D. By default the sampler decides."""
    by_slices: bool = False
    """Measure a surface as a stack of slices: their lengths, and the symmetric area differences between them."""
    shape_weight: Annotated[FiniteFloat, Field(gt=0)] = 60.0
    """The energy of missing the whole of an exemplar."""
    pieces: Annotated[int, Field(ge=1)] | None = None
    """The number of pieces in every sample. By default it is free."""
    sampler: Sampler = "hamiltonian"
    explore: bool = False
    """Look for separate answers with tempered chains, from the start."""
    keep_samples: bool = False
    """Keep every sample's state, about 1 kB each, so that `Result.masks` can give them back."""

    @property
    def gives_bounds(self) -> bool:
        """Whether the sampler samples. Descent has one answer."""
        return self.sampler != "descent"

    @model_validator(mode="after")
    def _check_evidence(self) -> Self:
        for name, kind in EVIDENCE_OF.items():
            if getattr(self, name) is not None and self.evidence != kind:
                raise ValueError(f"the {name.replace('_', ' ')} belongs to the evidence '{kind}'")
        if self.explore and self.sampler != "hamiltonian":
            raise ValueError("only the sampler 'hamiltonian' can explore")
        if self.by_slices and self.sampler == "hamiltonian" and not self.length_weight:
            raise ValueError("measuring by slices needs a length weight")
        return self
