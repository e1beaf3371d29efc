import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curvecast.errors import InputError, UnclearError
from curvecast.files.gravity import read_gravity
from curvecast.files.horizons import read_horizon
from curvecast.files.tables.finding import table_of
from curvecast.files.tables.headings import heading_of
from curvecast.files.tables.options import GravityOptions, HorizonOptions, WellOptions
from curvecast.files.tables.text import Limits, read_lines
from curvecast.files.wells import read_wells
from tables import cube, mapped_section, question, saved, section

CLEAN = "x_km,gz_mgal\n0.5,-1.25\n1.5,-2.5\n2.5,1200.75\n"
BODY = CLEAN.partition("\n")[2]
SPACED = BODY.replace(",", "   ")
FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "uneven tabs": CLEAN.replace(",", "\t").replace("\t-2", "\t\t-2"),
    "quotes": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.split()),
    "quoted decimal commas": 'x_km,gz_mgal\n"0,5","-1,25"\n"1,5","-2,5"\n"2,5","1.200,75"\n',
    "thousands": CLEAN.replace("1200.75", '"1,200.75"'),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": ("Levé gravimétrique près de la côte\n" + CLEAN).encode("cp1252"),
    "minus signs": CLEAN.replace("-", "−"),
    "titles": "Line 12, 2021\nGravity,\n\n" + CLEAN.upper(),
    "comments": "# made in 2021\n" + CLEAN.replace("\n1.5", " # repeated\n% note\n1.5"),
    "commented header": "# x_km gz_mgal\n# from Smith\n" + SPACED,
    "numbered header": "# 1: X (km)\n# 2: gz (mGal)\n# - - -\n" + SPACED,
    "spaces in headings": "Distance (km) Bouguer [mGal]\n" + SPACED,
    "words in headings": "Distance km    Bouguer anomaly mGal\n-----  -----\n" + SPACED,
    "units row": "x,gz\nkm,mGal\n" + BODY,
    "empty rows and columns": ",,,\n" + "".join(f",{line},\n\n" for line in CLEAN.split()),
    "footers": CLEAN + "Total,1197\nEnd of the report\n",
}


def read(path, **options):
    table = table_of(read_lines(path, Limits(1, 1_000)), **options)
    return [table.headings[column] for column in table.numeric], [table.numbers(column) for column in table.numeric]


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    headings, values = read(saved(tmp_path, FORMS[form]))
    assert [heading.unit for heading in headings] == ["km", "mGal"]
    assert np.array_equal(values, [[0.5, 1.5, 2.5], [-1.25, -2.5, 1200.75]])


@pytest.mark.parametrize("null", ["", "NaN", "#N/A", "1e30", "1.70141E+38", "-999.25", "-9999", "-99999.0"])
@pytest.mark.parametrize("value", ["-1.25", "-2.5", "1200.75"])
def test_nulls_become_nan(tmp_path, null, value):
    assert np.isnan(read(saved(tmp_path, CLEAN.replace(value, null)))[1][1]).sum() == 1


@pytest.mark.parametrize("header", ["x,gz\n", "\n"])
@pytest.mark.parametrize("line", [2, 4, 6])
@pytest.mark.parametrize("damage", ["7,1O.5", "abc,3", "#REF!,3", "7", "7,8,9", "7,inf", "7,2.5.1", "7 m,8"])
def test_a_damaged_row_is_named_wherever_it_is(tmp_path, header, line, damage):
    lines = [f"{number},{number}.5\n" for number in range(5)]
    lines[line - 2] = damage + "\n"
    with pytest.raises(InputError, match=f"line {line} "):
        read(saved(tmp_path, header + "".join(lines)))


def test_a_comma_that_may_be_either_is_asked_about(tmp_path):
    path = saved(tmp_path, "x;gz\n1,200;3\n2,400;4\n")
    assert question(read, path) == ("decimal", ("point", "comma"))
    assert [read(path, decimal=mark)[1][0][0] for mark in ("point", "comma")] == [1200, 1.2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows"),
        ("x,gz\n", "no rows"),
        ("x,gz\n1,5,2,5\n2,5,3,5\n", "header names 2 columns, but the rows have 4"),
        ("1 2\n" * 1_001, "1,000 lines"),
        ("1" * 1_000_001, "1 MB"),
        ("1 " * 6_000, "characters"),
        (bytes(range(256)) * 9, "not text"),
    ],
    ids=range(7),
)
def test_what_is_no_table_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("text", "role", "unit"),
    [
        ("Distance (km)", "distance", "km"),
        ("BouguerAnomaly_mGal", "anomaly", "mGal"),
        ("gz [μm/s2]", "anomaly", "um/s2"),
        ("g (g.u.)", "gravity", "um/s2"),
        ("gz_μGal", "anomaly", "uGal"),
        ("gz_еGal", "anomaly", "xgal"),  # noqa: RUF001
        ("Bouguer_Corr", "other", None),
        ("gz error", "error", None),
        ("elevation error", "other", None),
        ("TWT (ms)", "z", "ms"),
        ("x (furlong)", "x", "furlong"),
    ],
)
def test_a_heading_gives_its_role_and_unit(text, role, unit):
    assert heading_of(text)[1:] == (role, unit)


@pytest.mark.parametrize("model", [GravityOptions, HorizonOptions, WellOptions])
def test_every_option_is_described(model):
    assert all(field.title and field.description for field in model.model_fields.values())


HEADINGS = "x|y|z|gz|error|distance km|easting|northing|lon|lat|inline|crossline|top|base|td|kind|well|elevation|twt|"
CELLS = '0|1|100|101|310|-700|1.5|1,5|900|500010|6000010|1e30|1e11|1e-300|nan|top|base|TD|in|"|#|A|'
TABLES = st.integers(1, 6).flatmap(
    lambda width: st.builds(
        lambda header, body, separator: "\n".join(separator.join(row) for row in [*header, *body]),
        st.lists(st.lists(st.sampled_from(HEADINGS.split("|")), min_size=width, max_size=width), max_size=1),
        st.lists(
            st.lists(st.sampled_from(CELLS.split("|")[:11] * 6 + CELLS.split("|")), min_size=width, max_size=width),
            max_size=7,
        ),
        st.sampled_from(";\t ,"),
    )
)
STARTS = st.sampled_from(["", "", "", "x_position: 1\n", "PROFILE a TYPE 1 m ms\n", "INLINE : 1 XLINE : "])
IMAGES = [section(), mapped_section(), mapped_section("time"), cube()]


@settings(max_examples=80)
@given(STARTS, st.text() | TABLES | TABLES, st.sampled_from(IMAGES), st.integers(0, 5))
def test_any_text_gives_a_result_or_questions_that_end(tmp_path_factory, start, text, image, answer):
    path = saved(tmp_path_factory.getbasetemp(), start + text)
    for reader in (read_gravity, read_horizon, read_wells):
        options = {}
        while True:
            try:
                reader(path, image, **options)
            except UnclearError as error:
                assert error.option not in options
                options[error.option] = error.choices[answer % len(error.choices)]
                continue
            except InputError as error:
                assert str(error).startswith(str(path)) and ": the option " not in str(error)
            break
