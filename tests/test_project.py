from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curvecast import Aids, Image, InputError, Project, Settings, Structure, sample
from curvecast.tracing import outlines
from segment_files import masks, segment
from shapes import ellipse, mark, picture

SHAPE, FEW = (9, 48, 52), Settings(samples=8)
BODY = ellipse(SHAPE, (4, 24, 24), (3.6, 17, 16))
IMAGE = picture(BODY, (0.5, 0.5, 5.0))


def medians(project):
    return masks(project.segments(), project.image)


@given(st.integers(0, 10**6), st.lists(st.booleans(), min_size=2, max_size=5))
def test_no_two_medians_overlap(seed, approvals):
    rng = np.random.default_rng(seed)
    shares = rng.choice([0, 0.3, 0.5, 0.5000001, 0.5005, 0.5994, 0.6, 0.999, 0.9990005, 1], (len(approvals), 30, 30))
    structures = [Structure("A", n + 1, segment=segment(shares[n]), is_approved=a) for n, a in enumerate(approvals)]
    assert medians(Project(Image.from_array(shares[0]), tuple(structures))).sum(0).max() == 1


def test_rivals_share_a_voxel_by_their_claims_and_lose_as_much_size():
    first, second = (Structure("A", n, segment=segment(np.full((2, 2), share))) for n, share in ((1, 0.5), (2, 1.0)))
    found = Project(Image.from_array(np.zeros((2, 2))), (first, second)).segments()
    assert [each.histogram[0, 0] for each in found] == pytest.approx([1 / 3, 2 / 3], abs=1e-3)
    assert found[1].size.p50 == pytest.approx(1000 - 4 / 3, abs=0.01)


def test_an_approved_structure_never_moves():
    guided = Structure(settings=FEW, aids=Aids(guide=replace(IMAGE, values=BODY)))
    project = Project(IMAGE, (guided,)).sampled().approved(0)
    before = project.segment_of(0).histogram
    later = replace(project.structures[0], marks=(mark("outside", IMAGE.to_physical((4, 24, 24))),))
    rival = Structure("Rival", 2, segment=segment(np.ones(SHAPE)))
    crowded = Project(IMAGE, (rival, later)).sampled().approved(0)
    assert np.array_equal(crowded.segment_of(1).histogram, before)
    assert (medians(crowded).sum(0).max(), crowded.progress, crowded.doubt) == (1, "approved", 0)


def plane(name):
    disc, ragged = BODY[4], np.random.default_rng(0).random(SHAPE[1:]) < 0.6
    return {
        "ring": disc & ~ellipse(SHAPE[1:], (24, 24), (8, 8)) | ellipse(SHAPE[1:], (24, 24), (2, 2)),
        "pieces": disc & (np.arange(52) % 12 < 8) | ellipse(SHAPE[1:], (0, 51), (4, 4)),
        "ragged": disc & (ragged | ellipse(SHAPE[1:], (24, 24), (14, 13))),
        "nothing": disc & False,
    }[name]


@pytest.mark.parametrize("name", ["ring", "pieces", "ragged", "nothing"])
def test_an_approved_slice_never_moves(name):
    shown = BODY.copy()
    shown[4] = plane(name)
    approval = Project(IMAGE, (Structure(segment=segment(shown)),)).approving_marks(0, 0, 4)
    smaller = ellipse(SHAPE, (4, 22, 27), (3.6, 12, 12))
    later = [each for index in (3, 4, 5) for each in outlines(IMAGE, smaller, 0, index)]
    own = Structure(marks=(*approval, *later), settings=FEW)
    project = Project(IMAGE, (Structure("Rival", 2, segment=segment(np.ones(SHAPE))), own)).sampled()
    assert np.array_equal(project.segment_of(1).on_grid(SHAPE)[4], shown[4])
    assert np.array_equal(medians(project.approved(0))[1, 4], shown[4])


def test_an_approved_slice_overrules_a_trace_that_crosses_it():
    approval = Project(IMAGE, (Structure(segment=segment(BODY)),)).approving_marks(0, 2, 24)
    crossing = outlines(IMAGE, ellipse(SHAPE, (4, 26, 24), (3.6, 17, 16)), 0, 4)
    project = Project(IMAGE, (Structure(marks=(*approval, *crossing), settings=FEW),)).sampled()
    assert np.array_equal(medians(project)[0, ..., 24], BODY[..., 24])


def test_a_contradiction_names_its_structure():
    marks = tuple(mark(kind, (5, 5, 5)) for kind in ("inside", "outside"))
    with pytest.raises(InputError, match="Gland: mark 1"):
        Project(IMAGE, (Structure("Gland", marks=marks),)).sampled()


def test_a_structure_is_unfinished_until_its_stated_samples_are_drawn():
    own, seen = Structure(settings=Settings(samples=3000), aids=Aids(guide=replace(IMAGE, values=BODY))), []
    sample(IMAGE, settings=own.settings, aids=own.aids, on_result=seen.append)
    assert seen[-2].status == "settled"
    assert [own.with_result(each).is_finished for each in seen] == [False] * (len(seen) - 1) + [True]
