"""Generated seismic: a top-salt reflector with layered sediment above it and quiet salt below."""

import numpy as np
from scipy import ndimage

from curvecast import Image
from shapes import mark


def folded_top(shape, seed=0, relief=3.0, fold=6.0):
    """The top's sample index at each trace of a section or a cube: a dome with folds about `fold` traces wide."""
    samples, *traces = shape
    folds = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=traces), fold)
    radii = sum((index / count - 0.5) ** 2 for index, count in zip(np.indices(traces), traces, strict=True))
    return samples * (0.62 - 0.25 * np.exp(-radii / 0.08)) + relief * (folds - folds.mean()) / folds.std()


def seismic(top, samples, spacing=1.0, noise=0.15, seed=0):
    """The image and the salt. The layers drape the top, and the wavelet is about 9 samples long."""
    rng = np.random.default_rng(seed)
    below = np.arange(samples).reshape(-1, *[1] * top.ndim) - top
    depths = np.arange(-2 * samples, samples, 0.25)
    spikes = 0.08 * rng.normal(size=len(depths)) * (depths < -4) + (depths == 0)
    trace = -ndimage.gaussian_filter1d(spikes, 8, order=2)
    values = np.interp(below * np.where(below < 0, top.mean() / top, 1) ** 0.5, depths, trace / trace[depths == 0])
    grain = ndimage.gaussian_filter(rng.normal(size=values.shape), 0.7)
    return Image.from_array(values + noise * grain / grain.std(), spacing), below > 0


def picks_along(image, top, traces, kind="picks"):
    """On the top, at the traces with these indices (n, ndim - 1)."""
    traces = np.reshape(traces, (len(traces), -1)).astype(int)
    return mark(kind, image.to_physical(np.c_[top[tuple(traces.T)], traces]))


def lines_across(image, top, inlines, crosslines, count, kind="picks"):
    """`count` points from border to border on each of some inlines and crosslines."""
    rows, columns = (np.linspace(0, length - 1, count).round() for length in top.shape)
    lines = [np.c_[np.full(count, n), columns] for n in inlines] + [np.c_[rows, np.full(count, n)] for n in crosslines]
    return [picks_along(image, top, line, kind) for line in lines]
