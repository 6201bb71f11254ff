"""No phrase of ours puts a colour or a tone on a person."""

import numpy as np
import pytest

import singleout

TONES = [(232, 196, 160), (90, 56, 32), (232, 196, 160), (232, 196, 160)]
BOXES = [(60 + 140 * n, 80, 140 + 140 * n, 340) for n in range(4)]


def row_of(*labels, tones=TONES):
    image = np.full((400, 640, 3), (176, 196, 216), np.uint8)
    for (x0, y0, x1, y1), tone in zip(BOXES, tones, strict=True):
        image[y0:y1, x0:x1] = tone
    return singleout.analyze(image, boxes=BOXES, labels=labels)


def has_color(scene, text):
    return any("color" in name for name in scene.resolve(text).attributes)


@pytest.mark.parametrize("algorithm", ["search", "greedy", "incremental", "full_brevity"])
@pytest.mark.parametrize("label", ["person", "Pedestrians", "old man", "face", "person_1", "nurse"])
def test_a_description_gives_a_person_no_colour(label, algorithm):
    scene = row_of(*[label] * 4)
    for said in scene.descriptions(1, algorithm=algorithm):
        assert "color" not in said.attributes
    assert "brown" not in repr(scene.objects[1])


def test_other_things_keep_their_colours():
    white = 240, 240, 240
    assert (
        row_of(*["dog"] * 4, tones=[white, TONES[1], white, white]).describe(1).text
        == "the brown dog"
    )


def test_a_group_with_a_person_in_it_has_no_colour():
    scene = row_of("dog", "person", "dog", "person", tones=[TONES[1]] * 2 + [TONES[0]] * 2)
    assert scene.describe([0, 1]).text == "the two objects on the left"


@pytest.mark.parametrize("phrase", ["the small brown person", "the darkest one on the right"])
def test_a_suggestion_does_not_keep_the_users_colour(phrase):
    scene = row_of(*["person"] * 4, tones=[TONES[0], TONES[1], TONES[1], TONES[0]])
    assert not has_color(scene, scene.score(phrase, 1).suggestion)


def test_nor_does_it_keep_one_on_a_landmark():
    scene = row_of("person", "person", "dog", "dog")
    suggestion = scene.score("the dog right of the brown person", 3).suggestion
    assert suggestion is None or not has_color(scene, suggestion)
    assert not has_color(scene, scene.score("the one next to the brown person", 2).suggestion)


def test_clothes_keep_their_colour():
    scene = row_of(*["person"] * 4, tones=[(220, 30, 30)] * 2 + [(30, 60, 220)] * 2)
    assert "in red" in scene.score("the person in red", 0).suggestion


def test_a_question_asks_about_places():
    scene = row_of("person", "person", "dog", "dog")
    assert scene.resolve("the person").question == "The left one or the right one?"


def test_a_stated_colour_is_not_said_of_a_person():
    people = [
        {"type": "man", "colour": c, "hair": h} for c, h in [("brown", "long"), ("white", "")]
    ]
    assert singleout.from_attributes(people).describe(0).attributes.keys() == {"type", "hair"}
