import numpy as np
import pytest

from curvecast.errors import InputError
from curvecast.files.horizons import read_horizon
from curvecast.image import Image
from curvecast.placing import place
from curvecast.survey import Survey
from tables import cube, mapped_section, on_map, question, rows, saved, section

# A dipping plane on every second line, so that the section's inline lies between two of them.
INLINE, CROSSLINE = (numbers.ravel() for numbers in np.mgrid[94:132:2, 300:342:2])
EAST, NORTH = on_map(25.0 * (CROSSLINE - 300), 25.0 * (INLINE - 101)).T.round(3)
Z = 800.0 + 2.5 * (CROSSLINE - 300) + 3 * (INLINE - 101)
RECORDS = rows(EAST, NORTH, "0 14", Z, CROSSLINE, CROSSLINE, CROSSLINE, "3.4E+38 I", INLINE, "XX").splitlines()
PROFILE = "PROFILE Top salt   TYPE 1  4    3d_ci7m.ifdf     m ms\nSNAPPING PARAMETERS 5  0 1\n"
EXPORTS = {
    "x y z": rows(EAST, NORTH, Z),
    "lines": rows(INLINE, CROSSLINE, Z),
    "both": rows(EAST, NORTH, INLINE, CROSSLINE, Z, 0.5),
    "lines first": rows(INLINE, CROSSLINE, EAST, NORTH, Z),
    "attributes": rows(EAST, NORTH, Z, 0.5, 1e30),
    "negative seconds": rows(EAST, NORTH, -Z / 1000),
    "one header line": '# "Inline"\t"Crossline"\t"Z"\t"Seed Index"\n# - - -\n' + rows(INLINE, CROSSLINE, Z, 1),
    "charisma": rows("INLINE :", INLINE, "XLINE :", CROSSLINE, EAST, NORTH, Z),
    "iesx": PROFILE + "".join(f"  {record}\n" for record in RECORDS) + "EOD\n",
    "iesx with attributes": PROFILE + "".join(f"  {record}\n\t1.5\nEOD" for record in RECORDS),
}


def shapes(marks):
    return [(mark.kind, len(mark.points)) for mark in marks]


@pytest.mark.parametrize("export", EXPORTS)
def test_a_grid_is_interpolated_along_the_line(tmp_path, export):
    (mark,) = read_horizon(saved(tmp_path, EXPORTS[export]), mapped_section("time"), 4)
    x = 25.0 * np.arange(41)
    assert (mark.kind, mark.tolerance) == ("stroke", 4)
    assert np.allclose(mark.points, np.column_stack([x, 800 + x / 10]), atol=0.01)


@pytest.mark.parametrize("null", [True, False])
def test_a_hole_in_a_grid_is_a_gap(tmp_path, null):
    hole = abs(CROSSLINE - 320) < 3
    text = rows(EAST, NORTH, np.where(hole, 1e30, Z)) if null else rows(EAST[~hole], NORTH[~hole], Z[~hole])
    assert shapes(read_horizon(saved(tmp_path, text), mapped_section())) == [("stroke", 17)] * 2


def test_scattered_points_give_a_surface(tmp_path):
    along, aside = np.random.default_rng(0).uniform((-300, -300), (5_300, 300), (3_000, 2)).T
    marks = read_horizon(saved(tmp_path, rows(*on_map(along, aside).T, 800 + along / 10 + aside)), mapped_section())
    x, z = np.concatenate([mark.points for mark in marks]).T
    assert len(x) > 190 and np.allclose(z, 800 + x / 10)


def test_picks_along_other_lines_count_only_where_they_cross(tmp_path):
    aside = np.arange(-500.0, 500, 10)
    text = "".join(rows(*on_map(along + 0 * aside, aside).T, 900 + aside) for along in (1_000, 2_500, 4_000))
    (mark,) = read_horizon(saved(tmp_path, text), mapped_section())
    assert mark.kind == "picks" and np.allclose(mark.points, [(1_000, 900), (2_500, 900), (4_000, 900)])


def test_a_profile_is_split_at_gaps_and_nulls_and_clipped(tmp_path):
    x = 25.0 * np.r_[-5:10, 30:40, 60, 195:210]
    marks = read_horizon(saved(tmp_path, rows(x, np.where(x == 875, -999.25, 700))), section())
    assert shapes(marks) == [("stroke", 10), ("stroke", 5), ("stroke", 4), ("stroke", 6), ("boundary", 1)]


def test_an_overhang_keeps_its_order_and_shuffled_picks_are_sorted(tmp_path):
    overhang = [(1_000, 1_800), (1_500, 1_400), (1_100, 900), (1_600, 500), (2_500, 500)]
    assert read_horizon(saved(tmp_path, rows(*np.transpose(overhang))), section())[0].points == tuple(overhang)
    (mark,) = read_horizon(saved(tmp_path, rows([3, 1, 4, 2], 0.9)), section())
    assert (mark.kind, mark.points) == ("picks", tuple((x, 900) for x in (1_000, 2_000, 3_000, 4_000)))


@pytest.mark.parametrize("by_lines", [True, False])
def test_a_cube_gets_strokes_on_a_few_planes(tmp_path, by_lines):
    where = (INLINE, CROSSLINE) if by_lines else on_map(25.0 * (CROSSLINE - 300), 50.0 * (INLINE - 100)).T
    marks = read_horizon(saved(tmp_path, rows(*where, Z)), cube(), planes="3")
    assert shapes(marks) == [("stroke", 41)] * 3 + [("stroke", 31)] * 3
    assert len({placed.plane for placed in place(cube(), marks)}) == 6
    x, y, z = np.concatenate([mark.points for mark in marks]).T
    assert np.allclose(z, 797 + x / 10 + y * 0.06)


@pytest.mark.parametrize("header", ["", "horizon x z\n"])
def test_several_horizons_are_asked_about(tmp_path, header):
    path = saved(tmp_path, header + rows('"Top salt"', [1_000, 2_000], 500) + rows("Base", [1_000, 2_000], 900))
    assert question(read_horizon, path, section()) == ("horizon", ("Top salt", "Base"))
    columns = {} if header else {"x": "2"}
    assert read_horizon(path, section(), horizon="base", **columns)[0].points == ((1_000, 900), (2_000, 900))


def test_the_direction_is_asked_when_both_fit(tmp_path):
    path = saved(tmp_path, rows([1_000, 2_000], -300))
    assert question(read_horizon, path, section(top=-500))[0] == "z_direction"
    assert read_horizon(path, section(top=-500), z_direction="down")[0].points[0] == (1_000, -300)


@pytest.mark.parametrize(
    ("text", "image", "cause"),
    [
        (EXPORTS["iesx"], mapped_section(), "in time, but the image is in depth"),
        ("x depth\n1000 500\n", mapped_section("time"), "in depth, but the image is in time"),
        (rows(EAST + 9e4, NORTH, Z), mapped_section(), "file covers easting 58.*the image easting 500000 to 503000"),
        ("x z_m\n1000 9000\n", section(), "covers 9000 to 9000 m, and the image -5 to 2005 m"),
        (EXPORTS["x y z"], section(), "the section has none"),
        ("1000 500\n", cube(), "does not place a point in a cube"),
        ("INLINE- 1 1 5.0 6.0 7.0 fault 1\n", section(), "fault sticks"),
        (PROFILE + "1 2 3\n", section(), "line 3"),
    ],
    ids=range(8),
)
def test_what_cannot_be_used_is_refused(tmp_path, text, image, cause):
    with pytest.raises(InputError, match=cause):
        read_horizon(saved(tmp_path, text), image)


def test_real_exports_of_one_horizon_agree(real_data):
    folder = real_data / "gravity/user_files/horizons"
    table = np.loadtxt(folder / "Segment_XY-and-ILXL_Multi-line-header.dat")
    x, y, inline, crossline, z = table[table[:, 2] == 400, :5].T
    survey = Survey("time", np.column_stack([x, y]), np.column_stack([inline, crossline]))
    image = Image(np.zeros((250, len(z))), (50.0, 4.0), (0.0, 0.0), (1.0, 0.0, 0.0, 1.0), survey)
    for path in folder.glob("Segment_*"):
        points = np.concatenate([mark.points for mark in read_horizon(path, image)])
        assert np.allclose(points[points[:, 0].argsort(), 1], z, atol=0.02)


@pytest.mark.parametrize("heading", ["layer", "Horizon ID", "unit"])
def test_two_horizons_are_never_merged(tmp_path, heading):
    x = np.arange(0, 1000, 25)
    text = f"{heading},distance_m,depth_m\n" + rows("Top", x, 500, separator=",") + rows("Base", x, 900, separator=",")
    assert question(read_horizon, saved(tmp_path, text), section()) == ("horizon", ("Top", "Base"))
    (top,) = read_horizon(saved(tmp_path, text), section(), horizon="top")
    assert {point[1] for point in top.points} == {500}


def test_a_name_that_starts_with_a_digit_is_no_position(tmp_path):
    text = "line,distance_m,depth_m\n" + rows("85-101", [0, 25, 50], 500, separator=",")
    assert read_horizon(saved(tmp_path, text), section())[0].points == ((0, 500), (25, 500), (50, 500))


def test_feet_and_one_way_times_do_not_pass_for_metres_and_two_way_times(tmp_path):
    values = rows([0, 25, 50], 1000, separator=",")
    assert read_horizon(saved(tmp_path, "x_m,Depth_ftss\n" + values), section())[0].points[0] == (0, 304.8)
    assert question(read_horizon, saved(tmp_path, "# Z unit: feet\nx_m,z\n" + values), section())[0] == "z_unit"
    with pytest.raises(InputError, match="one-way"):
        read_horizon(saved(tmp_path, "x_m,One-way time (ms)\n" + values), section(Survey("time")))
