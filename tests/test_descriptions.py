"""What a judge of photographs is given of a phrase, and what is measured instead."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import singleout
from singleout.judges.photo.wording import wording_of
from singleout.reg import expression as x
from singleout.reg.discourse import Discourse
from singleout.reg.generation.english import say
from singleout.scene.domains import UNSETTLED_BY_PIXELS


@pytest.fixture(scope="module")
def photo():
    """Language as it is where the models have looked, with a judge that is never asked."""
    scene = singleout.analyze(np.zeros((50, 50, 3), np.uint8), boxes=[(0, 0, 9, 9)])
    own = {"is_open": True, "unsettled": UNSETTLED_BY_PIXELS, "sought": ("object",)}
    return Discourse(replace(scene.discourse.domain, **own))


@pytest.mark.parametrize(
    ("phrase", "asked"),
    [
        ("the red striped water bottle", ["red striped water bottle"]),
        ("hand me something to write with", ["thing to write with"]),
        ("the sign that says No Entry on the left", ["sign that says No Entry"]),
        ("the dog's tongue", ["tongue of the dog"]),
        ("the black cat's left ear", ["ear of the black cat"]),
        ("all the wheels", ["wheel"]),
        ("the helmet", ["helmet"]),
        ("blue helmet, left", ["person in blue helmet"]),
        ("the biggest piece of cake", ["piece of cake"]),
        ("the man in a green coat and boots", ["man in a green coat and boots"]),
        ("the fold-up chair to the left of the sofa", ["fold-up chair", "sofa"]),
        ("wipe the floor lamp", ["floor lamp"]),
        ("the Cheetos bag", ["Cheetos bag"]),
        ("the xyzzy cat", ['"xyzzy" cat']),
    ],
)
def test_a_description_is_passed_on_whole_and_as_it_was_said(photo, phrase, asked):
    assert photo.descriptions_in(phrase) == asked


@pytest.mark.parametrize("phrase", ["the man without a hat", "the man not wearing a hat"])
def test_a_denial_is_never_left_to_the_judge(photo, phrase):
    [denial] = [part for part in photo.interpret(phrase).parse.phrase if isinstance(part, x.Not)]
    assert x.description_of(denial.phrase) in ("man with a hat", "man wearing a hat")


def test_a_colour_is_said_once(photo):
    assert say(photo.interpret("the left red mug").parse.phrase, photo.domain).count("red") == 1


CONTENT = ["mug", "furry", "lid", "zebra", "holding", "Acme", "sleeping"]
SMALL = ["the", "a", "with", "of", "in", "that", "and", "left", "not", ","]


@given(st.lists(st.sampled_from(CONTENT + SMALL), min_size=1, max_size=6, unique=True))
@settings(derandomize=True, max_examples=150, deadline=None)
def test_no_open_word_is_dropped(photo, words):
    parse = photo.interpret(" ".join(["the", *words])).parse
    heard = repr([parse.variants, parse.unknown_words]).casefold()
    assert [word for word in words if word in CONTENT and word.casefold() not in heard] == []


@pytest.mark.parametrize(
    ("description", "noun", "whole", "written"),
    [
        ("red dining table", "dining table", None, None),
        ("cat sleeping", "cat", None, None),
        ("thing to drink from", None, None, None),
        ("stack of cups", "stack of cups", None, None),
        ("handle of the blue mug", "handle", "blue mug", None),
        ("number 15 bus", "bus", None, "15"),
        ("box that says hot sauce", "box", None, "hot sauce"),
    ],
)
def test_a_description_has_a_noun_and_may_have_a_whole_and_writing(
    description, noun, whole, written
):
    assert wording_of(description)[2:] == (noun, whole, written)
