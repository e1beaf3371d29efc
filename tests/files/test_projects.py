import json
import os
import subprocess
import sys
import tracemalloc
import zipfile
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curvecast import InputError, Project, Source, read_project, write_project
from curvecast.files.access import set_aside
from curvecast.files.images import write_image
from curvecast.files.projects import LostImageError, edition_of, fingerprint_of, peek_project
from curvecast.survey import Survey
from dicom_images import PATIENT, save, slices
from disks import contents, room_for
from studies import DATA, full_project, subject_project
from tables import mapped_section, section

FIXTURE = DATA / "project-version-1.curvecast"


def assert_same_image(first, second):
    assert (first.geometry, first.values.dtype) == (second.geometry, second.values.dtype)
    assert np.array_equal(first.values, second.values)


def assert_whole(found):
    wanted = full_project()
    assert_same_image(found.image, wanted.image)
    for one, other in zip(found.structures, wanted.structures, strict=True):
        for name in ("name", "label", "colour", "marks", "settings", "is_approved"):
            assert getattr(one, name) == getattr(other, name)
        for name in ("box", "size", "status"):
            assert getattr(one.segment, name) == getattr(other.segment, name)
        assert np.array_equal(one.segment.histogram, other.segment.histogram)
    one, other = found.structures[0].aids, wanted.structures[0].aids
    for pair in zip(*([each.guide, each.probability, *each.exemplars] for each in (one, other)), strict=True):
        assert_same_image(*pair)
    assert (one.exemplar_weights, one.gravity.model_dump()) == (other.exemplar_weights, other.gravity.model_dump())
    np.testing.assert_equal(vars(one.gravity.stations), vars(other.gravity.stations))
    np.testing.assert_equal(one.histograms.counts, other.histograms.counts)
    np.testing.assert_equal(one.model.network.layers, other.model.network.layers)
    for first, second in zip(one.model.exemplars, other.model.exemplars, strict=True):
        assert np.array_equal(first.distance, second.distance)


def test_a_project_comes_back_whole_however_often_it_is_saved(tmp_path):
    project, path = full_project(), tmp_path / "ü 项目.curvecast"
    for _ in range(2):
        write_project(project, path)
        assert edition_of(path).fingerprint == fingerprint_of(project) == fingerprint_of(full_project())
        assert_whole(project := read_project(path))
    assert peek_project(path) == ("started", pytest.approx(3 / 7))


def test_a_project_of_version_1_opens_whole():
    assert_whole(read_project(FIXTURE))


def test_a_project_finds_its_image_when_their_folder_moves_and_when_it_is_set_aside(tmp_path):
    project = subject_project(tmp_path / "исследование" / "scans")
    write_project(project, tmp_path / "исследование" / "one.curvecast")
    moved = (tmp_path / "исследование").rename(tmp_path / "研究")
    assert read_project(moved / "one.curvecast").source.path == moved / "scans" / "image.nrrd"
    assert_same_image(read_project(set_aside([moved / "one.curvecast"], moved) / "one.curvecast").image, project.image)


def test_a_moved_or_changed_image_is_noticed_and_can_be_located(tmp_path):
    project, path, other = subject_project(tmp_path), tmp_path / "one.curvecast", tmp_path / "other.nrrd"
    write_project(project, path)
    with pytest.raises(InputError, match="this is the project's image"):
        write_project(project, project.source.path)
    project.source.path.rename(other)
    with pytest.raises(LostImageError, match="cannot be read"):
        read_project(path)
    assert read_project(path, other).source.path == other
    write_image(replace(project.image, origin=(1.0, 0.0)), other)
    with pytest.raises(LostImageError, match="position differs"):
        read_project(path, other, accept_changes=True)
    write_image(replace(project.image, values=project.image.values + 1), other)
    with pytest.raises(LostImageError, match="have changed") as caught:
        read_project(path, other)
    assert caught.value.is_on_grid
    assert [bool(each.segment) for each in read_project(path, other, accept_changes=True).structures] == [True, False]


def test_a_dicom_series_is_found_among_later_ones_and_its_patient_is_not_stored(tmp_path):
    save(slices(), tmp_path / "study")
    source, path = Source(path=tmp_path / "study"), tmp_path / "one.curvecast"
    write_project(project := Project(source.read(), source=source), path)
    save(slices(number=8), tmp_path / "study")
    assert read_project(path).image.series == project.image.series
    with zipfile.ZipFile(path) as archive:
        assert not any(value.encode() in archive.read("project.json") for value in PATIENT.values())


def test_a_full_disk_or_an_unwritable_name_spares_the_last_save(tmp_path):
    write_project(project := subject_project(tmp_path), path := tmp_path / "one.curvecast")
    before, larger = contents(tmp_path), full_project()
    with room_for(3000), pytest.raises(InputError, match="File too large"):
        write_project(larger, path)
    with pytest.raises(InputError, match="not valid UTF-8"):
        write_project(replace(project, source=Source(path=tmp_path / "\udcff")), path)
    assert contents(tmp_path) == before


def test_a_process_that_dies_while_saving_spares_the_last_save(tmp_path):
    write_project(full_project(), path := tmp_path / "one.curvecast")
    code = (
        "import os, sys, zipfile, curvecast as c; write = zipfile.ZipFile.writestr\n"
        "def die(self, *more): write(self, *more); self.fp.flush(); os._exit(9)\n"
        "zipfile.ZipFile.writestr = die; c.write_project(c.Project(c.Image.from_array([[1, 2], [3, 4]])), sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", code, path], env=os.environ).returncode == 9
    assert_whole(read_project(path))


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A path, the content of a project without its slow model, and that project's members."""
    project, path = full_project(), tmp_path_factory.mktemp("fuzz") / "one.curvecast"
    first = project.structures[0]
    write_project(project.with_structure(0, replace(first, aids=replace(first.aids, model=None))), path)
    with zipfile.ZipFile(path) as archive:
        return path, path.read_bytes(), {name: archive.read(name) for name in archive.namelist()}


def rewritten(sound, change):
    path, _, members = sound
    change(content := json.loads(members["project.json"]))
    with zipfile.ZipFile(path, "w") as archive:
        for name, member in (members | {"project.json": json.dumps(content)}).items():
            archive.writestr(name, member)
    return path


def open_in_little_memory(path):
    tracemalloc.start()
    try:
        with suppress(InputError):
            read_project(path).segments()
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(-700, 1500), st.integers(0, 255)), max_size=4), st.none() | st.integers(0, 9000))
def test_damaged_bytes_are_refused_cleanly(sound, changes, end):
    path, content = sound[0], bytearray(sound[1])
    for place, value in changes:
        content[place] = value
    path.write_bytes(content[:end])
    open_in_little_memory(path)


def slots(node):
    for key in node if isinstance(node, dict) else range(min(len(node), 3)) if isinstance(node, list) else ():
        yield node, key
        yield from slots(node[key])


ODD = [None, -1, 0, 2, 10**7, 10**30, 1e300, float("nan"), "", "x", "<f8", "project.json", [], [1], [999] * 3, {}, True]
ODD += [{"path": "\0"}, {"path": "a" * 5000}, {"path": ".", "options": {"path": "x"}}]


@settings(max_examples=250)
@given(st.randoms(use_true_random=True))
def test_odd_content_is_refused_cleanly(sound, random):
    def change(content):
        node, key = random.choice(list(slots(content)))
        node[key] = random.choice(ODD)

    open_in_little_memory(rewritten(sound, change))


def test_a_later_format_says_so(sound):
    with pytest.raises(InputError, match="needs a later curvecast"):
        read_project(rewritten(sound, lambda content: content.update(version=2)))


@pytest.mark.parametrize(
    "image", [mapped_section(), mapped_section(None), section(Survey("time", has_distances=False))]
)
def test_a_section_that_the_project_holds_keeps_its_survey(tmp_path, image):
    write_project(Project(image), tmp_path / "a.curvecast")
    np.testing.assert_equal(vars(read_project(tmp_path / "a.curvecast").image.survey), vars(image.survey))


def test_saving_again_keeps_a_private_project_private_and_a_link_a_link(tmp_path):
    write_project(Project(section()), real := tmp_path / "real.curvecast")
    real.chmod(0o600)
    (link := tmp_path / "link.curvecast").symlink_to(real)
    write_project(subject_project(tmp_path), link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, len(read_project(real).structures)) == (True, 0o600, 2)
