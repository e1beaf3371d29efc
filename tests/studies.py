"""A small study on disk, and a project with everything in it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from curvecast import Aids, Gravity, Project, Settings, Source, Stations, Structure, read_model, write_marks
from curvecast.evidence.histograms import BINS, Histograms
from curvecast.files.images import write_image
from segment_files import segment
from shapes import arc, ellipse, mark, picture

DATA = Path(__file__).parent / "data"
LEFT, RIGHT = (ellipse((32, 48), (16, x), (9, 8)) for x in (13, 34))
PATIENT = "Quill Odalys"


def write_subject(folder, seed=0):
    """An image of two discs, their labels 10 and 49, and an outline of the first."""
    folder.mkdir(parents=True, exist_ok=True)
    image = picture(LEFT | RIGHT, seed=seed)
    write_image(image, folder / "image.nrrd")
    write_image(replace(image, values=(10 * LEFT + 49 * RIGHT).astype("u1")), folder / "auto.nrrd")
    write_marks([mark("stroke", arc((13, 16), 8.5, 0, 270)), mark("inside", (13, 16))], folder / "marks.json")
    return folder


def write_list(folder, *lines):
    (folder / "cases.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder / "cases.csv"


def subject_project(folder):
    source = Source(path=write_subject(folder) / "image.nrrd")
    structures = (
        Structure("Left", 10, segment=segment(LEFT), is_approved=True),
        Structure("Right", 49, segment=segment(RIGHT)),
    )
    return Project(source.read(), structures, source)


def full_project():
    """tests/data/project-version-1.curvecast is this, as version 1 wrote it."""
    image = picture(LEFT | RIGHT, (25.0, 10.0))
    image = replace(image, values=(40 * image.values).astype(np.int16))
    left, right = (replace(image, values=mask) for mask in (LEFT, RIGHT))
    aids = Aids(
        model=read_model(DATA / "comma-version-1.model"),
        guide=left,
        probability=replace(image, values=np.float32(0.75) * LEFT),
        histograms=Histograms(np.arange(5.0 * BINS).reshape(5, BINS)),
        exemplars=[left, right],
        exemplar_weights=[1.0, 3.0],
        gravity=Gravity(Stations(np.arange(6) * 200, np.arange(6) / -7, 0.1, 12), -250, contrast_error=20, strike=900),
    )
    marks = (mark("outline", arc((325, 160), 80).round(2), approved=True), mark("outside", (0, 1 / 3), tolerance=2))
    settings = Settings(seed=2**40, samples=80, evidence="chan-vese", noise=0.3)
    first = Structure("Левая 左", 10, "#d55e00", marks, settings, aids, segment(0.7 * LEFT))
    return Project(image, (first, Structure("Right", 49, segment=segment(RIGHT), is_approved=True)))
