import pickle
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st
from toy import BLUE, GREEN, RED

import singleout

THINGS = ("circle", RED, 100, 100, 20), ("square", BLUE, 300, 100), ("circle", RED, 200, 300, 40)
SCENE = toy.scene(*THINGS)


def test_an_object_reports_its_measurements():
    circle = SCENE.objects[2]
    assert (circle.shape, circle.color, circle.rgb) == ("circle", "red", RED)
    assert circle.area == pytest.approx(np.pi * 40**2, rel=0.05)
    assert circle.centroid == pytest.approx((200, 300), abs=1)
    assert circle.hsb == pytest.approx((0, 190 / 220, 220 / 255), abs=0.01)
    x0, y0, x1, y1 = circle.xyxy
    assert circle.mask.shape == SCENE.image[y0:y1, x0:x1].shape[:2]
    assert (circle.label, circle.text, circle.track_id, circle.position_m) == (None,) * 4


def test_only_a_unique_resolution_is_true_and_has_an_object():
    unique, ambiguous = SCENE.resolve("the square"), SCENE.resolve("the circle")
    assert (bool(unique), unique.index, unique.object) == (True, 1, SCENE.objects[1])
    assert (bool(ambiguous), ambiguous.index, ambiguous.object) == (False, None, None)


def test_a_phrase_for_another_object_is_wrong_and_has_no_chance():
    score = SCENE.score("the blue square", 0)
    assert (score.verdict, score.success) == ("wrong_object", 0)
    assert score.specificity["m2"] > 0.95
    assert score.probability < 0.01


def test_a_phrase_that_is_false_of_a_lone_object_has_no_chance():
    lone = toy.scene(("circle", BLUE, 300, 200))
    assert lone.score("the red square", 0).probability < 0.05
    assert lone.score("the blue circle", 0).probability == pytest.approx(1)


def test_an_exact_tie_is_an_even_chance():
    score = toy.row(RED, RED).score("the red circle", 0)
    assert (score.verdict, score.rivals) == ("ambiguous", [1])
    assert score.probability == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("phrase", ["the red circle", "the leftmost dot above a square", "it"])
def test_a_blank_picture_matches_nothing(phrase):
    found = toy.scene().resolve(phrase)
    assert (found.verdict, found.ranking, found.question) == ("no_match", [], None)
    assert len(found.probabilities) == 0
    assert "no_match" in found.explain()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: SCENE.resolve("  "), "must be some words"),
        (lambda: SCENE.describe(3), "from 0 to 2"),
        (lambda: SCENE.score("red", -1), "from 0 to 2"),
        (lambda: SCENE.score("red", 0, measure="m9"), "m1 to m8"),
        (lambda: SCENE.describe(0, avoid=["smell"]), "cannot avoid 'smell'"),
        (lambda: SCENE.describe(0, costs={"colr": 1}), "colr"),
        (lambda: toy.scene(kind="art"), "kind must be"),
        (lambda: toy.scene(roi=(700, 0, 800, 10)), "holds none"),
        (lambda: toy.scene(labels=["dog"]), "labels need boxes"),
        (lambda: singleout.from_attributes([{"red": 1.5}]), "from 0 to 1"),
        (lambda: singleout.from_attributes([{}], relations=[(0, "on", 1)]), "outside 0 to 0"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()


def test_a_region_of_interest_keeps_whole_picture_coordinates():
    scene = toy.scene(*THINGS, roi=(100, 200, 400, 400))
    assert [found.xyxy for found in scene.objects] == [SCENE.objects[2].xyxy]


def test_a_point_finds_the_object_under_it():
    assert SCENE.object_at(200, 300).index == 2
    assert SCENE.object_at(5, 5) is None


def test_scenes_and_their_answers_survive_pickling():
    answered = SCENE.resolve("the circle").answer("the large one")
    scene, again, score = pickle.loads(pickle.dumps((SCENE, answered, SCENE.score("circle", 0))))
    assert scene.describe(0).text == SCENE.describe(0).text
    assert (again.index, score.verdict) == (2, "ambiguous")


def test_threads_sharing_a_scene_get_the_answers_of_one_thread():
    shared, alone = toy.grid(5), toy.grid(5)
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda index: shared.describe(index).text, range(25)))
    assert texts == [alone.describe(index).text for index in range(25)]


cells = st.lists(
    st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=2, max_size=6, unique=True
)
looks = st.tuples(
    st.sampled_from(list(toy.CORNERS)),
    st.sampled_from([RED, GREEN, BLUE]),
    st.sampled_from([20, 45]),
)
layouts = cells.flatmap(
    lambda spots: st.tuples(*[looks] * len(spots)).map(
        lambda each: [
            (shape, rgb, 60 + 120 * x, 70 + 130 * y, radius)
            for (x, y), (shape, rgb, radius) in zip(spots, each, strict=True)
        ]
    )
)
phrases = st.tuples(
    st.sampled_from(["", "small", "largest", "leftmost", "topmost"]),
    st.sampled_from(["", "red", "blue"]),
    st.sampled_from(["one", "circle", "square"]),
    st.sampled_from(["", "on the left", "at the top left", "left of the triangle", "at 9 o'clock"]),
).map(" ".join)


def by_place(scene, phrase, place):
    """Each object's degree, listed in the order of `place(x, y)` to the nearest cell."""
    degrees = scene.resolve(phrase).degrees
    order = sorted(scene.objects, key=lambda o: tuple(v // 120 for v in place(*o.centroid)))
    return np.array([degrees[found.index] for found in order])


@given(layouts, phrases)
def test_mirroring_swaps_left_and_right_and_changes_nothing_else(things, phrase):
    image = toy.picture(*things)
    swapped = phrase.replace("left", "right").replace("9 o", "3 o")
    plain = by_place(singleout.analyze(image), phrase, lambda x, y: (x, y))
    mirrored = by_place(singleout.analyze(image[:, ::-1]), swapped, lambda x, y: (600 - x, y))
    assert mirrored == pytest.approx(plain, abs=0.02)


@given(layouts, phrases, st.booleans())
def test_doubling_or_saving_as_jpeg_changes_no_clear_verdict(things, phrase, as_jpeg):
    image = toy.picture(*things)
    found = singleout.analyze(image).resolve(phrase)
    if as_jpeg:
        changed = cv2.imencode(".jpg", image[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[
            1
        ].tobytes()
    else:
        changed = cv2.resize(image, None, fx=2, fy=2)
    clear = not ((found.degrees > 0.25) & (found.degrees < 0.75)).any()
    assert not clear or singleout.analyze(changed).resolve(phrase).verdict == found.verdict


@given(
    st.permutations(range(5)), st.sampled_from(["left dog", "second dog from top", "dog by a cat"])
)
def test_the_order_of_boxes_does_not_matter(order, phrase):
    boxes = np.array([(90 * i, 37 * i % 100, 90 * i + 40 + 5 * i, 200 + 9 * i) for i in range(5)])
    labels = np.array(["dog", "cat", "dog", "dog", "cat"])
    plain, shuffled = (
        singleout.from_boxes(boxes[o], size=(500, 300), labels=list(labels[o])).resolve(phrase)
        for o in (list(range(5)), list(order))
    )
    assert shuffled.probabilities == pytest.approx(plain.probabilities[list(order)])
    assert shuffled.verdict == plain.verdict


def test_a_false_phrase_has_no_success_and_nor_has_one_that_was_not_understood():
    image = np.full((40, 90, 3), 255, np.uint8)
    image[10:30, 10:30] = (240, 220, 30)
    scene = singleout.analyze(image)
    assert scene.score("the yellow square", 0).success > 0.9
    assert scene.score("the black square", 0).success < 0.01
    assert scene.score("the yellow xyzzy square", 0).success == 0
