"""Draw the part of a boundary that you are sure of, and sample the rest.

image = curvecast.read_image("t2.nii.gz")
result = curvecast.sample(image, curvecast.read_marks("marks.json"))
inner, outer = result.bound(0.9), result.bound(0.1)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from curvecast.aids import Aids as Aids
    from curvecast.batch.study import run_batch as run_batch
    from curvecast.errors import InputError as InputError
    from curvecast.errors import MarkError as MarkError
    from curvecast.errors import UnclearError as UnclearError
    from curvecast.files.case_lists import read_case_list as read_case_list
    from curvecast.files.cases import read_case as read_case
    from curvecast.files.dicom import list_series as list_series
    from curvecast.files.gravity import read_gravity as read_gravity
    from curvecast.files.horizons import read_horizon as read_horizon
    from curvecast.files.images import read_image as read_image
    from curvecast.files.images import read_mask as read_mask
    from curvecast.files.marks import read_marks as read_marks
    from curvecast.files.marks import write_marks as write_marks
    from curvecast.files.models import read_model as read_model
    from curvecast.files.models import write_model as write_model
    from curvecast.files.projects import read_project as read_project
    from curvecast.files.projects import write_project as write_project
    from curvecast.files.results import write_results as write_results
    from curvecast.files.segments import export as export
    from curvecast.files.segments import read_segments as read_segments
    from curvecast.files.sources import Source as Source
    from curvecast.files.wells import read_wells as read_wells
    from curvecast.gravity import Gravity as Gravity
    from curvecast.image import Image as Image
    from curvecast.learning.cases import Case as Case
    from curvecast.learning.learn import learn as learn
    from curvecast.marks import Mark as Mark
    from curvecast.model import Model as Model
    from curvecast.project import Project as Project
    from curvecast.sampling import sample as sample
    from curvecast.sections import blank_section as blank_section
    from curvecast.sections import section_of as section_of
    from curvecast.segment import Segment as Segment
    from curvecast.settings import Settings as Settings
    from curvecast.stations import Stations as Stations
    from curvecast.structure import Structure as Structure
    from curvecast.summaries.clusters import clusters_of as clusters_of
    from curvecast.summaries.horizons import horizons_of as horizons_of
    from curvecast.summaries.metrics import compare as compare
    from curvecast.summaries.modes import modes_of as modes_of
    from curvecast.summaries.result import Result as Result

# Names are imported on first use, so that the window and `--help` need not wait for numba.
_HOMES = {
    "Aids": "aids",
    "Case": "learning.cases",
    "Gravity": "gravity",
    "Image": "image",
    "InputError": "errors",
    "Mark": "marks",
    "MarkError": "errors",
    "Model": "model",
    "Project": "project",
    "Result": "summaries.result",
    "Segment": "segment",
    "Settings": "settings",
    "Source": "files.sources",
    "Stations": "stations",
    "Structure": "structure",
    "UnclearError": "errors",
    "blank_section": "sections",
    "clusters_of": "summaries.clusters",
    "compare": "summaries.metrics",
    "export": "files.segments",
    "horizons_of": "summaries.horizons",
    "learn": "learning.learn",
    "list_series": "files.dicom",
    "modes_of": "summaries.modes",
    "read_case": "files.cases",
    "read_case_list": "files.case_lists",
    "read_gravity": "files.gravity",
    "read_horizon": "files.horizons",
    "read_image": "files.images",
    "read_marks": "files.marks",
    "read_mask": "files.images",
    "read_model": "files.models",
    "read_project": "files.projects",
    "read_segments": "files.segments",
    "read_wells": "files.wells",
    "run_batch": "batch.study",
    "sample": "sampling",
    "section_of": "sections",
    "write_marks": "files.marks",
    "write_model": "files.models",
    "write_project": "files.projects",
    "write_results": "files.results",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'curvecast' has no attribute {name!r}")
    return getattr(import_module(f"curvecast.{_HOMES[name]}"), name)
