import json

import numpy as np
import pytest
import segyio
from hypothesis import given, settings
from hypothesis import strategies as st

from curvecast import InputError, read_image
from curvecast.errors import UnclearError
from curvecast.files.segy import describe_segy
from curvecast.files.segy.traces import Head, TraceFile
from curvecast.image import extremes
from segy_files import (
    INTERVAL,
    KINDS,
    MEASURE,
    REVISION,
    SAMPLES,
    TEXTS,
    TRACE_FIELDS,
    noise,
    numbered,
    text_block,
    write_cube,
    write_line,
    write_segy,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "測線.SGY"


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("format", sorted(set(KINDS) - {1}))
def test_every_sample_format_keeps_its_whole_range(path, format, order):
    kind = np.dtype(KINDS[format])
    limits = np.finfo(kind) if kind.kind == "f" else np.iinfo(kind)
    traces = np.array([[limits.min, 1, 2], [3, 100, limits.max]], kind)
    values = read_image(write_segy(path, traces, format=format, order=order)).values
    assert np.array_equal(values, traces.T.astype(float))


@pytest.mark.parametrize("endian", ["big", "little"])
def test_ibm_floats_from_another_writer_agree(path, endian):
    spec = segyio.spec()
    spec.format, spec.samples, spec.tracecount, spec.endian = 1, np.arange(9) * 2.0, 4, endian
    traces = noise(4, 9) * np.float32([[1e-20], [1], [1e5], [1e30]])
    with segyio.create(path.with_name("a.sgy"), spec) as file:
        file.trace = traces.copy()
    image = read_image(path.with_name("a.sgy"))
    assert image.values == pytest.approx(traces.T, rel=1e-6, abs=0)
    assert image.spacing == (1, 2)


def test_ibm_floats_need_not_be_normalised(path):
    words = [[0x41100000, 0x42010000, 0xC6000001], [0x45000000, 0x40800000, 0x7FFFFFFF]]
    values = read_image(write_segy(path, words, format=1)).values
    np.testing.assert_array_equal(values.T, [[1, 1, -1], [0, 0.5, np.nan]])


@pytest.mark.parametrize(("format", "name"), [(4, "fixed point"), (7, "3-byte integers"), (15, "3-byte unsigned")])
def test_a_rare_format_is_refused_by_name(path, format, name):
    with pytest.raises(InputError, match=name):
        read_image(write_segy(path, numbered(3), format=format))


@pytest.mark.parametrize("name", ["line", "line.dat", "line.SEGY"])
def test_a_file_is_known_by_its_suffix_or_its_header(tmp_path, name):
    assert read_image(write_segy(tmp_path / name, numbered(3))).survey


@pytest.mark.parametrize("count", [2, -1])
def test_extended_text_headers_are_shown_and_skipped(path, count):
    extended = text_block("((Notes))", "more", encoding="ascii") + text_block("((SEG: EndText))")
    image = read_image(write_segy(path, numbered(3), extended=extended, binary={TEXTS: count, REVISION: 1}))
    assert np.array_equal(image.values.T, numbered(3))
    assert image.survey.text.split("\n") == ["C 1 A TEST", "", "((Notes))", "more", "", "((SEG: EndText))"]


def test_an_old_file_may_hold_anything_where_newer_fields_are(path):
    binary = {TEXTS: 2, (3269, "i4"): 77, (3507, "i4"): 5}
    image = read_image(write_segy(path, numbered(40), binary=binary, delay=8, delay_scalar=20))
    assert np.array_equal(image.values.T, numbered(40))
    assert image.origin == (0, 8)


def test_revision_2_may_have_more_trace_headers_and_a_finer_interval(path):
    traces = np.hstack([np.zeros((3, 60)), numbered(3)])
    binary = {REVISION: 2, SAMPLES: 0, (3269, "i4"): 6, (3273, "f8"): 62.5, (3507, "i4"): 1}
    image = read_image(write_segy(path, traces, binary=binary))
    assert np.array_equal(image.values.T, numbered(3))
    assert image.spacing[1] == 0.0625


@pytest.mark.parametrize(("binary", "own"), [(0, 6), (6, 462), (72, 6)])
def test_the_trace_length_comes_from_the_header_that_fits(path, binary, own):
    assert read_image(write_segy(path, numbered(3), binary={SAMPLES: binary}, length=own)).size == (3, 6)


def test_the_delay_takes_its_scalar(path):
    assert read_image(write_segy(path, numbered(3), delay=10_000, delay_scalar=-10)).origin == (0, 1000)


def test_traces_with_different_delays_are_lined_up(path):
    image = read_image(write_segy(path, numbered(2, 3), delay=[108, 100]))
    assert image.origin == (0, 100)
    np.testing.assert_array_equal(
        image.values.T, [[np.nan, np.nan, *numbered(2, 3)[0]], [*numbered(2, 3)[1], np.nan, np.nan]]
    )
    assert read_image(path, first_sample=0).size == (2, 3)


@pytest.mark.parametrize("stated", [0, -2])
def test_a_missing_interval_is_never_guessed(path, stated):
    assert read_image(write_segy(path, numbered(3), binary={INTERVAL: stated}, interval=2000)).spacing[1] == 2
    with pytest.raises(InputError, match="sample_interval"):
        read_image(write_segy(path, numbered(3), binary={INTERVAL: stated}))
    assert read_image(path, sample_interval=0.5).spacing[1] == 0.5


@pytest.mark.parametrize(
    ("stated", "fields", "choices"),
    [(4000, {"interval": 2000}, ("2", "4")), (10, {"code": 25}, ("10", "0.01")), (40_000 - 2**16, {}, ("40",))],
)
def test_a_doubtful_interval_is_asked_about(path, stated, fields, choices):
    with pytest.raises(UnclearError) as caught:
        read_image(write_segy(path, numbered(3), binary={INTERVAL: stated}, **fields))
    assert (caught.value.option, caught.value.choices) == ("sample_interval", choices)
    assert read_image(path, sample_interval=choices[0]).spacing[1] == float(choices[0])


@pytest.mark.parametrize(("code", "revision", "domain"), [(25, 1, "depth"), (1, 2, "time"), (1, 1, None)])
def test_the_trace_code_may_tell_the_domain(path, code, revision, domain):
    assert read_image(write_segy(path, numbered(3), code=code, binary={REVISION: revision})).survey.domain == domain


def test_feet_become_metres_but_milliseconds_stay(path):
    write_line(path, [(1000, 0), (1100, 0), (1200, 0)], binary={MEASURE: 2}, delay=50)
    deep = read_image(path, domain="depth")
    assert (*deep.spacing, *deep.origin) == pytest.approx((30.48, 4 * 0.3048, 0, 50 * 0.3048))
    assert deep.survey.world[0] == pytest.approx((304.8, 0))
    assert read_image(path, domain="time").spacing == pytest.approx((30.48, 4))
    assert read_image(path, domain="depth", length_unit="m").spacing == (100, 4)


@pytest.mark.parametrize(
    ("shape", "more", "cause"),
    [
        ((1, 6), {}, "a single trace"),
        ((3, 1), {}, "a single sample"),
        ((3, 6), {"format": 99}, "format code is 99"),
        ((3, 6), {"length": [6, 5, 7]}, "differ in length"),
        ((3, 6), {"binary": {SAMPLES: 30_000}}, "not whole traces of 30,000"),
        ((3, 6), {"binary": {REVISION: 2, (3269, "u4"): 2**32 - 1}}, "not whole traces"),
        ((3, 6), {"binary": {REVISION: 2, (3513, "u8"): 2**60}}, "holds 3 of its"),
        ((3, 6), {"binary": {REVISION: 2, (3297, "u4"): 0x02010403}}, "swapped in pairs"),
        ((3, 6), {"binary": {REVISION: 1, TEXTS: 30_000}}, "ends before its first trace"),
        ((3, 6), {"binary": {REVISION: 1, TEXTS: -1}}, "no closing stanza"),
        ((3, 6), {"delay": [0, 30_000, 0], "delay_scalar": 10_000}, "give first_sample"),
    ],
)
def test_an_unusable_file_is_refused_and_still_described(path, shape, more, cause):
    with pytest.raises(InputError, match=f"{path.name}: .*{cause}"):
        read_image(write_segy(path, numbered(*shape), **more))
    described = describe_segy(path)
    assert described.text == "C 1 A TEST"
    assert cause in described.problem


@pytest.mark.parametrize(("size", "cause"), [(0, "0 bytes"), (3600, "cut short"), (4300, "cut short")])
def test_a_truncated_file_is_refused(path, size, cause):
    path.write_bytes(write_segy(path, numbered(3)).read_bytes()[:size])
    with pytest.raises(InputError, match=cause):
        read_image(path)


@pytest.mark.parametrize(
    "bad", [{"x_byte": 238}, {"sample_interval": 0}, {"first_sample": np.nan}, {"domain": "z"}, {"colour": 1}]
)
def test_a_bad_override_is_refused_by_name(path, bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        read_image(write_segy(path, numbered(3)), **bad)


def test_the_described_layout_reads_the_same_image(path, monkeypatch):
    write_cube(path, noise(5, 3, 4), names=("shot", "cdp"), delay=np.arange(12) % 2 * 4, binary={MEASURE: 2}, code=25)
    image = read_image(path)
    with monkeypatch.context() as patch:
        patch.delattr(TraceFile, "read")
        described = describe_segy(path)
    assert (described.problem, described.layout.inline_byte, described.layout.scalar) == (None, 9, -100)
    assert described.facts["Geometry"] == "a cube: inlines 100 to 104, crosslines 7 to 10"
    again = read_image(path, **described.layout.model_dump())
    np.testing.assert_array_equal(again.values, image.values)
    assert (again.spacing, again.origin) == (image.spacing, image.origin)


BINARY_BYTES = [3217, 3221, 3225, 3255, 3269, 3273, 3501, 3505, 3507, 3513, 3521, 3529]
TRACE_BYTES = [3600 + 260 * trace + byte for trace in (0, 1, 5, 11) for byte, _ in TRACE_FIELDS.values()]
DAMAGE = st.tuples(
    st.sampled_from(BINARY_BYTES) | st.sampled_from(TRACE_BYTES), st.integers(0, 3), st.binary(min_size=1, max_size=4)
)


@settings(max_examples=250)
@given(st.lists(DAMAGE, min_size=1, max_size=8), st.sampled_from([(3, 4), (1, 12)]), st.integers(0, 2))
def test_damaged_headers_give_an_image_or_an_input_error(tmp_path_factory, damage, shape, revision):
    path = write_cube(tmp_path_factory.getbasetemp() / "damaged.sgy", noise(5, *shape), binary={REVISION: revision})
    content = bytearray(path.read_bytes())
    for byte, shift, junk in damage:
        content[byte - 1 + shift : byte - 1 + shift + len(junk)] = junk
    path.write_bytes(content)
    problem = describe_segy(path).problem
    try:
        assert read_image(path).values.size < 3_000_000
    except InputError:
        assert problem
    else:
        assert not problem


def test_real_files_load_as_expected_or_are_refused_with_their_cause(real_data):
    folder = real_data / "formats"
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        if not name.startswith("segy/"):
            continue
        file, (traces, samples) = TraceFile.of(Head.of(folder / name)), expected["shape"]
        values, cube = file.read(np.arange(file.count), 0, file.samples), expected["cube_shape"]
        statistics = pytest.approx([expected[each] for each in ("min", "max", "mean")], rel=1e-6, abs=1e-18)
        assert values.shape == (traces, samples)
        assert [values.min(), values.max(), values.mean(dtype=float)] == statistics
        if traces == 1 or (cube and cube[2] > 1):
            with pytest.raises(InputError, match="single trace" if traces == 1 else "prestack"):
                read_image(folder / name)
            continue
        image = read_image(folder / name)
        assert list(extremes(image)) == statistics
        assert np.isfinite(image.values).sum() == traces * samples
        assert not cube or image.values.shape == (samples, *cube[:2])
        assert image.spacing[-1] * 1000 == pytest.approx(expected["sample_interval_us"])
        assert image.origin[-1] == expected["first_sample_ms"]
    assert read_image(real_data / "seismic" / "f3_section_231_rewrapped.sgy").spacing == (25, 4)
