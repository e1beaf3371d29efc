"""What a seismic image says about a base that has no marks: salt is quiet, and ends at a strong reflector.

Both are judged against the top's own reflector. Quiet counts for nothing, since the shadow under salt is quiet too.
"""

import numpy as np
from scipy import fft, ndimage

from curvecast.prior.conditioned import Prior

REFLECTOR, LOUDNESS = 3.0, 1.5
"""The energy, for a patch, of lying on a reflector like the top's, and of holding a loud layer one patch thick."""
PATCH = 3
"""Its width, in the image's wavelengths, unless the field's finest wave is wider."""


def underside_costs(prior: Prior, values: np.ndarray) -> np.ndarray:
    """A cost image on the prior's grid. It is 0 unless the top is a reflector that stands out from the salt below."""
    assert prior.roof is not None
    box, traces, blank = prior.box, prior.crop(values), np.zeros(prior.grid.shape, np.float32)
    traces -= traces.mean(0)
    power = (np.abs(fft.rfft(traces, axis=0)) ** 2).sum(1)
    if not power.any():
        return blank
    from scipy import signal  # It takes a third of a second to import.

    wavelength = len(traces) * power.sum() / (power @ np.arange(len(power))) * box.step[0]
    envelope = box.blur(
        np.abs(signal.hilbert(traces, fft.next_fast_len(len(traces)), 0)[: len(traces)]), wavelength / 4
    )
    below = prior.roof.below(box) / wavelength
    on_top, under = envelope[np.abs(below) < 0.5], envelope[(below > 1.5) & (below < 5)]
    if not on_top.size or not under.size or np.median(on_top) < 1.5 * (quiet := np.median(under)):
        return blank
    strength = np.tanh(2 * np.maximum(envelope - 1.5 * quiet, 0) / (np.median(on_top) - quiet))
    strength *= np.clip(below - 1.5, 0, 1)
    peaks = strength * envelope / ndimage.maximum_filter1d(envelope + 1e-30, round(2 * wavelength / box.step[0]), 0)
    patch = max(PATCH * wavelength, prior.scales.finest)
    costs = LOUDNESS * strength * box.step[0] / patch - REFLECTOR * np.gradient(peaks, axis=0)
    return box.pool(costs * (prior.known == 0) * box.step[1] / patch, prior.grid)
