"""The pretrained models, on scikit-image's sample photographs."""

import json
import pickle
from pathlib import Path

import cv2
import numpy as np
import pytest
from commands import run
from skimage import data

import singleout
from singleout.scene.lazy import LazyScene
from singleout.scene.options import Options
from singleout.scene.targets import locate
from singleout.vision.boxes import iou
from singleout.vision.extras import has_extra

pytestmark = pytest.mark.skipif(not has_extra("detect"), reason="needs the detect extra")


@pytest.fixture(scope="module")
def coffee():
    return singleout.analyze(data.coffee(), detect=True)


@pytest.fixture(scope="module")
def pair():
    """A cat and an astronaut side by side, in boxes of the user's that have no labels."""
    image = np.hstack([data.chelsea()[:256, 80:380], data.astronaut()[::2, ::2]])
    return singleout.analyze(image, boxes=[(0, 0, 300, 256), (310, 5, 490, 256)], detect=True)


def test_objects_are_found_without_nouns_and_keep_their_numbers(coffee):
    boxes = [each.xyxy for each in coffee.objects]
    cup, plate = coffee.resolve("the cup"), coffee.resolve("the plate")
    assert iou(cup.object.xyxy, (170, 18, 410, 305)) > 0.7
    assert iou(coffee.objects[plate.ranking[0]].xyxy, (75, 68, 482, 390)) > 0.7
    assert [each.xyxy for each in coffee.objects[: len(boxes)]] == boxes


def test_a_plain_object_is_nearly_certain_and_an_absent_one_nearly_impossible(coffee):
    assert coffee.resolve("the cup").degrees.max() > 0.7
    assert coffee.resolve("the zebra").confidence < 0.2


def test_a_description_names_the_thing_and_resolves_back(coffee):
    cup = coffee.resolve("the cup").index
    described = coffee.describe(cup)
    assert described.score and described.attributes["type"] in ("cup", "mug")


def test_the_mask_is_the_outline_and_not_the_box(coffee):
    cup = coffee.resolve("the cup").object
    assert cup.covers(290, 140) and not cup.covers(cup.xyxy[0] + 3, cup.xyxy[1] + 3)


def test_a_scene_pickles_without_its_models(coffee):
    pickled = pickle.dumps(coffee)
    assert len(pickled) < 20e6
    assert pickle.loads(pickled).resolve("the cup").index == coffee.resolve("the cup").index


def test_the_users_boxes_are_kept_and_only_words_are_added(pair):
    assert [each.label for each in pair.objects] == [None, None]
    assert pair.resolve("the kitten").index == 0
    assert pair.resolve("the astronaut").index == 1


def test_a_look_has_its_own_column(pair):
    found = pair.resolve("the furry one")
    assert found.candidates == [0] and "furry" in found.explain()
    assert pair.resolve("the one in a spacesuit").ranking == [1, 0]


def test_nouns_narrow_the_objects_and_a_cat_is_no_bear():
    scene = singleout.analyze(data.chelsea(), nouns=["cat", "bear"])
    assert {each.label for each in scene.objects} <= {"cat", "bear"}
    assert scene.resolve("the cat").object.label == "cat"
    assert scene.resolve("the bear").verdict == "no_match"


def test_tracked_objects_take_their_looks_with_them():
    frames = [np.roll(data.coffee(), 3 * step, axis=1) for step in range(6)]
    scenes = singleout.track(frames, detect=True)
    spoons = [each.objects[each.resolve("the spoon").ranking[0]] for each in scenes]
    assert len({spoon.track_id for spoon in spoons}) == 1
    assert spoons[-1].centroid[0] - spoons[0].centroid[0] == pytest.approx(15, abs=5)


@pytest.mark.parametrize("nouns", ["cup", [], [" "], [3]])
def test_nouns_must_be_a_list_of_names(nouns):
    with pytest.raises(ValueError, match="list of names"):
        singleout.analyze(data.coffee(), nouns=nouns)


@pytest.mark.parametrize("options", [{"detect": True}, {"nouns": ["cup"]}])
def test_a_blank_picture_has_no_cup(options):
    scene = singleout.analyze(np.full((20, 240, 3), 128, np.uint8), **options)
    assert scene.resolve("the striped cup").verdict == "no_match"


def test_a_ball_among_plain_solids_needs_no_models_but_one_in_a_real_scene_does():
    solids = LazyScene(Path(__file__).parent.parent / "fixtures" / "table.jpg", Options())
    assert not solids.needs_models(["the red ball"])
    assert solids.needs_models(["the striped ball"])
    assert LazyScene(data.astronaut(), Options(text=False)).needs_models(["the ball"])


def test_watch_turns_to_the_models_for_a_noun(tmp_path):
    image = cv2.cvtColor(data.chelsea()[:, :450], cv2.COLOR_RGB2BGR)
    video = cv2.VideoWriter(tmp_path / "cat.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, (450, 300))
    for _ in range(3):
        video.write(image)
    video.release()
    result = run("watch", tmp_path / "cat.avi", "the cat")
    assert [json.loads(line)["verdict"] for line in result.stdout.splitlines()] == ["unique"] * 3


def test_a_point_means_a_sure_object_before_a_doubtful_box():
    scene = singleout.analyze(data.astronaut(), detect=True)
    assert scene.is_doubtful(scene.object_at(40, 20).index)
    assert not scene.is_doubtful(locate(scene, (40, 20)))


def test_each_position_is_on_its_objects_own_mask():
    image = data.coffee()
    depth = np.full(image.shape[:2], 1000, np.uint16)
    scene = singleout.analyze(image, detect=True, depth=depth, intrinsics=(500, 500, 299.5, 199.5))
    points = [(each, 500 * np.array(each.position_m[:2]) + (300, 200)) for each in scene.objects]
    assert [each for each, point in points if not each.covers(*point)] == []


PARTS = ["the cat's nose", "the cat's left eye", "the cat", "the leftmost thing", "the dog"]


def test_a_phrase_adds_objects_and_no_answer_depends_on_what_was_asked_before():
    def answers(phrases):
        scene = singleout.analyze(data.chelsea(), detect=True)
        listed = [each.xyxy for each in scene.objects]
        found = {phrase: scene.resolve(phrase) for phrase in phrases}
        assert [each.xyxy for each in scene.objects[: len(listed)]] == listed
        assert len(scene.objects) > len(listed)
        assert {len(each.degrees) for each in found.values()} == {len(scene.objects)}
        best = {p: (f.verdict, scene.objects[f.ranking[0]].xyxy) for p, f in found.items()}
        return best, [found[phrase].confidence for phrase in PARTS]

    (best, confidences), (again, others) = answers(PARTS), answers(PARTS[::-1])
    assert best == again and confidences == pytest.approx(others, abs=1e-4)
    assert iou(best["the cat's nose"][1], (228, 218, 300, 272)) > 0.4


def test_a_part_is_never_answered_with_its_whole(coffee):
    cup, found = coffee.resolve("the cup").object, coffee.resolve("the cup's wing")
    assert found.degrees[cup.index] == 0


@pytest.mark.parametrize("look", ["xyzzy", "sleeping", "hairless", "black"])
def test_a_look_must_be_true_of_a_lone_thing(look):
    scene = singleout.analyze(data.chelsea(), detect=True)
    assert scene.resolve("the tabby cat") and not scene.resolve(f"the {look} cat")


def test_every_member_of_a_crowd_is_judged():
    cat, cup = data.chelsea()[:, 70:370], data.coffee()[:, 100:500]
    image = np.full((360, 480, 3), 235, np.uint8)
    boxes = [
        (120 * x + 10, 120 * y + 10, 120 * x + 110, 120 * y + 110) for y, x in np.ndindex(3, 4)
    ]
    for (x0, y0, x1, y1), each in zip(boxes, [cup] + [cat] * 11, strict=True):
        image[y0:y1, x0:x1] = cv2.resize(each, (100, 100))
    found = singleout.analyze(image, boxes=boxes, detect=True).resolve("all the cats")
    assert found.candidates == list(range(1, 12))


def test_a_small_thing_in_a_large_picture_is_found_by_a_closer_look():
    image = cv2.resize(data.brick()[..., None].repeat(3, axis=2) // 2 + 60, (3200, 1000))
    image[600:680, 2500:2580] = cv2.resize(data.chelsea()[:, 70:370], (80, 80))
    found = singleout.find(image, "the cat", detect=True)
    assert iou(found.scene.objects[found.ranking[0]].xyxy, (2500, 600, 2580, 680)) > 0.5


@pytest.mark.skipif(not has_extra("ocr"), reason="needs the ocr extra")
def test_printed_words_are_read_when_the_phrase_asks():
    image = np.hstack([data.coffee()[:, 100:500]] * 2)
    for left, word in (0, "KOLA"), (400, "KOLB"):
        cv2.putText(image, word, (left + 110, 220), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (0, 0, 0), 4)
    scene = singleout.analyze(image, boxes=[(0, 0, 400, 400), (400, 0, 800, 400)], detect=True)
    assert [scene.resolve(f"the cup that says {w}").ranking[0] for w in ("KOLA", "KOLB")] == [0, 1]


def test_an_added_object_is_measured_like_the_others_within_a_region_and_with_depth():
    image = np.pad(data.chelsea(), [(100, 0), (200, 0), (0, 0)])
    depth = np.full(image.shape[:2], 1000, np.uint16)
    options = {"roi": (200, 100, 651, 400), "depth": depth, "intrinsics": (500, 500, 325, 200)}
    scene = singleout.analyze(image, detect=True, **options)
    listed, found = len(scene.objects), scene.resolve("the cat's whiskers")
    depth[:] = 0
    added = scene.objects[-1]
    assert added.index >= listed and found.degrees[added.index] > 0
    assert added.xyxy[0] >= 200 and added.xyxy[1] >= 100 and added.position_m[2] == pytest.approx(1)
    assert scene.describe(added.index).text


def test_video_finds_what_is_asked_though_the_first_look_did_not_list_it():
    scenes = singleout.track([data.chelsea()] * 3, detect=True)
    *_, last = (each.resolve("the cat's nose") for each in scenes)
    assert iou(last.scene.objects[last.ranking[0]].xyxy, (228, 218, 300, 272)) > 0.4


def test_a_picture_too_large_to_show_whole_keeps_its_own_coordinates():
    small = data.coffee()
    large = cv2.resize(small, None, fx=7, fy=7)
    found = (singleout.find(each, "the cup", detect=True) for each in (small, large))
    box, larger = (np.array(each.scene.objects[each.ranking[0]].xyxy) for each in found)
    assert larger / 7 == pytest.approx(box, abs=15)


def test_an_empty_box_at_the_edge_is_no_object_to_the_models():
    boxes = [(170, 15, 410, 300), (600, 0, 600, 10)]
    scene = singleout.analyze(data.coffee(), boxes=boxes, labels=["cup"] * 2, detect=True)
    assert scene.resolve("the shiny cup").ranking[0] == 0


@pytest.fixture(scope="module")
def covers():
    """A dialog that offers a cat, a cup and a rocket."""
    pytest.importorskip("rapidocr")
    image = np.full((360, 700, 3), 255, np.uint8)
    for at, photo in enumerate([data.chelsea(), data.coffee(), data.rocket()]):
        small = cv2.resize(photo, (200, 160), interpolation=cv2.INTER_AREA)
        image[90:250, 24 + 216 * at : 224 + 216 * at] = small
    cv2.rectangle(image, (540, 290), (656, 330), (26, 115, 232), -1)
    for words, corner, ink in ("Choose a cover", (24, 45), 0), ("Save", (574, 317), 255):
        cv2.putText(image, words, corner, cv2.FONT_HERSHEY_DUPLEX, 0.65, [ink] * 3, 1, cv2.LINE_AA)
    return singleout.analyze(image, text=True, detect=True)


@pytest.mark.parametrize(
    ("phrase", "x"), [("the picture of a cat", 124), ("Tap the rocket", 556), ("Click Save", 598)]
)
def test_a_screens_pictures_are_told_by_what_they_show_beside_its_controls(covers, phrase, x):
    assert covers.resolve(phrase).object.click_point()[0] == pytest.approx(x, abs=25)


def test_what_no_picture_on_a_screen_shows_is_no_match(covers):
    assert covers.resolve("the picture of a horse").verdict == "no_match"
    assert covers.resolve("the picture").verdict == "ambiguous"
