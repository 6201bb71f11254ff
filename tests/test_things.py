"""Everyday things are described by what a person can see, in the words that people use."""

import numpy as np
import pytest
import toy
from hypothesis import given, settings
from hypothesis import strategies as st

import singleout
from singleout.fuzzy import load_vocabulary
from singleout.vision.extras import has_extra

needs_models = pytest.mark.skipif(not has_extra("detect"), reason="needs the detect extra")


def things(*labelled, size=(600, 400)):
    """Each is (label, x, y, side)."""
    boxes = [(x - s / 2, y - s / 2, x + s / 2, y + s / 2) for _, x, y, s in labelled]
    return singleout.from_boxes(boxes, size=size, labels=[each[0] for each in labelled])


def painted(label, *patches):
    """A row of things, each of horizontal bands of colours."""
    image = np.full((200, 200 * len(patches), 3), (120, 125, 120), np.uint8)
    for at, bands in enumerate(patches):
        image[40:160, 200 * at + 50 : 200 * at + 150] = np.repeat(bands, 120 // len(bands), 0)[
            :, None
        ]
    boxes = [(200 * at + 50, 40, 200 * at + 150, 160) for at in range(len(patches))]
    masks = [np.ones((120, 100), bool)] * len(boxes)
    return singleout.analyze(image, boxes=boxes, masks=masks, labels=[label] * len(boxes))


def test_three_zebras_are_told_by_place_though_their_sizes_differ():
    scene = things(("zebra", 100, 200, 150), ("zebra", 300, 200, 110), ("zebra", 500, 200, 160))
    places = "on the left", "in the middle", "on the right"
    assert [scene.describe(at).text for at in range(3)] == [f"the zebra {p}" for p in places]


def test_the_vocabulary_prices_places_under_sizes():
    costs = load_vocabulary().thing_costs
    assert costs["position"] + costs["middle"] < costs["size"] < costs["superlative"]


@pytest.mark.parametrize(("side", "is_said"), [(120, False), (220, True)])
def test_a_size_is_said_only_if_it_plainly_differs(side, is_said):
    scene = things(("dog", 120, 200, 100), ("dog", 450, 200, side))
    said = scene.describe(1, avoid=["position"])
    assert ("size" in said.attributes and bool(said.score)) == is_said


def test_two_things_in_much_the_same_place_get_no_phrase_that_is_called_unique():
    scene = things(("person", 300, 200, 200), ("person", 318, 200, 200))
    assert not scene.describe(0).score


def test_a_half_hidden_thing_is_not_called_small():
    scene = things(("person", 300, 200, 300), ("person", 300, 200, 150))
    said = scene.describe(1, avoid=["position"])
    assert not said.score and scene.resolve("the small person").index == 1


def test_what_someone_holds_tells_them_apart():
    scene = things(("person", 100, 200, 120), ("person", 500, 200, 120), ("umbrella", 90, 190, 50))
    dear = dict.fromkeys(["position", "extreme"], 0.9)
    assert scene.describe(0, costs=dear).text == "the person with the umbrella"


def test_a_colour_is_said_only_of_a_thing_that_is_mostly_that():
    plain = painted("car", [toy.RED], [toy.BLUE])
    assert plain.describe(0).text == "the red car"
    mottled = painted("car", [toy.RED, toy.YELLOW, toy.BLACK], [toy.BLUE])
    assert mottled.describe(0).text == "the car on the left"


def test_no_shade_tells_two_white_cats_apart():
    scene = painted("cat", [(235, 235, 245)], [(205, 200, 195)])
    assert "color" not in scene.describe(0, avoid=["position"]).attributes


def test_a_dyed_torso_is_someone_in_that_colour():
    assert painted("person", [toy.RED], [toy.BLUE]).describe(0).text == "the person in red"


def test_a_question_puts_no_article_before_a_plural_label():
    labels = "grapes", "bread", "bread"
    scene = things(*((label, 100 + 200 * at, 200, 80) for at, label in enumerate(labels)))
    assert scene.resolve("the object").question == "Is it the grapes?"
    assert scene.resolve("the food").verdict == "ambiguous"


@pytest.mark.parametrize(
    ("phrase", "repair"),
    [
        ("Put the mug in the bowl", "Put the mug on the left in the bowl"),
        ("Please hand me the mug.", "Please hand me the mug on the left."),
        ("Take the mug and put it in the bowl", "Take the mug on the left and put it in the bowl"),
        ("the mug", "the mug on the left"),
    ],
)
def test_a_suggestion_keeps_the_speakers_noun_verb_and_destination(phrase, repair):
    scene = things(("cup", 100, 100, 60), ("cup", 500, 100, 60), ("bowl", 300, 300, 90))
    assert scene.score(phrase, 0).suggestion == repair


def test_a_suggestion_keeps_what_the_thing_is_to_become():
    scene = toy.row(toy.RED, toy.BLUE)
    assert scene.score("paint the circle green", 0).suggestion == "paint the red circle green"


def test_a_shape_may_be_in_a_square():
    scene = toy.scene(
        ("square", toy.BLUE, 150, 200, 120),
        ("circle", toy.RED, 150, 200),
        ("circle", toy.RED, 450, 200),
    )
    assert toy.meant(scene, "the circle in a square") == (150, 200)
    assert toy.meant(scene, "the circle that isn't in a square") == (450, 200)


spots = st.lists(
    st.tuples(st.integers(0, 6), st.integers(0, 4)), min_size=2, max_size=9, unique=True
)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(spots, st.randoms(use_true_random=False))
def test_the_papers_vocabulary_understands_all_that_it_says(cells, random):
    looks = [toy.RED, toy.BLUE], ["circle", "square"], [14, 22, 30]
    drawn = [(*map(random.choice, looks), 60 + 80 * x, 45 + 78 * y) for x, y in cells]
    scene = toy.scene(*((shape, rgb, x, y, r) for rgb, shape, r, x, y in drawn), vocabulary="paper")
    said = [*(scene.describe(each.index) for each in scene.objects), *scene.expressions(0)]
    assert [each.text for each in said if each.score.unknown_words] == []


@needs_models
def test_the_models_propose_a_look_that_pixels_could_not(request):
    photos = request.config.rootpath / "fixtures" / "photos"
    from PIL import Image

    sheet = Image.new("RGB", (900, 450), "white")
    for at, name in enumerate(["astronaut.jpg", "cat.jpg"]):
        sheet.paste(Image.open(photos / name).resize((450, 450)), (450 * at, 0))
    boxes = [(20, 10, 330, 450), (450, 0, 900, 450)]
    scene = singleout.analyze(sheet, boxes=boxes, labels=["person", "cat"], detect=True)
    assert scene.discourse.domain.proposals(0, "clothes") == ["{} in orange"]
    assert scene.resolve("the person in the orange spacesuit").ranking[0] == 0
    assert scene.resolve("the person in the orange spacesuit").degrees[0] > 0.5
