import csv
import re
from dataclasses import replace

import nibabel
import numpy as np
import pytest
from matplotlib.text import Text

from curvecast import Image, InputError, read_image
from curvecast.files.results import results_in
from curvecast.files.segments import FORMATS, export, export_paths, read_segments, size_rows, write_csv
from curvecast.files.segments.job import Job
from curvecast.files.segments.report import page
from segment_files import OBLIQUE, SHAPE, axis_orders, dicom_series, masks, ring_and_hook, segment

SEGMENTS = ring_and_hook()
EMPTY = segment(np.zeros(SHAPE), "Nothing", 3)
PICTURE = Image.from_array(OBLIQUE.values[2])


def test_every_format_writes_the_files_that_it_announces(tmp_path):
    image, folder = dicom_series(tmp_path / "снимки"), tmp_path / "画像 é" / "new"
    segments = [replace(SEGMENTS[0], name="肝 $\\x$ " + "é" * 300), EMPTY, SEGMENTS[1]]
    paths = export_paths(image, segments, folder, FORMATS)
    assert not folder.exists()
    assert export(image, segments, folder, FORMATS) == paths
    assert sorted(folder.iterdir()) == sorted(paths)
    for name in ("labels.nrrd", "segments.seg.nrrd", "seg.dcm", "seg-fractional.dcm", "rtstruct.dcm"):
        assert np.array_equal(masks(read_segments(folder / name, image)[:2]), masks(SEGMENTS))
    assert read_segments(folder / "segments.seg.nrrd", image)[0].name.startswith("肝 $\\x$ é")
    assert len(re.findall(rb"/Type /Page\b", (folder / "report.pdf").read_bytes())) == 1


def test_nibabel_finds_labels_probabilities_and_bounds_on_the_inputs_grid(tmp_path):
    export(OBLIQUE, [SEGMENTS[0], replace(SEGMENTS[1], label=65535)], tmp_path, ["nifti"], level=0.25)
    shares = SEGMENTS[0].on_grid(SHAPE)
    expected = {
        "labels": np.tensordot([10, 65535], masks(SEGMENTS), 1),
        **{"Left-thalamus_probability": shares, "Left-thalamus_inner": shares > 0.75},
        "Left-thalamus_outer": shares > 0.25,
    }
    for name, values in expected.items():
        stored = nibabel.load(tmp_path / f"{name}.nii.gz")
        assert np.array_equal(stored.get_fdata().T, values)
        place = (stored.affine @ [9, 5, 3, 1])[:3] * [-1, -1, 1]
        assert place == pytest.approx(OBLIQUE.to_physical((3, 5, 9)), abs=1e-3)


def test_a_picture_is_exported_in_the_formats_that_need_no_volume(tmp_path):
    ring = segment(SEGMENTS[0].on_grid(SHAPE)[2], label=10)
    export(PICTURE, [ring], tmp_path, [key for key, each in FORMATS.items() if not each.needs_volume])
    for name in ("labels.nii.gz", "labels.nrrd"):
        assert np.array_equal(read_image(tmp_path / name).values, 10 * masks([ring], PICTURE)[0])


@pytest.mark.parametrize(
    ("image", "segments", "key", "cause"),
    [
        (OBLIQUE, SEGMENTS, "rtstruct", "cannot export rtstruct: it refers to a DICOM series"),
        (PICTURE, [segment(np.ones(SHAPE[1:]))], "stl", "needs a volume"),
        (OBLIQUE, SEGMENTS, "obj", "no format 'obj'"),
        (OBLIQUE, [], "nifti", "no structure"),
        (OBLIQUE, [EMPTY], "stl", "every structure is empty"),
        (OBLIQUE, [EMPTY, EMPTY], "nifti", "two structures have the label value 3"),
        (OBLIQUE, [replace(EMPTY, label=65536)], "nifti", "from 1 to 65535"),
    ],
)
def test_what_cannot_be_exported_is_refused_before_anything_is_written(tmp_path, image, segments, key, cause):
    for function in (export_paths, export):
        with pytest.raises(InputError, match=cause):
            function(image, segments, tmp_path, ["csv", key])
    assert not list(tmp_path.iterdir())


def test_file_names_are_safe_and_distinct_on_every_platform(tmp_path):
    names = [
        "a",
        "A",
        "a-2",
        "../a",
        "CON",
        "com¹",
        "",
        "?*:",
        "é",
        "e\u0301",
        "肝" * 99,
        "肝" * 98,
        "cluster-1",
        "mask",
    ]
    segments = [replace(SEGMENTS[0], name=name, label=label) for label, name in enumerate(names, 1)]
    paths = export_paths(OBLIQUE, segments, tmp_path, ["nifti", "stl"])
    assert len({path.name.casefold() for path in paths}) == 4 * len(names) + 1
    for path in paths:
        assert path.parent == tmp_path and len(path.name.encode()) < 100
        assert re.fullmatch(r"(?!(con|com1)\.)\w[-\w.]+", path.name.lower())
        path.touch()
    assert not results_in(tmp_path)


@pytest.mark.parametrize("image", list(axis_orders(OBLIQUE))[:2])
@pytest.mark.parametrize("mask", [masks(SEGMENTS)[0], np.random.default_rng(1).random(SHAPE) > 0.5])
def test_a_surface_is_closed_faces_outward_and_lies_in_physical_space(tmp_path, image, mask):
    (path,) = export(image, [segment(mask)], tmp_path, ["stl"])
    records = np.frombuffer(path.read_bytes(), np.uint8, offset=84).reshape(-1, 50)
    normals, *corners = records[:, :48].copy().view("<f4").reshape(-1, 4, 3).swapaxes(0, 1).astype(float)
    faces = np.unique(np.vstack(corners), axis=0, return_inverse=True)[1].reshape(3, -1)
    edges = list(zip(faces.flat, np.roll(faces, 1, 0).flat, strict=True))
    assert len(set(edges)) == len(edges) and set(edges) == {edge[::-1] for edge in edges}
    a, b, c = corners - image.to_physical(np.argwhere(mask).mean(0))
    volumes = (np.cross(a, b) * c).sum(1) / 6
    assert volumes.sum() == pytest.approx(mask.sum() * 1.05, rel=0.15)
    assert volumes @ (a + b + c) / 4 / volumes.sum() == pytest.approx(np.zeros(3), abs=0.2)
    assert ((np.cross(b - a, c - a) * normals).sum(1) > 0).all()


def test_sizes_have_intervals_and_units_and_names_stay_text(tmp_path):
    names = ["=1+1", " @A1", "-2", 'Œil, "droit"\n']
    rows = size_rows(OBLIQUE, [replace(EMPTY, name=name) for name in names])
    write_csv([{"case": "+7", "error": "none"}, *({"case": "a"} | row for row in rows)], tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        failed, *rows = csv.DictReader(file)
    assert (failed["case"], failed["unit"]) == ("'+7", "")
    assert [row["structure"] for row in rows] == ["'=1+1", "' @A1", "'-2", names[3]]
    assert [rows[0][key] for key in ("size_p10", "size_p50", "size_p90", "unit")] == ["0.9", "1.0", "1.25", "mL"]


def test_the_report_gives_sizes_and_their_meaning_and_keeps_to_its_page():
    segments = [replace(SEGMENTS[1], label=label) for label in range(1, 26)]
    figure = page(Job(OBLIQUE, segments, 0.05, "Case 7"))
    words = " ".join(text.get_text() for text in figure.findobj(Text)).replace("\n", " ")
    for expected in ("Case 7", "0.90 to 1.25", "settled", "95% of the samples", "not a medical device", "and 5 more"):
        assert expected in words
    assert len(figure.axes) == 9 and min(axes.get_position().y0 for axes in figure.axes) > 0
