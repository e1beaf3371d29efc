"""Where an image comes from, with every choice that was made to read it."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, field_serializer, model_validator

from curvecast.errors import naming
from curvecast.image import Image
from curvecast.sections import section_of


class Source(BaseModel):
    """`options` are keywords of `read_image`. With an inline or a crossline, the image is that section of a cube."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    path: Path
    options: dict[str, str] = {}
    inline: int | None = None
    crossline: int | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if "\0" in str(self.path) or {"path", "cls"} & set(self.options):
            raise ValueError("no image can be read in this way")
        return self

    @field_serializer("path", when_used="json")
    def _on_any_system(self, path: Path) -> str:
        return path.as_posix()

    def as_read(self, image: Image) -> Self:
        """With the image's series named, so that it is found again if its folder gains others."""
        return self.with_options(series=image.series.key) if image.series and image.series.key else self

    def with_options(self, **options: str) -> Self:
        return self.model_copy(update={"options": self.options | options})

    def read(self) -> Image:
        from curvecast.files.images import read_image

        image = read_image(self.path, **self.options)
        with naming(self.path):
            return image if self.inline is self.crossline is None else section_of(image, self.inline, self.crossline)
