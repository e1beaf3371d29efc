"""What to do next, in a sentence."""

from curvecast.errors import MarkError, TooFewMarksError
from curvecast.units import is_seismic
from curvecast_app.document import Document
from curvecast_app.running.snapshot import Snapshot


def hint_for(document: Document, snapshot: Snapshot, is_bare: bool) -> str:
    structure, image, error = document.structure, document.image, snapshot.error
    if is_bare:
        return "Overlays are hidden. Press g to show them."
    if structure.is_approved:
        is_last = document.project.progress == "approved"
        return "All is approved. Ctrl+S saves, and Ctrl+E exports." if is_last else "Press s for the next structure."
    if isinstance(error, MarkError) and error.marks and not isinstance(error, TooFewMarksError):
        return "Redraw a red mark, remove it with Ctrl+click, or undo."
    if image.survey and not image.survey.domain:
        return "Say whether this is time or depth, under Section, Headers."
    if not structure.has_input:
        seismic = is_seismic(image, structure.aids.gravity)
        return "Horizons and wells are under Section." if seismic else "Or import a segmentation with Ctrl+I."
    if error:
        return ""
    if image.survey and image.ndim == 2 and not structure.aids.gravity:
        return "Ctrl+G loads gravity, to find the base."
    if snapshot.result and snapshot.result.profile:
        return "Import wells under Section, or export with Ctrl+E."
    return "Press n for the place where a mark helps most, or Shift+A to approve."


def loss_words(document: Document) -> str:
    """Empty unless its neighbours have taken much of the structure."""
    own, shown = document.structure.segment, document.segment
    lost = 1 - shown.size.p50 / own.size.p50 if own and shown and own.size.p50 else 0
    return f"Other structures take {lost:.0%} of it, since none may overlap." if lost > 0.1 else ""
