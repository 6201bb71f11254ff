"""The paper's design, and its results recovered from our stimuli's pixels."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import singleout
from singleout.study import replicate
from singleout.study.design import CONDITIONS, GAP, TERMS, design, practice, standard
from singleout.study.replication import measure
from singleout.study.shapes import render


@pytest.fixture(scope="module", params=[(None, 0.02), (75, 0.05)], ids=["lossless", "jpeg"])
def replication(request):
    quality, tolerance = request.param
    return replicate(jpeg_quality=quality), tolerance


def test_every_designed_degree_is_recovered_from_the_pixels(replication):
    result, tolerance = replication
    assert result.measured.shape == (400, 2)
    assert result.misses.max() <= tolerance


def test_measured_degrees_reproduce_table_5(replication):
    table = replication[0].table_5
    assert table["published incorrect"]["m2"] == 0.476
    for outcome in "correct", "incorrect":
        assert table[outcome] == pytest.approx(table[f"published {outcome}"], abs=0.01)


def test_measures_rank_by_bic_as_in_table_4a_but_for_its_near_tie(replication):
    table = replication[0].table_4a
    assert list(table["BIC"]) == ["m2", "m6", "m1", "m4", "m5", "m8", "m7", "m3"]
    assert table["z"] == pytest.approx(table["published z"], abs=0.35)


def test_lists_form_a_latin_square():
    lists = design(seed=3)
    for stimuli in lists:
        assert len({each.item for each in stimuli}) == len(stimuli) == 40
        assert len({(each.property, each.similarity, each.membership) for each in stimuli}) == 40
    met = Counter((s.item, s.similarity, s.membership) for stimuli in lists for s in stimuli)
    assert len(met) == 40 * len(CONDITIONS) == met.total()


def test_every_term_is_asked_for_and_no_place_in_the_order_favours_the_target():
    stimuli = [each for seed in range(5) for each in design(seed=seed)[seed]]
    assert {each.term for each in stimuli} == {term for terms in TERMS.values() for term in terms}
    assert min(Counter(each.target for each in stimuli).values()) > len(stimuli) / 10


def test_the_seed_fixes_the_design():
    assert design(seed=1) == design(seed=1) != design(seed=2)


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(), st.floats(0.01, 0.99))
def test_five_shapes_fit_the_display_without_crowding(seed, alpha):
    for stimulus in design(seed=seed, thresholds=dict.fromkeys(TERMS, alpha))[seed % 10]:
        boxes = np.array([shape.xyxy for shape in stimulus.shapes])
        assert boxes.shape == (5, 4)
        assert 0 < boxes.min() < boxes.max() < 1
        for a, b in combinations(boxes, 2):
            assert max(*(a[:2] - b[2:]), *(b[:2] - a[2:])) >= GAP - 1e-9
        kinds = [shape.kind for shape in stimulus.shapes]
        assert kinds.count(kinds[stimulus.target]) >= 3


def test_each_property_has_its_own_threshold():
    stimuli = design(seed=5, thresholds={"size": 0.1, "color": 0.5})[0]
    similar = [s for s in stimuli if (s.similarity, s.membership) == ("similar", 0.8)]
    rivals = {each.property: measure(each)[1] for each in similar}
    expected = {"size": 0.7, "color": 0.3, "vertical": 0.6, "horizontal": 0.6}
    assert rivals == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("thresholds", [{"shape": 0.2}, {"size": 0}, {"size": float("nan")}])
def test_a_bad_threshold_is_refused(thresholds):
    with pytest.raises(ValueError, match=next(iter(thresholds))):
        design(thresholds=thresholds)


def test_practice_names_are_perfectly_true_of_their_shapes():
    for stimulus in practice():
        scene = singleout.analyze(render(stimulus.shapes), vocabulary="paper")
        assert scene.resolve(stimulus.phrase()).verdict == "unique"
        for shape, name in zip(stimulus.shapes, stimulus.names(), strict=True):
            found = scene.object_at(shape.x * 1000, shape.y * 1000)
            assert scene.score(name, found.index).degree > 0.98


def test_the_standard_shows_a_perfect_example_of_each_size():
    for size, shape in standard("triangle").items():
        scene = singleout.analyze(render([shape]), vocabulary="paper")
        assert scene.resolve(f"the {size} triangle").degrees == pytest.approx([1], abs=0.02)
