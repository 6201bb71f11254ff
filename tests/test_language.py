import numpy as np
import pytest
import toy
from hypothesis import given, settings
from hypothesis import strategies as st
from toy import BLACK, BLUE, GRAY, GREEN, RED, YELLOW, meant

import singleout

SHAPES = toy.scene(
    ("circle", RED, 80, 80, 20),
    ("square", BLUE, 300, 80, 45),
    ("circle", RED, 520, 80, 45),
    ("triangle", GREEN, 80, 320, 40),
    ("circle", YELLOW, 300, 320, 30),
    ("square", BLACK, 520, 320, 25),
)
SMALL_RED, BLUE_SQUARE, BIG_RED = (80, 80), (300, 80), (520, 80)
TRIANGLE, YELLOW_DOT, BLACK_SQUARE = (80, 320), (300, 320), (520, 320)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("the small red circle", SMALL_RED),
        ("Touch the BIG red circle, please!", BIG_RED),
        ("circle red small", SMALL_RED),
        ("\ufeffsmall\xa0red\u200b circle\x00", SMALL_RED),
        ("the red circle", "ambiguous"),
        ("the purple circle", "no_match"),
        ("the red triangle", "no_match"),
        ("topright circle", BIG_RED),
        ("the last circle on the left", SMALL_RED),
        ("the last circle from the left", BIG_RED),
        ("the last but one circle", YELLOW_DOT),
        ("the square with a circle in it", "no_match"),
        ("the square with a circle in the middle", "no_match"),
        ("the circle directly below the black square", "no_match"),
        ("the red circle directly above the yellow circle", "no_match"),
        ("don't touch the blue square", "not_understood"),
        ("a square, but do not pick the blue one", BLACK_SQUARE),
        ("both squares", "group"),
        ("the blue ok button", "not_understood"),
        ("far bottom right square", BLACK_SQUARE),
        ("the square that is close to black", BLACK_SQUARE),
        ("circle 2 from left", YELLOW_DOT),
        ("the yellow circle on the left", "no_match"),
        ("the red circle on the right", BIG_RED),
        ("top left one", SMALL_RED),
        ("the shape in the bottom right corner", BLACK_SQUARE),
        ("the one in the south-west", TRIANGLE),
        ("the circle at 6 o'clock", YELLOW_DOT),
        ("the leftmost circle", SMALL_RED),
        ("the second circle from the left", YELLOW_DOT),
        ("the fourth circle from the left", "no_match"),
        ("the second largest circle", YELLOW_DOT),
        ("the smaller square", BLACK_SQUARE),
        ("the circle larger than the black square and not yellow", BIG_RED),
        ("the circle that is not red", YELLOW_DOT),
        ("the non-red circle", YELLOW_DOT),
        ("the square, not the black one", BLUE_SQUARE),
        ("the green or purple thing", TRIANGLE),
        ("the green triangle or the blue square", "ambiguous"),
        ("the #1e46dc one", BLUE_SQUARE),
        ("the circle below the blue square", YELLOW_DOT),
        ("the circle directly below the blue square", YELLOW_DOT),
        ("the red circle left of the blue square", SMALL_RED),
        ("the red circle above the triangle", SMALL_RED),
        ("the circle right of the square", BIG_RED),
        ("the circle above or below the triangle", SMALL_RED),
        ("the middle circle", YELLOW_DOT),
        ("the one that is the same colour as the smallest circle", BIG_RED),
        ("the square above the circle right of the green triangle", BLUE_SQUARE),
        ("the circle between the triangle and the black square", YELLOW_DOT),
        ("the circle closest to the blue square", BIG_RED),
        ("the circle farthest from the black square", SMALL_RED),
        ("a red circle with a triangle below it", SMALL_RED),
        ("the circle next to the purple star", "no_match"),
        ("the circle in the bottom row", YELLOW_DOT),
        ("the square in the second column", BLUE_SQUARE),
    ],
)
def test_a_phrase_means_what_a_person_would_take_it_to(phrase, expected):
    assert meant(SHAPES, phrase) == expected


@pytest.mark.parametrize(
    ("phrase", "unknown"),
    [
        ("the striped triangle", ["striped"]),
        ("the green cup", ["cup"]),
        ("the triangle with a stripe", ["with", "stripe"]),
        ("the solid triangle", ["solid"]),
        ("the half triangle", ["half"]),
        ('the "Save" triangle', ['"Save"']),
        ("the triangle bear the square", ["bear", "the square"]),
        ("the triangle \N{THUMBS UP SIGN}", ["\N{THUMBS UP SIGN}"]),
    ],
)
def test_a_word_that_cannot_be_checked_is_named_and_the_rest_still_ranks(phrase, unknown):
    found = SHAPES.resolve(phrase)
    assert (found.verdict, found.unknown_words, found.index) == ("not_understood", unknown, None)
    assert SHAPES.objects[found.ranking[0]].shape == "triangle"


def test_a_typo_with_one_reading_is_corrected_and_reported():
    found = SHAPES.resolve("the yelow cirlce")
    assert found.object.color == "yellow"
    assert found.corrections == {"yelow": "yellow", "cirlce": "circle"}
    assert "read 'yelow' as 'yellow'" in found.explain()


def test_a_real_word_is_never_turned_into_another():
    assert SHAPES.resolve("the mellow circle").unknown_words == ["mellow"]


@pytest.mark.parametrize(
    ("phrase", "index"),
    [
        ("the darker green", 1),
        ("the bluest one", 2),
        ("the blue-green one", 2),
        ("yellowish green", 3),
        ("the brightest green", 0),
        ("the least green", 4),
        ("grey", 4),
    ],
)
def test_shades_are_told_apart(phrase, index):
    scene = toy.row((20, 240, 20), (20, 90, 20), (20, 150, 150), (160, 190, 40), GRAY)
    assert scene.resolve(phrase).ranking[0] == index


def test_between_two_blues_a_listener_takes_the_bluer_but_the_verdict_stays_ambiguous():
    found = toy.row((40, 150, 190), BLUE, RED).resolve("the blue one")
    assert (found.verdict, found.ranking) == ("ambiguous", [1, 0, 2])
    assert found.probabilities.sum() == pytest.approx(1)
    assert found.probabilities[1] > 0.6


def test_small_fits_a_lone_circle_unless_it_fills_the_picture():
    assert toy.scene(("circle", RED, 300, 200)).resolve("the small circle")
    assert (
        toy.scene(("circle", RED, 300, 200, 190)).resolve("the small circle").verdict == "no_match"
    )


def test_size_is_judged_among_what_the_noun_admits():
    things = ("circle", RED, 100, 200, 12), ("circle", RED, 200, 200, 24)
    scene = toy.scene(*things, ("square", RED, 420, 200, 150))
    assert meant(scene, "the large circle") == (200, 200)


def test_touching_goes_by_outlines_and_not_by_boxes():
    near_miss, touching = ("circle", RED, 150, 150), ("circle", RED, 260, 200)
    scene = toy.scene(near_miss, ("circle", BLUE, 200, 200), touching)
    assert meant(scene, "the red circle touching the blue circle") == (260, 200)


def test_inside_finds_the_nested_shape():
    scene = toy.scene(
        ("square", BLUE, 150, 200, 120), ("circle", RED, 150, 200), ("circle", RED, 450, 200)
    )
    assert meant(scene, "the circle inside the square") == meant(scene, "the circle in the square")
    assert meant(scene, "the circle in the square") == (150, 200)


def test_a_lonely_dot_is_the_one_far_from_the_rest():
    scene = toy.scene(*(("circle", BLACK, x, 200, 12) for x in (60, 100, 140, 500)))
    assert meant(scene, "the dot all by itself") == (500, 200)


def test_counting_from_a_landmark_goes_outward():
    row = toy.row(*[RED] * 5)
    assert row.resolve("the second circle left of the rightmost circle").index == 2
    assert row.resolve("the circle directly to the right of the leftmost").index == 1


def test_a_lone_object_in_the_middle_is_on_no_side():
    lone = toy.scene(("circle", RED, 300, 200))
    assert not any(map(lone.resolve, ["top", "bottom", "left", "right"]))


def test_ordinals_count_lines_in_a_grid():
    assert meant(toy.grid(4), "second from the top, third from the left") == (190, 120)
    assert meant(toy.grid(4), "bottom row, second from the right") == (190, 260)
    assert meant(toy.grid(4), "the second dot from the left") == "ambiguous"


STREET = singleout.from_boxes(
    [(20, 50, 120, 380), (400, 50, 500, 380), (130, 280, 230, 380), (250, 200, 390, 380)],
    size=(600, 400),
    labels=["person", "person", "dog", "couch"],
)


@pytest.mark.parametrize(
    ("phrase", "index"),
    [("left human", 0), ("the sofa", 3), ("doggy", 2), ("the animal", 2)],
)
def test_labels_answer_to_everyday_words(phrase, index):
    assert STREET.resolve(phrase).index == index


@pytest.mark.parametrize(("phrase", "index"), [("left guy", 0), ("puppy", 2), ("kid on right", 1)])
def test_a_label_ranks_a_narrower_word_but_does_not_confirm_it(phrase, index):
    found = STREET.resolve(phrase)
    assert (found.verdict, found.ranking[0]) == ("not_understood", index)


def test_a_label_answers_to_its_last_words():
    labels = ["mustard bottle", "bottle opener", "hot dog", "can of soup", "woman"]
    boxes = [(20 * i, 0, 20 * i + 10, 10) for i in range(5)]
    scene = singleout.from_boxes(boxes, size=(100, 10), labels=labels)
    phrases = "the bottle", "the opener", "the dog", "the can", "the person"
    assert [scene.resolve(phrase).index for phrase in phrases] == [0, 1, None, 3, 4]


def test_boxes_alone_know_what_is_absent_but_not_what_is_red():
    assert STREET.resolve("the cat").verdict == "no_match"
    assert STREET.resolve("the red dog").unknown_words == ["red"]


def test_the_colour_of_a_shirt_is_looked_for_on_the_upper_body():
    image = np.full((400, 600, 3), 200, np.uint8)
    for x, shirt, trousers in (100, RED, BLUE), (400, BLUE, RED):
        image[120:220, x : x + 80], image[220:380, x : x + 80] = shirt, trousers
    boxes = [(100, 60, 180, 380), (400, 60, 480, 380)]
    scene = singleout.analyze(image, boxes=boxes, labels=["person"] * 2)
    shirt = scene.resolve("person in the red shirt")
    assert (shirt.verdict, shirt.unknown_words, shirt.ranking) == (
        "not_understood",
        ["shirt"],
        [0, 1],
    )
    assert scene.resolve("red pants").ranking == [1, 0]
    assert scene.resolve("person in a red shirt and red pants").degrees.max() < 0.5
    assert scene.resolve("person in a hat").unknown_words == ["hat"]


WORDS = sorted(SHAPES.discourse.lexicon.entries)
STRUCTURE = [
    w for w in WORDS if SHAPES.discourse.lexicon.entries[w][0].kind not in ("COLOR", "NOUN")
]
COMMON = ["red", "small", "circle", "square", "left", "top", "middle", "darker", "largest"]
COMMON += ["second", "row", "of", "the", "and", "2", "shirt"]
word_salad = st.lists(st.one_of(*map(st.sampled_from, (WORDS, STRUCTURE, COMMON))), max_size=14)


@settings(max_examples=600)
@given(st.one_of(st.text(max_size=60), word_salad.map(" ".join)), st.sampled_from([SHAPES, STREET]))
def test_no_text_crashes_the_parser_or_yields_a_bad_degree(text, scene):
    try:
        found = scene.resolve(text)
    except ValueError as error:
        assert not text.strip() or "nests" in str(error)
        return
    assert ((found.degrees >= 0) & (found.degrees <= 1 + 1e-9)).all()
    assert found.meaning.chances.sum() <= 1 + 1e-9
    assert sorted(found.ranking) == list(range(len(scene.objects)))
    assert found.verdict in found.explain()
    suggestion = scene.score(text, 0).suggestion
    assert suggestion is None or scene.resolve(suggestion).index == 0


def test_an_alternative_lost_to_an_unknown_noun_leaves_the_other_to_rank_by():
    found = SHAPES.resolve("the cup or the green triangle")
    assert (found.verdict, found.ranking[0]) == ("not_understood", 3)
    assert "triangle" in found.explain()


def test_overlong_and_overnested_phrases_are_refused():
    with pytest.raises(ValueError, match="limit is 1000"):
        SHAPES.resolve("red " * 300)
    with pytest.raises(ValueError, match="nests more than"):
        SHAPES.resolve("dot" + " by a dot" * 100)


@pytest.mark.parametrize("noun", ["map", "chart", "node", "sign"])
def test_a_word_known_only_on_screens_or_in_drawings_is_a_noun_for_the_models(noun):
    boxes = [(0, 0, 9, 9), (20, 0, 29, 9)]
    scene = singleout.from_boxes(boxes, size=(30, 9), judge=lambda _, words: [0, words == noun])
    assert scene.resolve(f"the {noun}").index == 1
