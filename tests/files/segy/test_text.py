import pytest

from curvecast.files.segy.text import decode, domain_in, speaks_of_feet
from segy_files import text_block


@pytest.mark.parametrize("encoding", ["cp037", "ascii"])
def test_either_encoding_gives_the_same_lines(encoding):
    lines = ["C 1 Client: nobody", "C 2 " + "x" * 76, "C 3 END"]
    assert decode(text_block(*lines, encoding=encoding)).split("\n") == lines


def test_lines_that_are_ended_and_not_padded_stay_apart():
    assert decode(b"C 1 one\r\nC 2 two\r\n".ljust(3200, b"\0")) == "C 1 one\nC 2 two"


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        ("C 5 Vertical axis is two-way time", "time"),
        ("C 8 Time min: -3402.00 max: -2.00", "time"),
        ("C 8 Depth min: -9000 max: 0", "depth"),
        ("C 2 KIRCHHOFF PSDM, DEPTH SECTION", "depth"),
        ("C 2 SAMPLE INTERVAL: 10 M", "depth"),
        ("C 2 DOMAIN: DEPTH\nC 3 RECORDED WITH SAMPLE RATE 2 MS, 9 S TWT", "depth"),
        ("C 2 PSDM STRETCHED TO TIME", None),
        ("C 2 TIME DOMAIN DECONVOLUTION, THEN PSDM", None),
        ("C 2 WATER DEPTH MIN: 80 M, SOURCE DEPTH 6 M, START TIME 0", None),
        ("C 2 Trace start time/depth : bytes 109-110", None),
        ("C 2 DOMAIN: TIME/DEPTH", None),
    ],
)
def test_only_plain_words_tell_the_domain(text, domain):
    assert domain_in(text) == domain


def test_a_sign_of_depth_overrules_a_presumption_of_time():
    assert (domain_in("C 1", "time"), domain_in("C 1 PSDM", "time")) == ("time", None)


def test_feet_count_only_when_no_metres_are_named():
    assert [speaks_of_feet(text) for text in ("BIN 110FT", "BIN 25 M, DEPTH IN FEET", "LEFT")] == [True, False, False]
