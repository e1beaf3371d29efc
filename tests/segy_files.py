"""SEG-Y files made byte by byte, so that they can be as odd as real ones."""

import numpy as np

KINDS = {1: "u4", 2: "i4", 3: "i2", 5: "f4", 6: "f8", 8: "i1", 9: "i8", 10: "u4", 11: "u2", 12: "u8", 16: "u1"}
TRACE_FIELDS = {
    "shot": (9, "i4"),
    "cdp": (21, "i4"),
    "code": (29, "i2"),
    "offset": (37, "i4"),
    "scalar": (71, "i2"),
    "source_x": (73, "i4"),
    "source_y": (77, "i4"),
    "units": (89, "i2"),
    "delay": (109, "i2"),
    "length": (115, "u2"),
    "interval": (117, "i2"),
    "x": (181, "i4"),
    "y": (185, "i4"),
    "inline": (189, "i4"),
    "crossline": (193, "i4"),
    "delay_scalar": (215, "i2"),
    "spare": (233, "i4"),
    "last": (237, "i4"),
}
INTERVAL, SAMPLES, FORMAT, MEASURE, TEXTS = ((byte, "i2") for byte in (3217, 3221, 3225, 3255, 3505))
REVISION = (3501, "u1")
CORNER = np.array([600_000.0, 6_000_000.0])
BINS = np.array([[-15.0, 20.0], [10.0, 7.5]])
"""The map's step to the next inline, 25 m, and to the next crossline, 12.5 m."""


def numbered(count, samples=6):
    """(traces, samples), whose values tell the trace and the sample apart."""
    return np.arange(count)[:, None] + np.arange(samples) / 128


def text_block(*lines, encoding="cp037"):
    return "".join(line.ljust(80) for line in lines).ljust(3200).encode(encoding)


def write_segy(path, traces, *, format=5, order=">", text=None, extended=b"", binary=None, **fields):
    count, samples = np.shape(traces)
    head = bytearray((text or text_block("C 1 A TEST")) + bytes(400))
    for (byte, kind), value in ({INTERVAL: 4000, SAMPLES: samples, FORMAT: format} | (binary or {})).items():
        stored = np.array(value, order + kind).tobytes()
        head[byte - 1 : byte - 1 + len(stored)] = stored
    headers = np.zeros((count, 240), np.uint8)
    for name, values in fields.items():
        byte, kind = TRACE_FIELDS[name]
        stored = np.rint(np.broadcast_to(values, count)).astype(order + kind)[:, None].view(np.uint8)
        headers[:, byte - 1 : byte - 1 + stored.shape[1]] = stored
    body = np.ascontiguousarray(traces, order + KINDS.get(format, "u4")).view(np.uint8)
    path.write_bytes(bytes(head) + extended + np.hstack([headers, body]).tobytes())
    return path


def write_line(path, points, **more):
    """`points` are stored as they are."""
    x, y = np.transpose(points)
    return write_segy(path, numbered(len(points)), x=x, y=y, **more)


def write_cube(path, values, cells=None, names=("inline", "crossline"), **more):
    """The traces of `values` at `cells` (n, 2), as inlines 100, 102, ... and crosslines 7, 8, ..."""
    cells = np.argwhere(np.ones(values.shape[1:])) if cells is None else cells
    x, y = (CORNER + cells @ BINS).T * 100
    lines = dict(zip(names, (100 + 2 * cells[:, 0], 7 + cells[:, 1]), strict=True))
    return write_segy(path, values[:, *cells.T].T, **({"x": x, "y": y, "scalar": -100} | lines | more))


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape).astype(np.float32)
