"""The fuzzy algorithms against plain crisp ones, written from Dale and Reiter's definitions."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import singleout
from singleout.fuzzy.specificity import MEASURES

VALUES = {
    "type": ["cup", "dog", "fan"],
    "color": ["red", "blue", "green"],
    "size": ["small", "large"],
    "pattern": ["plain", "striped"],
    "material": ["wooden", "metal"],
}
THINGS = st.fixed_dictionaries(
    {"type": st.sampled_from(VALUES["type"])},
    optional={name: st.sampled_from(values) for name, values in VALUES.items() if name != "type"},
)


def left_by(names, target, distractors):
    return [other for other in distractors if all(other.get(n) == target[n] for n in names)]


def crisp_full_brevity(target, distractors, order):
    for size in range(len(order) + 1):
        for names in itertools.combinations(order, size):
            if not left_by(names, target, distractors):
                return set(names)
    return None


def crisp_greedy(target, distractors, order):
    chosen, unused = set(), list(order)
    while distractors:
        if not unused:
            return None
        name = min(unused, key=lambda name: len(left_by([name], target, distractors)))
        distractors = left_by([name], target, distractors)
        chosen.add(name)
        unused.remove(name)
    return chosen


def crisp_incremental(target, distractors, order):
    chosen = set()
    for name in order:
        if len(left := left_by([name], target, distractors)) < len(distractors):
            chosen.add(name)
            distractors = left
        if not distractors:
            return chosen | {"type"}
    return None


CRISP = {
    "full_brevity": crisp_full_brevity,
    "greedy": crisp_greedy,
    "incremental": crisp_incremental,
}


@pytest.mark.parametrize("algorithm", CRISP)
@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    things=st.lists(THINGS, min_size=1, max_size=14),
    order=st.permutations(list(VALUES)),
    measure=st.sampled_from(list(MEASURES)),
    threshold=st.none() | st.floats(0.01, 1),
)
def test_crisp_properties_give_the_classic_result(algorithm, things, order, measure, threshold):
    target, *distractors = things
    expected = CRISP[algorithm](target, distractors, [name for name in order if name in target])
    ours = singleout.from_attributes(things).describe(
        0,
        algorithm=algorithm,
        measure=measure,
        threshold=threshold,
        costs={name: rank / 10 for rank, name in enumerate(order, 1)},
    )
    if expected is None:
        assert ours.score.verdict == "ambiguous"
    else:
        assert ours.attributes == {name: target[name] for name in expected}
        assert ours.score.verdict == "unique"


def test_incremental_uses_a_specific_value_only_where_it_rules_out_more():
    small, big = {"type": ["dog", "chihuahua"]}, {"type": ["dog", "poodle"]}
    for others, said in ([{"type": "cat"}], "the dog"), ([{"type": "cat"}, big], "the chihuahua"):
        scene = singleout.from_attributes([small, *others])
        assert scene.describe(0, algorithm="incremental").text == said


def test_full_brevity_stays_exact_among_many_properties():
    # Greedy takes "lure", which rules out most, and then needs all four "key"s anyway.
    properties = {f"idle{n}": [] for n in range(40)} | {"lure": [0, 2, 4, 6]}
    properties |= {f"key{n}": [2 * n, 2 * n + 1] for n in range(4)}
    things = [{name: i not in out for name, out in properties.items()} for i in range(9)]
    scene = singleout.from_attributes(things)
    assert len(scene.describe(8, algorithm="greedy").attributes) == 5
    assert set(scene.describe(8, algorithm="full_brevity").attributes) == {
        f"key{n}" for n in range(4)
    }


@pytest.mark.parametrize("algorithm", CRISP)
@pytest.mark.parametrize(("threshold", "said"), [(0.9, {"color"}), (0.99, {"color", "size"})])
def test_a_higher_threshold_makes_a_faint_rival_worth_another_word(algorithm, threshold, said):
    things = [
        {"color": "red", "size": "small"},
        {"color": {"red": 0.05}, "size": "large"},
        {"color": "blue", "size": "small"},
    ]
    ours = singleout.from_attributes(things).describe(0, algorithm=algorithm, threshold=threshold)
    assert set(ours.attributes) == said
    assert ours.score.success >= threshold


@pytest.mark.parametrize("algorithm", CRISP)
def test_any_callable_can_be_the_measure(algorithm):
    things = [{"color": "red", "size": "small"}, {"color": {"red": 0.3}}, {"size": "small"}]
    scene = singleout.from_attributes(things)

    def alone(degrees):
        return float(np.count_nonzero(degrees) == 1)

    assert set(scene.describe(0, algorithm=algorithm).attributes) == {"color"}
    strict = scene.describe(0, algorithm=algorithm, measure=alone, threshold=1)
    assert set(strict.attributes) == {"color", "size"}
