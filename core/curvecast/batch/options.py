"""What a batch does with every case."""

from dataclasses import dataclass, replace
from pathlib import Path

from curvecast.files.models import read_model
from curvecast.project import Project


@dataclass(frozen=True)
class Options:
    out: Path
    formats: tuple[str, ...] = ()
    seed: int | None = None
    samples: int | None = None
    model: Path | None = None
    """For the structures that have none of their own."""
    threads: int = 1

    @property
    def settings(self) -> dict[str, int]:
        return {name: value for name, value in (("seed", self.seed), ("samples", self.samples)) if value is not None}

    def applied_to(self, project: Project) -> Project:
        """To the structures that are still to be sampled."""
        model = read_model(self.model) if self.model else None
        for number, each in enumerate(project.structures):
            if not each.is_finished:
                settings = each.settings.model_copy(update=self.settings)
                aids = replace(each.aids, model=each.aids.model or model)
                project = project.with_structure(number, replace(each, settings=settings, aids=aids))
        return project
