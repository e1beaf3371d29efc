"""What a caller may choose about a run."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

Evidence = Literal["auto", "none", "chan-vese"]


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
    length_weight: Annotated[FiniteFloat, Field(ge=0)] = 0.0
    """The energy of a physical unit of boundary: of length in 2D, of area in 3D."""
    keep_samples: bool = False
    """Keep every sample's coefficients, about 1 kB each, so that `Result.masks` can give them back."""

    @model_validator(mode="after")
    def _check_evidence(self) -> Self:
        if self.evidence != "chan-vese" and {self.mean_outside, self.mean_inside, self.noise} != {None}:
            raise ValueError("the means and the noise belong to the evidence 'chan-vese'")
        return self
