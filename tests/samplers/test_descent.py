from curvecast import sample
from curvecast.experiments.phantoms import noisy
from shapes import arc, dice, ellipse, mark, picture


def test_descent_finds_a_clear_boundary():
    truth = ellipse((100, 100), (50, 50), (20, 30))
    result = sample(picture(truth), [mark("sketch", arc((50, 50), 17))], evidence="chan-vese", sampler="descent")
    assert dice(result.median(), truth) > 0.95
    assert set(result.probability().flat) == {0, 1}


def test_in_heavy_noise_it_stops_at_a_local_optimum_that_sampling_leaves():
    phantom = noisy()
    descended, sampled = (
        sample(phantom.image, phantom.marks, **phantom.choices(sampler=s)) for s in ("descent", "hamiltonian")
    )
    assert dice(descended.median(), phantom.truth) < 0.8 < 0.9 < dice(sampled.median(), phantom.truth)
