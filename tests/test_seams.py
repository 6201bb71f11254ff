"""The two seams, finders and words, and the one call that chooses finders."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from skimage import data

import singleout
from fitting.tabletop import rgbd_scene
from singleout.testing import assert_singles_out
from singleout.vision.reading import read_image
from singleout.vision.writing import is_screen

FIXTURES = Path(__file__).parent.parent / "fixtures"
SHAPES, FORM = FIXTURES / "flat" / "shapes.png", FIXTURES / "screens" / "form-light.png"
BOXES = [(0, 0, 20, 20), (40, 0, 60, 20), (80, 0, 100, 20)]


def pears():
    ripeness = [0.1, 0.95, 0.6]
    words = {"ripe": lambda thing: ripeness[thing.index]}
    return singleout.from_boxes(BOXES, size=(100, 20), labels=["pear"] * 3, words=words)


def one_button(caption):
    image = Image.new("RGB", (400, 160), "white")
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((130, 60, 270, 104), 6, "#1a63d8")
    pen.text((200, 82), caption, "white", anchor="mm", font_size=18)
    return image


@pytest.mark.parametrize(
    ("phrase", "index"),
    [
        ("the ripest pear", 1),
        ("the least ripe pear", 0),
        ("the pear riper than the rightmost one", 1),
        ("the pear right of the ripest one", 2),
        ("the leftmost ripe pear", 1),
    ],
)
def test_an_own_word_composes_like_any_other(phrase, index):
    assert pears().resolve(phrase).index == index


def test_an_own_word_is_negated_explained_and_used_in_descriptions():
    assert pears().resolve("the pear that is not ripe").degrees == pytest.approx([0.9, 0.05, 0.4])
    assert "ripe" in pears().resolve("the ripe pear").explain().splitlines()[1]
    crisp = singleout.from_boxes(BOXES, size=(100, 20), words={"ripe": lambda o: o.index == 1})
    assert crisp.describe(1).text == "the ripe one"
    assert "ripe" not in crisp.describe(1, avoid=["quality"]).text


def test_an_own_word_must_give_a_degree():
    scene = singleout.from_boxes(BOXES, size=(100, 20), words={"ripe": lambda thing: 7})
    with pytest.raises(ValueError, match="'ripe' needs a degree from 0 to 1, got 7"):
        scene.resolve("the ripe one")


def test_a_finder_adds_a_column_that_a_new_kind_of_term_reads(tmp_path):
    file = tmp_path / "taste.toml"
    file.write_text('[terms]\nsweet = { kind = "taste", when = { sugar = [0, 1] }, cost = 0 }')

    def finder(_):
        return singleout.Detections(BOXES, columns={"sugar": [0, 1, 0]})

    blank = np.zeros((20, 100, 3), np.uint8)
    scene = singleout.analyze(blank, finder=finder, vocabulary=file)
    assert scene.resolve("the sweet one").index == 1
    assert scene.describe(1).attributes["taste"] == "sweet"
    with pytest.raises(ValueError, match="no column 'sugar'"):
        singleout.analyze(blank, vocabulary=file)


def test_boxes_combine_with_text():
    pytest.importorskip("rapidocr")
    boxes = [(0, 0, 100, 100), (120, 50, 280, 114)]
    scene = singleout.analyze(one_button("Cancel"), boxes=boxes, labels=["key"] * 2, text=True)
    assert [each.text for each in scene.objects] == [None, "Cancel"]
    assert scene.resolve("the Cancel key").index == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "nonsense"}, "needs nouns or detect"),
        ({"boxes": BOXES, "nouns": ["cup"]}, "only one of"),
        ({"boxes": BOXES, "roi": (0, 0, 5, 5)}, "roi limits"),
        ({"text": True, "kind": "photo"}, "reads a screen"),
        ({"channels": "bgr"}, "is for arrays"),
        ({"words": {"ripe": 0.5}}, "to a function"),
        ({"finder": BOXES}, "must be a function"),
    ],
)
def test_options_that_clash_or_do_nothing_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        singleout.analyze(SHAPES, **options)


def test_a_screen_is_told_from_its_pixels():
    screens = [*sorted((FIXTURES / "screens").glob("*.png")), one_button("OK")]
    others = [*sorted((FIXTURES / "flat").glob("*.png")), FIXTURES / "table.jpg", data.coffee()]
    others.remove(FIXTURES / "flat" / "layers.png")  # which has a title
    assert all(is_screen(read_image(each).rgb) for each in screens)
    assert not any(is_screen(read_image(each).rgb) for each in others)


def test_find_answers_on_a_render_a_photograph_and_a_screen():
    assert singleout.find(SHAPES, "the small red circle").index == 5
    assert singleout.find(FIXTURES / "table.jpg", "the red ball").object.shape == "sphere"
    pytest.importorskip("rapidocr")
    assert singleout.find(FORM, "tap save as").object.text == "Save as"


def test_an_unknown_word_does_not_turn_a_drawing_without_writing_into_a_screen():
    assert singleout.find(SHAPES, "the zorpy circle").verdict == "not_understood"


def test_find_turns_to_the_models_for_a_noun_in_a_photograph():
    pytest.importorskip("torch")
    assert singleout.find(data.chelsea(), "the cat").verdict == "unique"
    assert singleout.find(data.chelsea(), "the cat", detect=False).verdict == "not_understood"


def test_a_caption_that_looks_like_chat_is_sought_on_the_screen(tmp_path):
    pytest.importorskip("rapidocr")
    with pytest.raises(AssertionError, match="no_match"):
        assert_singles_out(one_button("Cancel"), "Tap OK", failures=tmp_path)
    assert assert_singles_out(one_button("OK"), "Tap OK").text == "OK"


def with_depth():
    image, depth_m, _, _ = rgbd_scene(0, size=(320, 240))
    return singleout.analyze(image, depth=depth_m, intrinsics=(387, 387, 160, 120))


def with_models(**options):
    pytest.importorskip("torch")
    return singleout.analyze(data.coffee(), **options)


@pytest.mark.parametrize(
    ("make", "phrase"),
    [
        (lambda: singleout.analyze(SHAPES), "the small red circle"),
        (lambda: singleout.analyze(FIXTURES / "table.jpg"), "the red ball"),
        (with_depth, "the one nearest the camera"),
        (lambda: with_models(detect=True), "the metal spoon"),
        (lambda: with_models(nouns=["cup", "spoon"]), "the cup"),
    ],
    ids=["flat", "photo", "depth", "models", "nouns"],
)
def test_a_scenes_own_detections_give_its_answers_again(make, phrase):
    scene = make()
    again = singleout.analyze(scene.image, boxes=scene.detections)
    assert not scene.resolve(phrase).unknown_words
    for each in phrase, "the red one", "the largest object", "the cube", "the zebra", "my left one":
        found, refound = scene.resolve(each), again.resolve(each)
        assert (refound.verdict, refound.ranking) == (found.verdict, found.ranking)
        assert refound.degrees == pytest.approx(found.degrees)
        assert refound.confidence == pytest.approx(found.confidence)
    assert again.describe(0).text == scene.describe(0).text
    for name in "xyxy", "label", "shape", "rgb", "confidence", "position_m":
        assert [getattr(o, name) for o in again.objects] == [
            getattr(o, name) for o in scene.objects
        ]
