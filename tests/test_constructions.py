"""Requests, exceptions, number, groups, commands and viewpoints."""

import json
import pickle

import numpy as np
import pytest
import toy
from commands import run
from PIL import Image
from toy import BLACK, BLUE, GREEN, RED, YELLOW

import singleout
from singleout.testing import assert_singles_out

THINGS = [
    ("circle", RED, 60, 200, 50),
    ("square", BLUE, 180, 200, 40),
    ("triangle", GREEN, 300, 200, 40),
    ("circle", BLUE, 420, 200, 25),
    ("square", YELLOW, 540, 200, 20),
]
ROW = toy.scene(*THINGS)
UNSURE = ()


@pytest.mark.parametrize(
    ("phrase", "indices"),
    [
        ("any circle but the red one", (3,)),
        ("the circle, but the red one", (0,)),
        ("any circle but red", (3,)),
        ("a square, any colour but yellow", (1,)),
        ("any circle, but red", UNSURE),
        ("the left open box", UNSURE),
        ("Right, now the blue circle", (3,)),
        ("the three-sided one", (2,)),
        ("the blue one with no corners", (3,)),
        ("Find the triangle. Take the thing immediately to its left.", (1,)),
        ("the circle with a square on either side of it", (3,)),
        ("the left of the two squares", (1,)),
        ("second from right blue thing", (1,)),
        ("Leave the red one and take all the rest", (1, 2, 3, 4)),
        ("not the red circle but the blue one", (3,)),
        ("not the red circle, the other one", (3,)),
        ("Don't touch the big circle. Take the other one.", (3,)),
        ("the red circle, no, the blue one", (3,)),
        ("no it's the red circle", (0,)),
        ("give me the circle right now", UNSURE),
        ("first tap the circle", UNSURE),
        ("the circle far from the left", (3,)),
        ("the camera on the left", UNSURE),
        ("hello", UNSURE),
        ("avoid the triangle", UNSURE),
        ("the second closest to the red circle", (2,)),
        ("the square the red circle is closest to", (1,)),
        ("the circle half the size of the red circle", (3,)),
        ("the square right of all the circles", (4,)),
        ("the square bigger than the circles", UNSURE),
        ("the smaller of the two squares", (4,)),
        ("the smaller of the two triangles", UNSURE),
        ("the other triangle", UNSURE),
        ("the red circles", UNSURE),
        ("both squares", (1, 4)),
        ("all the blue ones", (1, 3)),
        ("the three on the left", (0, 1, 2)),
        ("the two largest shapes", (0, 1)),
        ("the red circle and the triangle", (0, 2)),
        ("everything except the squares", (0, 2, 3)),
        ("the middle one of the three on the right", (3,)),
        ("Find the triangle. Take the square next to it.", (1,)),
        ("There are two squares. Pick up the one on the right", (4,)),
        ("Pick up the triangle and tap the red circle", UNSURE),
        ("move the circle to the right", UNSURE),
        ("Could you polish the triangle?", (2,)),
        ("Sweep up the squares", (1, 4)),
        ("opposite the triangle", UNSURE),
        ("pointy one", UNSURE),
        ("the square pushing the triangle", UNSURE),
        ("the triangle's left", UNSURE),
        ("colour in the triangle", UNSURE),
        ("Ignore the biggest shape. Of the shapes that are left, take the biggest.", (1,)),
    ],
)
def test_a_construction_means_what_a_person_would_take_it_to(phrase, indices):
    assert ROW.resolve(phrase).indices == indices


def test_two_attachments_that_lead_to_different_objects_are_ambiguous():
    found = ROW.resolve("the circle next to the square that isn't blue")
    assert (found.verdict, found.candidates) == ("ambiguous", [0, 3])


def test_a_group_is_told_by_how_it_lies():
    spots = [(60, 60), (90, 70), (70, 100), (250, 330), (380, 330), (510, 330), (520, 80)]
    scene = toy.scene(*(("circle", BLACK, x, y, 10) for x, y in spots))

    def places(phrase):
        return {
            tuple(round(v, -1) for v in scene.objects[i].centroid)
            for i in scene.resolve(phrase).indices
        }

    assert places("a cluster of three") == set(spots[:3])
    assert places("three dots in a horizontal line at the bottom") == set(spots[3:6])
    assert scene.resolve("two dots").verdict == "ambiguous"


def test_a_group_is_false_and_has_no_index():
    found = ROW.resolve("both squares")
    assert (bool(found), found.index, found.object) == (False, None, None)
    assert set(found.ranking[:2]) == {1, 4}
    assert pickle.loads(pickle.dumps(found)).indices == (1, 4)


@pytest.mark.parametrize("group", [[0, 3], [1, 3], [0, 1], [0, 2, 4], [0, 1, 2, 3, 4]])
def test_a_groups_description_resolves_back(group):
    described = ROW.describe(group)
    assert ROW.resolve(described.text).indices == tuple(group)
    assert described.score


def test_a_group_is_scored_and_repaired():
    assert ROW.describe([0, 3]).text == "the two circles"
    score = ROW.score("both squares", [0, 3])
    assert (score.verdict, score.success, score.suggestion) == (
        "wrong_object",
        0,
        "the two circles",
    )
    assert ROW.score("both squares", [4, 1]).probability > 0.75


@pytest.mark.parametrize(
    ("phrase", "moved", "goal"),
    [
        ("put the red circle on the yellow square", 0, 4),
        ("drag the triangle to the blue circle", 2, 3),
        ("Pick up the red circle and place it next to the other circle", 0, 3),
        ("put the triangle on the square", 2, None),
    ],
)
def test_a_command_resolves_the_thing_and_its_destination(phrase, moved, goal):
    found = ROW.resolve(phrase)
    assert (found.index, found.destination.index) == (moved, goal)


def test_a_direction_of_motion_is_no_destination():
    found = ROW.resolve("move the red circle to the right")
    assert (found.index, found.destination) == (0, None)


@pytest.mark.parametrize(
    ("options", "phrase", "index"),
    [
        ({"listener": "across"}, "the circle on your left", 3),
        ({"listener": "across"}, "the circle on my left", 0),
        ({"listener": "across"}, "the circle on the left", None),
        ({"listener": "across"}, "the circle on the left, from your point of view", 3),
        ({"listener": "across", "speaker": "across"}, "the leftmost square", 4),
        ({"listener": "right"}, "the circle closest to you", 3),
    ],
)
def test_left_depends_on_who_stands_where(options, phrase, index):
    assert toy.scene(*THINGS, **options).resolve(phrase).index == index


@pytest.mark.parametrize("listener", ["across", "left"])
def test_a_description_says_whose_left_it_means(listener):
    scene = toy.scene(*(("circle", RED, 80 + 110 * i, 200) for i in range(5)), listener=listener)
    texts = [scene.describe(index).text for index in range(5)]
    assert [scene.resolve(text).index for text in texts] == list(range(5))
    assert "your" in texts[0] or "see" in texts[0]


def test_with_depth_the_speakers_place_must_be_given():
    depth = {"depth": np.full((400, 600), 900, np.uint16), "intrinsics": (500, 500, 300, 200)}
    found = toy.scene(*THINGS, **depth).resolve("the circle on my left")
    assert (found.verdict, found.unknown_words) == ("not_understood", ["my"])
    assert "speaker=" in found.hint
    assert toy.scene(*THINGS, speaker="across", **depth).resolve("the circle on my left").index == 3


def test_groups_and_destinations_reach_the_commands_and_the_assertion(tmp_path):
    picture = tmp_path / "row.png"
    Image.fromarray(toy.picture(*THINGS)).save(picture)
    group = run("find", picture, "both squares", "--json")
    assert (group.exit_code, json.loads(group.stdout)["indices"]) == (0, [1, 4])
    moved = json.loads(run("find", picture, "put the triangle on the red circle", "--json").stdout)
    assert (moved["index"], moved["destination"]["index"]) == (2, 0)
    assert run("find", picture, "put the triangle on the circle").exit_code == 1
    assert "the two circles" in run("describe", picture, "--target", "0", "--target", "3").stdout
    assert "object 3" in run("find", picture, "circle on your left", "--listener", "across").stdout
    cases = tmp_path / "cases.csv"
    cases.write_text("image,phrase,target,expect\nrow.png,both squares,1 + 4,group\n")
    assert run("batch", cases, "-o", tmp_path / "out.csv", "--workers", "1").exit_code == 0
    both = assert_singles_out(picture, "both squares", at=[(180, 200), (540, 200)])
    assert [each.color for each in both] == ["blue", "yellow"]
    with pytest.raises(AssertionError, match="means a group"):
        assert_singles_out(picture, "both squares", at=(180, 200), failures=tmp_path)


def test_a_search_among_many_is_bounded_and_stays_honest():
    scene = singleout.from_boxes(
        [(20 * x, 20 * y, 20 * x + 9, 20 * y + 9) for x in range(30) for y in range(30)],
        size=(600, 600),
    )
    for phrase in "five things in a line", "a cluster of three", "the 400 objects":
        assert scene.resolve(phrase).verdict == "ambiguous"


def test_a_count_is_unsure_if_it_turns_on_a_thing_that_is_hardly_there():
    cups = [(40, 40, 140, 140), (240, 40, 340, 140), (440, 40, 540, 140)]

    def second(boxes):
        scene = singleout.from_boxes(boxes, size=(600, 200), labels=["cup"] * len(boxes))
        return scene.resolve("the second cup from the left").candidates

    assert second(cups) == [1]
    assert second([*cups, (180, 90, 190, 100)]) == [1, 3]


@pytest.mark.parametrize(
    ("phrase", "meant"),
    [
        ("the cup with nothing above it and a bowl below it", 3),
        ("the cup with no book above it and a bowl below it", 3),
        ("the cup with a book above it and a bowl below it", 1),
        ("the cup with a book above it and nothing below it", None),
        ("the first second cup", None),
    ],
)
def test_each_clause_keeps_its_own_denial_and_no_ordinal_is_lost(phrase, meant):
    boxes = [(x, y, x + 20, y + 20) for x, y in [(40, 0), (40, 40), (40, 80), (240, 40), (240, 80)]]
    labels = ["book", "cup", "bowl", "cup", "bowl"]
    assert (
        singleout.from_boxes(boxes, size=(300, 100), labels=labels).resolve(phrase).index == meant
    )


def test_nearness_is_not_understood_where_nothing_has_a_place():
    scene = singleout.from_attributes([{"type": "circle"}, {"type": "square"}])
    assert scene.resolve("the square the circle is closest to").verdict == "not_understood"
