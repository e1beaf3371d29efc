import shutil

import pytest

from curvecast import Image, InputError, read_case_list, write_image, write_project
from dicom_images import save, slices
from studies import LEFT, PATIENT, RIGHT, subject_project, write_list, write_subject


def test_a_guide_gives_a_structure_for_each_label_and_a_saved_project_comes_first(tmp_path):
    write_subject(tmp_path)
    (entry,) = read_case_list(write_list(tmp_path, "case,image,guide,labels", "../a 1,image.nrrd,auto.nrrd,49 10"))
    assert (entry.name, entry.project) == ("../a 1", tmp_path / "curvecast-results" / "a-1" / "project.curvecast")
    assert [(each.name, each.label) for each in entry.open().structures] == [("Label 49", 49), ("Label 10", 10)]
    assert entry.peek() == ("new", None)
    entry.project.parent.mkdir(parents=True)
    write_project(subject_project(tmp_path), entry.project)
    assert (entry.open().structures[0].name, entry.peek()) == ("Left", ("approved", 0))
    entry.project.write_text("damaged")
    assert entry.peek() == ("new", None)


def test_rows_of_one_case_are_its_structures(tmp_path):
    write_subject(tmp_path)
    rows = ("image,marks,guide,label,structure", "image.nrrd,marks.json,,10,Left", "image.nrrd,,auto.nrrd,49,")
    (entry,) = read_case_list(write_list(tmp_path, *rows, rows[1]))
    assert [(each.name, len(each.marks)) for each in entry.open().structures] == [("Left", 2), ("Label 49", 0)]
    with pytest.raises(InputError, match="a row of its own"):
        read_case_list(write_list(tmp_path, rows[0], "image.nrrd,marks.json,auto.nrrd,,"))[0].open()


def test_a_key_owes_nothing_to_names_or_order_or_where_the_study_lies(tmp_path):
    (tmp_path / "moved").mkdir()
    rows = [f"{PATIENT}/t1.nii,", f"{PATIENT}/dicom,3", f"{PATIENT}/dicom,4"]
    keys = [each.key for each in read_case_list(write_list(tmp_path, "image,series", *rows))]
    assert (len(set(keys)), "Quill" in str(keys)) == (3, False)
    assert [each.key for each in read_case_list(write_list(tmp_path / "moved", "image,series", *rows[::-1]))] == keys[
        ::-1
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('Case ID,Image path,Labels,Series,Age\r\nZoë,é²/t1.nii,"10, 49",7,61\r\n', "utf-8-sig"),
        ("My study;;;\n\ncase;image;labels;series\n;;;\nZoë;é²\\t1.nii;10,49;7,0\n", "cp1252"),
        (" case \timage\tlabel\tseries\tmarks\rZoë\t ./é²/t1.nii\t10;49\t7.0\tNA", "utf-16"),
    ],
)
def test_a_list_is_read_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    (entry,) = read_case_list(tmp_path / "list.csv")
    assert (entry.name, entry.source.path, entry.source.options) == ("Zoë", tmp_path / "é²/t1.nii", {"series": "7"})
    assert (entry.starts[0].labels, entry.starts[0].files) == ((10, 49), {})


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (("scan", "a.nii"), "one of them must be called 'image'"),
        (("image",), "no cases"),
        (("image,giude", "a.nii,b.nii"), "call it 'guide'"),
        (("image,Mask", "a.nii,b.nii"), "call it 'guide'"),
        (("image,Image", "a.nii,b.nii"), "two columns"),
        (("image,labels", "a.nii,10,49"), "line 2 has more values"),
        (("image,label", "a.nii,b.nii"), "line 2: labels are whole numbers"),
        (("case,image", "a,a.nii", "b,"), "line 3: it names no image"),
        (("case,image", "a 1,a.nii", "A/1,b.nii"), "line 3: its case has the name of that on line 2"),
        (("case,image", 'a,"a.nii', "b,b.nii"), "quote"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        read_case_list(write_list(tmp_path, *lines))


def test_a_folder_lists_scans_dicom_case_folders_and_projects(tmp_path):
    write_project(subject_project(tmp_path / "s2"), tmp_path / "s1.curvecast")
    for name in ("s1.nrrd", "s10.nrrd", ".hidden.nrrd"):
        shutil.copy(tmp_path / "s2" / "image.nrrd", tmp_path / name)
    save(slices(), tmp_path / "s3" / "DICOM")
    write_subject(tmp_path / "curvecast-results")
    entries = read_case_list(tmp_path)
    assert [each.name for each in entries] == ["s1.curvecast", "s2/image.nrrd", "s3", "s10.nrrd"]
    assert [each.open().progress for each in entries] == ["approved", "started", "new", "new"]


def test_masks_in_files_of_their_own_become_structures_of_their_own(tmp_path):
    write_subject(tmp_path)
    for name, mask in (("liver", LEFT), ("spleen", RIGHT)):
        write_image(Image.from_array(mask), tmp_path / f"{name}.nrrd")
    lines = "case,image,guide,structure", "a,image.nrrd,liver.nrrd,Liver", "a,image.nrrd,spleen.nrrd,"
    first, second = read_case_list(write_list(tmp_path, *lines))[0].open().structures
    assert (first.name, first.label, second.name, second.label) == ("Liver", 1, "Label 2", 2)
    assert first.colour != second.colour and second.aids.guide.values.sum() == RIGHT.sum()


@pytest.mark.parametrize(("name", "encoding"), [("Иван", "utf-8"), ("Šimon", "cp1252"), ("左", "utf-16")])
def test_a_short_list_keeps_its_letters(tmp_path, name, encoding):
    (tmp_path / "cases.csv").write_text(f"case,image\n{name},a.nii\n", encoding)
    assert read_case_list(tmp_path / "cases.csv")[0].name == name
