"""The median of each structure as a closed surface, in binary STL."""

from functools import partial
from pathlib import Path

import numpy as np
from skimage.measure import marching_cubes

from curvecast.files.access import replacing
from curvecast.files.segments.job import Files, Job
from curvecast.files.segments.matching import first_of, trimmed
from curvecast.grid import unit
from curvecast.image import Image
from curvecast.segment import Segment

TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
HEADER = b"curvecast SPACE=LPS"
"""3D Slicer reads the coordinate system from it."""


def files(job: Job) -> Files:
    job.check_not_empty(0.5)
    return {
        f"{stem}.stl": partial(_write, job.image, segment)
        for stem, segment in job.by_stem.items()
        if (segment.histogram > 0.5).any()
    }


def _write(image: Image, segment: Segment, path: Path) -> None:
    box, mask = trimmed(segment.histogram > 0.5, first_of(segment.box))
    # At exactly a half, voxels that touch along an edge would give an edge with four faces.
    vertices, faces, *_ = marching_cubes(np.pad(mask, 1), 0.499)
    # The faces come out clockwise in array indices.
    faces = faces[:, ::-1] if np.linalg.det(image.steps) > 0 else faces
    corners = image.to_physical(vertices + first_of(box) - 1)[faces]
    triangles = np.zeros(len(faces), TRIANGLE)
    triangles["corners"] = corners
    triangles["normal"] = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    with replacing(path) as draft:
        draft.write_bytes(HEADER.ljust(80) + len(faces).to_bytes(4, "little") + triangles.tobytes())
