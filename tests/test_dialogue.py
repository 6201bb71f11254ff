import math
import pickle
import re
from itertools import product

import cv2
import numpy as np
import pytest

import singleout

RED, BLUE = (220, 30, 30), (30, 70, 220)
ROW = [(60 + 90 * i, 300) for i in range(8)]
GRID = list(product(range(100, 800, 250), range(80, 600, 200)))
CELLS = list(product(range(30, 780, 45), range(30, 580, 45)))


def discs(places, colors=()):
    image = np.full((600, 800, 3), 240, np.uint8)
    for index, (x, y) in enumerate(places):
        color = colors[index] if colors else RED
        cv2.circle(image, (int(x), int(y)), 14, color, -1, cv2.LINE_AA)
    return singleout.analyze(image)


def simulated_reply(question, found, target):
    """Go by the question's words and the places of the objects, as a person would have to."""
    axis = 0 if "left" in question else 1
    ranked = sorted(found.candidates, key=lambda i: found.scene.objects[i].centroid[axis])
    if choices := re.fullmatch(r"(The \w+ one) or (the \w+ one)\?", question):
        return choices[1 + ranked.index(target)]
    if "half" in question:
        places = [found.scene.objects[i].centroid[axis] for i in (ranked[0], target, ranked[-1])]
        return "yes" if places[1] < (places[0] + places[2]) / 2 else "no"
    count = next((n for n, word in enumerate(["two", "three", "four"], 2) if word in question), 1)
    return "yes" if target in ranked[:count] else "no"


@pytest.mark.parametrize(
    "places", [ROW[:2], ROW[:5], ROW, GRID, np.random.default_rng(0).permutation(CELLS)[:50]]
)
def test_any_of_n_lookalikes_is_reached_in_about_log2_n_questions(places):
    scene = discs(places)
    for target in range(len(places)):
        found = scene.resolve("the red circle")
        for _ in range(round(math.log2(len(places))) + 1 + (len(places) > 9)):
            if not found:
                found = found.answer(simulated_reply(found.question, found, target))
        assert found.index == target


def test_a_rough_grid_is_split_between_its_lines_and_not_within_one():
    scene = discs(GRID + np.random.default_rng(0).normal(0, 6, (9, 2)))
    assert re.search("one of the three |half of them", scene.resolve("the circle").question)


def test_colour_is_asked_about_before_place():
    found = discs(ROW[:2], [RED, BLUE]).resolve("the circle")
    assert found.question == "The red one or the blue one?"
    assert found.answer("blue").index == 1


def test_a_later_question_says_that_it_counts_only_what_remains():
    found = discs(ROW).resolve("the circle")
    assert found.question == "Is it one of the four on the left?"
    assert found.answer("no").question == "Of the rest, is it one of the two on the left?"


@pytest.fixture(scope="module")
def pair():
    return discs([(100, 300), (200, 300), (600, 300)], [RED, RED, BLUE]).resolve("the red circle")


@pytest.mark.parametrize(
    ("reply", "index"),
    [
        ("left", 0),
        ("Right.", 1),
        ("No, the right one", 1),
        ("yes the left one", 0),
        ("not the left one", 1),
        ("the first one", 0),
        ("the latter", 1),
        ("the one nearest the blue circle", 1),
    ],
)
def test_replies_as_people_give_them_choose_a_side(pair, reply, index):
    assert pair.question == "The left one or the right one?"
    assert pair.answer(reply).index == index


@pytest.mark.parametrize(
    ("reply", "candidates"),
    [("Yes, it is.", [0, 1, 2, 3]), ("nope", [4, 5, 6, 7]), ("no, the rightmost one", [7])],
)
def test_yes_or_no_may_come_with_more_words(reply, candidates):
    assert discs(ROW).resolve("the circle").answer(reply).candidates == candidates


def test_yes_to_this_or_that_chooses_neither(pair):
    again = pair.answer("yes")
    assert (again.verdict, again.question) == ("ambiguous", "Is it the leftmost one?")
    assert again.answer("no").index == 1


@pytest.mark.parametrize(
    ("reply", "verdict"), [("the striped one", "not_understood"), ("the blue one", "no_match")]
)
def test_a_reply_that_fails_leaves_the_question_open(pair, reply, verdict):
    failed = pair.answer(reply)
    assert (failed.verdict, failed.question) == (verdict, pair.question)
    assert pickle.loads(pickle.dumps(failed)).answer("left").index == 0


def test_yes_needs_a_question(pair):
    with pytest.raises(ValueError, match="no question"):
        pair.answer("left").answer("yes")


def test_nothing_is_asked_where_nothing_tells_the_candidates_apart():
    found = singleout.from_attributes([{"type": "cube"}] * 2).resolve("the cube")
    assert (found.verdict, found.question) == ("ambiguous", None)
