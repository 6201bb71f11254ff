"""Judges of open words: the user's own, and the labels."""

import numpy as np
import pytest
import toy

import singleout

BOXES = [(0, 0, 20, 20), (40, 0, 60, 20), (80, 0, 100, 20)]


def boxed(labels=None, judge=None):
    return singleout.from_boxes(BOXES, size=(100, 20), labels=labels, judge=judge)


def test_a_judge_is_given_the_scene_and_the_open_words_once():
    asked = []

    def judge(scene, description):
        asked.append((len(scene.objects), description))
        return [0.99, 0.99, 0.01]

    scene = boxed(judge=judge)
    assert scene.resolve("the striped mug").candidates == [0, 1]
    assert scene.resolve("the rightmost striped mug").index == 1
    assert scene.score("the leftmost striped mug", 0).verdict == "unique"
    assert asked == [(3, "striped mug")]


def test_a_judges_words_combine_with_measured_ones_and_with_labels():
    def judge(_, description):
        return np.array([0.99, 0.01, 0.99])

    picture = toy.picture(
        *(("circle", c, 80 + 110 * i, 200) for i, c in enumerate([toy.RED, toy.BLUE, toy.BLUE]))
    )
    assert singleout.find(picture, "the chipped blue circle", judge=judge).index == 2
    assert boxed(["cup", "cup", "bowl"], judge).resolve("the chipped cup").index == 0


@pytest.mark.parametrize(
    ("chances", "verdict"),
    [([0.01, 0.99, 0.01], "unique"), ([0.01, 0.3, 0.01], "unsure"), ([0, 0, 0], "no_match")],
)
def test_a_judges_doubt_reaches_the_verdict(chances, verdict):
    assert boxed(judge=lambda *_: chances).resolve("the zebra").verdict == verdict


def test_words_that_the_judge_declines_are_reported_and_not_dropped():
    scene = boxed(["cup", "bowl", "bowl"], lambda *_: None)
    assert scene.resolve("the cup").index == 0
    found = scene.resolve("the chipped cup")
    assert found.verdict == "not_understood"
    assert "chipped" in " ".join(found.unknown_words)


@pytest.mark.parametrize(
    "answer", [[1, 0], [[1, 0, 0]], [2, 0, 0], [-1, 0, 0], [np.nan, 0, 0], 0.5, "yes", {0: 1}]
)
def test_a_judge_must_give_a_chance_for_each_object(answer):
    with pytest.raises(ValueError, match=r"each of the 3 objects; for 'zebra' it gave"):
        boxed(judge=lambda *_: answer).resolve("the zebra")


def test_a_judge_must_be_a_function():
    with pytest.raises(ValueError, match="judge must be a function"):
        boxed(judge=[1, 0, 0])


@pytest.mark.parametrize("label", ["cup_1", "Cup2", "cup-A", "025_cup", "paper_cup", "cup_yellow"])
def test_a_label_names_its_noun_whatever_is_tagged_on(label):
    assert boxed(["bowl", label, "fork"]).resolve("the cup").index == 1


@pytest.mark.parametrize(
    "label", ["no-helmet", "NO_Helmet", "helmet_missing", "person without helmet", "helmet strap"]
)
def test_a_label_that_only_mentions_a_noun_is_not_one(label):
    assert boxed([label, "helmet", "fork"]).resolve("the helmet").index == 1
    assert not boxed([label, "vest", "fork"]).resolve("the helmet").indices
