import numpy as np
import pytest

from curvecast.errors import InputError
from curvecast.files.gravity import read_gravity
from curvecast.image import Image
from tables import cube, mapped_section, on_map, question, rows, saved, section

X = np.linspace(-500, 5_500, 7)
GZ = -1.5 - np.arange(7.0) ** 2 / 4


@pytest.mark.parametrize(
    "text",
    [
        "x_m,gz_mgal\n" + rows(X, GZ, separator=","),
        rows(X, GZ),
        rows(X / 1000, GZ),
        "x y\n" + rows(X, GZ),
        "x y gz\n" + rows(X, 0, GZ),
        "Station;Bouguer (gu);Distance (ft)\n" + rows(np.arange(7), GZ * 10, X / 0.3048, separator=";"),
        "x gz_uGal\n" + rows(X, GZ * 1000) + "6000 -99999\n",
    ],
    ids=range(7),
)
def test_stations_come_in_metres_and_milligals(tmp_path, text):
    stations = read_gravity(saved(tmp_path, text), section())
    assert np.allclose([stations.x, stations.gz], [X, GZ])
    assert stations.error is stations.offset is None


def test_further_columns_take_their_own_unit_or_the_anomalys(tmp_path):
    text = "x_m gz_gu error gx_uGal elevation_ft\n" + rows(X, GZ * 10, 2, 500, 100)
    stations = read_gravity(saved(tmp_path, text), section())
    assert np.allclose([stations.error[0], stations.gx[0], stations.elevation[0]], [0.2, 0.5, 30.48])


def test_columns_without_headings_are_asked_about(tmp_path):
    path = saved(tmp_path, rows(X, GZ, 0.1))
    assert question(read_gravity, path, section())[0] == "gz"
    assert question(read_gravity, path, section(), gz="2", x="1") == ("error", ("3", "none"))
    assert read_gravity(path, section(), gz="2", x="1", error="3").error[0] == 0.1
    assert read_gravity(path, section(), gz=2, x=1, error="none", elevation="3").elevation[0] == 0.1


@pytest.mark.parametrize(
    ("text", "option"),
    [
        (rows(np.arange(7) * 0.01, GZ), "length_unit"),
        ("x(furlong) gz\n" + rows(X, GZ), "length_unit"),
        ("# values in microGal\n" + rows(X, GZ), "gravity_unit"),
        ("x free_air bouguer\n" + rows(X, GZ, GZ), "gz"),
        ("Gravity profile\n" + rows(X / 1000, GZ), "gz"),
        ("x z gz\n" + rows(X, 5, GZ), "elevation"),
    ],
    ids=range(6),
)
def test_what_is_ambiguous_is_asked(tmp_path, text, option):
    assert question(read_gravity, saved(tmp_path, text), section())[0] == option


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rows(X, GZ + 979_000), "reduced anomaly"),
        (rows(X + 1e5, GZ), "miss the section.*units"),
        (rows(GZ), "positions"),
        ("x,elevation\n" + rows(X, GZ, separator=","), "no column holds the gravity"),
        ("x gz\n" + rows(X, GZ) + "nan 3\n", "line 9 has no value in column 'x'"),
        ("x gz sd\n" + rows(X, GZ, np.arange(7)), "line 2 has an error that is not above 0"),
        ("lon lat gz\n" + rows(X / 1e5, 50, GZ), "longitude and latitude, which cannot be matched"),
        (rows(*on_map(X, 900).T, GZ), "0 of the 7 stations lie within the corridor"),
    ],
    ids=range(8),
)
def test_what_cannot_be_used_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_gravity(saved(tmp_path, text), mapped_section())


def test_a_cube_and_a_wrong_option_are_refused(tmp_path):
    with pytest.raises(InputError, match="needs a section"):
        read_gravity(saved(tmp_path, rows(X, GZ)), cube())
    with pytest.raises(InputError, match="option corridor"):
        read_gravity(saved(tmp_path, rows(X, GZ)), section(), corridor="wide")


@pytest.mark.parametrize("header", ["", "Easting Northing gz\n"])
def test_map_coordinates_are_projected_within_the_corridor(tmp_path, header):
    aside = np.array([100, -50, 0, 900, 20, 0, -300])
    path = saved(tmp_path, header + rows(*on_map(X, aside).T, GZ))
    stations, near = read_gravity(path, mapped_section()), abs(aside) < 500
    assert np.allclose([stations.x, stations.offset, stations.gz], [X[near], abs(aside[near]), GZ[near]], atol=1e-6)
    assert len(read_gravity(path, mapped_section(), corridor="1000").x) == 7


def test_without_world_coordinates_a_distance_column_or_the_stations_own_line_is_used(tmp_path):
    assert np.allclose(read_gravity(saved(tmp_path, rows(*on_map(X).T, X, GZ)), section()).x, X)
    assert np.allclose(read_gravity(saved(tmp_path, rows(*on_map(-X).T, GZ)), section()).x, X - X[0])
    path = saved(tmp_path, "lat lon gz\n" + rows(60, np.arange(7) / 100, GZ))
    assert np.allclose(read_gravity(path, section()).x, np.arange(7) * 558.0, atol=0.1)


def test_positions_and_elevations_come_from_other_files(tmp_path):
    path, positions = saved(tmp_path, rows(GZ)), saved(tmp_path, rows(X), "x.txt")
    heights = saved(tmp_path, rows([6, -1], [600, -100]), "heights.txt")
    stations = read_gravity(path, section(), positions=str(positions), elevations=str(heights))
    assert np.allclose([stations.x, stations.elevation], [X, X / 10])
    with pytest.raises(InputError, match="6 positions for 7"):
        read_gravity(path, section(), positions=saved(tmp_path, rows(X[1:]), "few.txt"))
    with pytest.raises(InputError, match="heights cover"):
        read_gravity(path, section(), positions=positions, elevations=saved(tmp_path, rows([0, 500, 999], 1), "h.txt"))


def test_aseg_definitions_give_names_units_and_nulls(tmp_path):
    fields = ["DIST:F8.1:UNIT=m", "BA:F8.2:UNIT=um/s^2,NULL=-88.8", "END DEFN"]
    saved(tmp_path, "".join(f"DEFN {n} ST=RECD,RT=;{field}\n" for n, field in enumerate(fields, 1)), "a.dfn")
    assert np.allclose(read_gravity(saved(tmp_path, rows(X, GZ * 10) + "9 -88.8\n", "a.dat"), section()).gz, GZ)


@pytest.mark.parametrize(
    ("name", "length", "options", "count", "lowest"),
    [
        ("weardale/bott_residual_bouguer.xg", 52_000, {}, 521, -38.461),
        ("hartousov/hartousov.txt", 7_000, {}, 176, -9.421),
        ("user_files/gravity/regional.xyg", 50_000, {}, 1_001, 15.149),
        (
            "user_files/gravity/Example_Gravity_Springfield_1989.dat",
            2_000,
            {"gz": "BA", "gravity_unit": "gu"},
            25,
            -12.758,
        ),
    ],
)
def test_real_tables_load(real_data, name, length, options, count, lowest):
    stations = read_gravity(real_data / "gravity" / name, Image.from_array(np.zeros((9, 201)), length / 200), **options)
    assert (len(stations.x), round(stations.gz.min(), 3)) == (count, lowest)


@pytest.mark.parametrize(("name", "cause"), [("GravityCG5.txt", "reduced anomaly"), ("GravityDGPS.csv", "no column")])
def test_real_tables_without_an_anomaly_say_so(real_data, name, cause):
    with pytest.raises(InputError, match=cause):
        read_gravity(real_data / "gravity/user_files/gravity" / name, section())
