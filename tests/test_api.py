import inspect
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest
import SimpleITK as sitk

import curvecast
from curvecast import Aids, Case, Image, InputError, Mark, Settings, compare, sample
from curvecast.choices import Choices
from shapes import arc, ellipse, lumpy_volume, mark, picture, three_planes, turned

DISC = ellipse((60, 70), (28, 36), (18, 18))
STROKE = [mark("stroke", arc((36, 28), 18, 0, 250))]


def test_every_public_name_is_there_and_documented():
    assert "sample" in dir(curvecast)
    for name in curvecast.__all__:
        own = getattr(curvecast, name).__doc__
        assert own and not own.startswith(f"{name}("), name


def test_every_public_function_is_annotated():
    for function in filter(inspect.isfunction, (getattr(curvecast, name) for name in curvecast.__all__)):
        assert {*inspect.signature(function).parameters, "return"} == set(function.__annotations__), function


def test_importing_the_package_loads_nothing_slow():
    script = "import sys, curvecast; print(*{'numba', 'SimpleITK', 'scipy', 'PySide6'} & set(sys.modules))"
    assert not subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip()


def test_the_typed_keywords_are_the_settings_and_the_aids():
    assert set(Choices.__annotations__) == {*Settings.model_fields, *(field.name for field in fields(Aids))}


@pytest.mark.parametrize("store", [np.asarray, np.asfortranarray, lambda values: values.astype(">f8")])
def test_an_array_is_an_image_of_spacing_one(store):
    image = picture(DISC)
    found = sample(store(image.values), STROKE, samples=40).probability()
    assert found == pytest.approx(sample(image, STROKE, samples=40).probability(), abs=0.11)


def test_a_simpleitk_image_keeps_its_geometry_there_and_back():
    image, truth, _ = lumpy_volume()
    marks, given = three_planes(image, truth, (8, 28, 30)), turned(image, (2, 0, 1), (1,)).to_sitk()
    result = sample(given, marks, samples=40)
    median = result.image.with_values(result.median()).to_sitk()
    expected = sitk.Resample(image.with_values(truth).to_sitk(), given, interpolator=sitk.sitkNearestNeighbor)
    overlap = sitk.LabelOverlapMeasuresImageFilter()
    overlap.Execute(median, expected)
    assert overlap.GetDiceCoefficient() > 0.9
    assert compare(result, expected).dice == pytest.approx(overlap.GetDiceCoefficient())


def test_an_array_given_as_a_mask_lies_on_the_images_grid():
    image = Image(picture(DISC).values, (0.5, 2), (100, -40), (0, 1, 1, 0))
    result = sample(image, guide=DISC, samples=40)
    assert compare(result, DISC).dice > 0.95
    assert compare(result.probability(), image.with_values(DISC)) == compare(result, DISC)
    assert Case.of(image.to_sitk(), DISC).mask.sum() == DISC.sum()


def test_a_simpleitk_image_can_be_traced_and_written(tmp_path):
    image = Image.from_array(DISC.astype(np.uint8), (0.5, 2))
    assert curvecast.outlines(image.to_sitk(), DISC) == curvecast.outlines(image, DISC)
    curvecast.write_image(image.to_sitk(), tmp_path / "disc.nrrd")
    assert curvecast.read_image(tmp_path / "disc.nrrd").spacing == image.spacing


def test_keywords_take_the_place_of_the_given_settings_and_aids():
    result = sample(picture(DISC), settings=Settings(seed=7, samples=400), aids=Aids(guide=Image.of(DISC)), samples=8)
    assert (result.settings.seed, result.samples) == (7, 8)
    assert len(repr(result)) < 120 and "Stopped before settling" in repr(result)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sample("t2.nii.gz", STROKE), "read_image"),
        (lambda: sample(DISC, "marks.json"), "read_marks"),
        (lambda: sample(DISC, guide=DISC.T), r"guide: the array has the shape \(70, 60\)"),
        (lambda: sample(DISC, STROKE, sede=1), "sede"),
        (lambda: sample(sitk.Image([8, 8], sitk.sitkVectorUInt8, 3), STROKE), "one number a voxel"),
        (lambda: sample(np.zeros((2, 3, 4, 5)), STROKE), "2D or 3D"),
        (lambda: curvecast.outlines(np.zeros((4, 5, 6)), np.ones((4, 5, 6)), 0, 4), "no slice 4 across axis 0"),
        (lambda: Image.from_array(DISC, (1, 1, 1)), "spacing"),
        (lambda: Mark(kind="outline", points=[(1, 2)]), "at least 3"),
    ],
)
def test_what_cannot_be_used_is_an_input_error_with_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
