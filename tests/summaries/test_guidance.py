import numpy as np

from curvecast import sample
from curvecast.tracing import outlines
from shapes import arc, ellipse, lumpy_volume, mark, picture


def plane_of(image, place):
    return 2 - place.axis, round(image.to_indices(place.point)[2 - place.axis])


def test_the_best_click_is_in_the_middle_of_what_is_unmarked():
    image = picture(ellipse((100, 100), (50, 50), (25, 25)))
    best = sample(image, [mark("stroke", arc((50, 50), 25, 45, 315))], evidence="none").next[0]
    assert best.kind == "boundary"
    assert np.hypot(*np.subtract(best.point, (75, 50))) < 10


def test_following_the_advice_never_repeats_a_plane_and_removes_what_it_promised():
    image, truth, marks = lumpy_volume()
    traced, doubts, promised = [(0, 8), (1, 28), (2, 30)], [], 1
    for _ in range(4):
        result = sample(image, marks, samples=200)
        planes = [plane_of(image, place) for place in result.next if place.kind == "outline"]
        assert len({*planes, *traced}) == len(planes) + len(traced)
        doubts.append((np.minimum(result.probability(), 1 - result.probability()).sum(), promised))
        promised *= 1 - result.next[0].gain
        traced.append(planes[0])
        marks = marks + outlines(image, truth, *planes[0])
    assert abs(doubts[-1][0] / doubts[0][0] - doubts[-1][1]) < 0.2 < 1 - doubts[-1][1]


def test_a_closed_outline_on_a_picture_leaves_nothing_to_mark():
    assert sample(picture(np.zeros((50, 50))), [mark("outline", arc((25, 25), 12))]).next == []
