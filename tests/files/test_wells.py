import numpy as np
import pytest

from curvecast.errors import InputError
from curvecast.files.wells import read_wells
from curvecast.image import Image
from tables import cube, mapped_section, on_map, question, rows, saved, section

LONG = "well,x_m,depth_m,kind,tolerance\n"


def spans(marks):
    return [(mark.kind, mark.points[0][-1], mark.points[-1][-1]) for mark in marks]


@pytest.mark.parametrize(
    "text",
    [
        LONG + "A,1000,500,top,5\nA,1000,900,base,5\nA,1000,1500,TD,\n",
        "Distance (km);Depth;Pick;SD\n1;0,9;Base of Salt;0,005\n1;0,5;TOP SALT;0,005\n",
        "x top base td tolerance\n1000 500 900 1500 5\n",
        "Easting Northing Top Base Error\n" + rows(*on_map([1000], 30).T, -500, -900, 5),
    ],
    ids=range(4),
)
def test_salt_lies_between_top_and_base_clear_of_both(tmp_path, text):
    marks = read_wells(saved(tmp_path, text), mapped_section())
    assert spans(marks) == [
        ("boundary", 500, 500),
        ("outside", 480, 480),
        ("boundary", 900, 900),
        ("outside", 920, 920),
        ("inside", 520, 880),
    ]
    assert [mark.tolerance for mark in marks] == [5, None, 5, None, None]
    assert len(marks[-1].points) == 24 and {point[0] for mark in marks for point in mark.points} == {1000}


@pytest.mark.parametrize(
    ("picks", "expected"),
    [
        ("500 top, 800 TD", [("boundary", 500, 500), ("outside", 490, 490), ("inside", 510, 800)]),
        ("500 top, 9000 in", [("boundary", 500, 500), ("outside", 490, 490), ("inside", 510, 2000)]),
        ("800 TD", [("inside", 800, 800)]),
        ("0 top, 15 base", [("boundary", 0, 0), ("boundary", 15, 15), ("outside", 25, 25)]),
        ("500 base, 505 top", [("boundary", 500, 500), ("boundary", 505, 505)]),
    ],
)
def test_a_well_says_only_what_it_saw(tmp_path, picks, expected):
    text = "x_m depth_m kind\n" + rows(1000, picks.split(", "))
    assert spans(read_wells(saved(tmp_path, text), section())) == expected


def test_plain_columns_are_boundary_points_with_the_given_tolerance(tmp_path):
    marks = read_wells(saved(tmp_path, "A 1000 500\nB 3000 700\n"), section(), 8)
    assert [(mark.kind, *mark.points, mark.tolerance) for mark in marks] == [
        ("boundary", (1000, 500), 8),
        ("boundary", (3000, 700), 8),
    ]


def test_wells_off_the_line_are_left_out(tmp_path):
    text = "x y depth\n" + rows(*on_map(np.array([1000, 2000]), np.array([50, 400])).T, [500, 600])
    assert spans(read_wells(saved(tmp_path, text), mapped_section())) == [("boundary", 500, 500)]
    with pytest.raises(InputError, match="nearest well is 50 m from the line"):
        read_wells(saved(tmp_path, text), mapped_section(), corridor="10")
    assert np.allclose(read_wells(saved(tmp_path, text), cube())[0].points, [(1000, 50, 500)])


def test_a_time_section_needs_a_velocity(tmp_path):
    path = saved(tmp_path, LONG + "A,1000,1500,top,15\n")
    with pytest.raises(InputError, match="velocity"):
        read_wells(path, mapped_section("time"))
    mark = read_wells(path, mapped_section("time"), velocity="3000")[0]
    assert (mark.points, mark.tolerance) == (((1000, 1000),), 10)


def test_the_datum_is_asked_when_wellheads_are_given(tmp_path):
    path = saved(tmp_path, "x KB MD\n1000 100 600\n")
    assert question(read_wells, path, section()) == ("datum", ("image", "wellhead"))
    assert read_wells(path, section(), datum="wellhead")[0].points == ((1000, 500),)


def test_a_formation_ends_at_the_next_top(tmp_path):
    path = saved(tmp_path, "# a well\nelevation: -0.1\nx_position: 2.5\nChalk 0.2\nRock salt 0.5\nWell_Bottom 0.9\n")
    assert question(read_wells, path, section()) == ("horizon", ("Chalk", "Rock salt"))
    assert spans(read_wells(path, section(), horizon="Chalk"))[-1] == ("inside", 210, 490)
    assert spans(read_wells(path, section(), horizon="Rock salt"))[-1] == ("inside", 510, 900)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LONG + "A,1000,500,tpo,5\n", "line 2 has the kind 'tpo'"),
        (LONG + "A,1000,500,top,5\nA,1000,,base,5\nA,1000,900,TD,5\n", "line 3 has no value"),
        (LONG + "A,1000,500,top,5\nA,1000,600,top,5\n", "'A' has two tops"),
        (LONG + "A,1000,500,top,5\nA,1000,400,TD,5\n", "below its total depth"),
        (LONG + "A,1000,500,top,5\nA,1200,900,base,5\n", "only vertical wells"),
        (LONG + "A,1000,500,top,-5\n", "negative tolerance"),
        (LONG + "A,9000,500,top,5\n", "miss the image"),
        ("x top base\n1000 900 500\n", "base above its top"),
        ("x twt\n1000 900\n", "in time, but the image is in depth"),
    ],
    ids=range(9),
)
def test_what_cannot_be_used_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_wells(saved(tmp_path, text), section())


def test_the_rookhope_borehole_ends_in_granite(real_data):
    path = real_data / "gravity/weardale/Rookhope_well_horizon_tops.txt"
    top, _, granite = read_wells(path, Image.from_array(np.zeros((200, 521)), (100, 50)))
    assert top.points == ((21_789, 67.24),) and granite.points[-1] == (21_789, 485.25)


@pytest.mark.parametrize("names", [("Smith # 1", "B", "C"), ("A", "B", "Smith # 1"), ("S # 1", "S # 2", "S # 3")])
def test_a_number_sign_in_a_wells_name_starts_no_comment(tmp_path, names):
    text = "well,x_m,depth_m\n" + rows(names, [1000, 2000, 3000], 500, separator=",")
    assert [mark.points[0][0] for mark in read_wells(saved(tmp_path, text), section())] == [1000, 2000, 3000]
