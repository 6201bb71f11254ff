"""A reward needs truth and understanding, and charges for needless words."""

import pytest
import toy
from hypothesis import given, settings
from hypothesis import strategies as st

import singleout

SCENE = toy.scene(
    ("circle", toy.RED, 100, 100), ("circle", toy.BLUE, 300, 100), ("square", toy.RED, 500, 300)
)


def reward(phrase, target=0):
    return SCENE.score(phrase, target).reward


def test_a_brief_true_and_specific_phrase_earns_nearly_all():
    assert 0.95 < reward("the red circle") <= 1


@pytest.mark.parametrize("phrase", ["the blue circle", "the green circle", "the xyzzy red circle"])
def test_a_false_or_unknown_word_earns_nothing(phrase):
    assert reward(phrase) < 0.01


def test_a_phrase_that_fits_two_earns_little():
    assert reward("the circle") < 0.25


def test_a_target_that_stands_out_does_not_make_a_vague_phrase_specific():
    boxes = [(150, 100, 500, 380), (5, 5, 25, 20)]
    scene = singleout.from_boxes(boxes, size=(640, 480), labels=["airplane"] * 2)
    vague = scene.score("the airplane", 0)
    assert vague.probability > 0.8
    assert vague.reward <= 0.5 < scene.score("the big airplane", 0).reward


@pytest.mark.parametrize(
    "padded",
    [
        "the red red circle",
        "the red circle on the left",
        "the circle that is red",
        "um okay the red circle",
        "the red circle left of the blue circle and left of the square",
    ],
)
def test_needless_words_are_charged_though_they_add_specificity(padded):
    assert SCENE.score(padded, 0)
    assert 0 < reward(padded) < 0.9 * reward("the red circle")


def test_words_that_are_needed_are_all_but_free():
    assert toy.row(*[toy.RED] * 5).score("the second circle from the left", 1).reward > 0.9


def test_a_group_has_a_reward_and_a_destination_costs_nothing():
    assert reward("the circles", [0, 1]) > 0.9 > 0.01 > reward("the circles", [0, 2])
    long, short = (
        reward(f"put the red circle on the {words}square") for words in ("large red ", "")
    )
    assert long == pytest.approx(short)


words = ["the", "red", "blue", "circle", "square", "left", "of", "not", "largest", "two", "zz"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(words), min_size=1, max_size=7), st.integers(0, 2))
def test_it_lies_between_0_and_1(said, target):
    assert 0 <= reward(" ".join(said), target) <= 1
