"""The models' objects in video. A finder of boxes stands in for the models, which take seconds."""

import numpy as np
import pytest
from skimage import data

from singleout.vision.boxes import iou
from singleout.vision.detections import measure_detections
from singleout.vision.video.change import Watcher
from singleout.vision.video.follower import SLOW, Follower
from singleout.vision.video.identities import Tracker

REST = SLOW.rest
THINGS = {"cup": data.coffee()[20:300:3, 170:410:3], "cat": data.chelsea()[40:280:3, 100:380:3]}


def frame(places, gripper=None):
    """A table with things at these corners, and their boxes."""
    image, boxes = np.full((360, 480, 3), (150, 170, 190), np.uint8), {}
    for name, (x, y) in places.items():
        height, width = THINGS[name].shape[:2]
        image[y : y + height, x : x + width] = THINGS[name]
        boxes[name] = x, y, x + width, y + height
    if gripper:
        image[gripper[1] : gripper[3], gripper[0] : gripper[2]] = 25
    return image, boxes


def followed(frames):
    """Each frame's id and box for each label, and the frames at which a look was made."""
    looks, seen = [], []

    def find(image, still):
        looks.append(len(seen))
        boxes = frames[len(seen)][1]
        return measure_detections(image, boxes=list(boxes.values()), labels=list(boxes))

    watcher, follower, tracker = Watcher(), Follower(find, SLOW), Tracker(60)
    for image, _ in frames:
        glance = watcher.glance(image)
        found = tracker.update(follower.see(image, glance), glance, jitter=0.002)
        rows = zip(found.track_ids, found.xyxy, strict=True)
        seen.append(dict(zip(found.labels, rows, strict=True)))
    return seen, looks


def test_a_still_scene_is_looked_at_once():
    _, looks = followed([frame({"cup": (50, 100)})] * (2 * REST))
    assert looks == [0]


@pytest.mark.parametrize("speed_px", [1, 3])
def test_a_moving_object_is_followed_between_looks(speed_px):
    frames = [frame({"cup": (20 + speed_px * n, 40), "cat": (200, 220)}) for n in range(REST + 9)]
    seen, looks = followed(frames)
    assert looks == [0, REST]
    assert len({each["cup"][0] for each in seen}) == 1
    assert min(iou(a["cup"][1], b["cup"]) for a, (_, b) in zip(seen, frames, strict=True)) > 0.8


def test_an_object_keeps_its_id_and_its_box_while_a_gripper_covers_half_of_it():
    places = {"cup": (100, 150), "cat": (300, 150)}
    frames = [frame(places, (80, 0, 200, min(100 + 5 * n, 195))) for n in range(REST + 9)]
    for _, boxes in frames[20:]:
        boxes["cup"] = 100, 195, 180, 244  # all that a detector would see of it
    seen, _ = followed(frames)
    assert {each["cup"][0] for each in seen} == {seen[0]["cup"][0]}
    assert iou(seen[-1]["cup"][1], seen[0]["cup"][1]) > 0.9


def test_an_object_that_is_taken_away_is_not_reported_and_one_that_comes_is_found():
    frames = [frame({"cup": (100, 150)})] * 3 + [frame({"cat": (300, 150)})] * REST
    seen, _ = followed(frames)
    assert [list(seen[n]) for n in (2, 3, REST)] == [["cup"], [], ["cat"]]


def test_an_object_that_is_hidden_for_a_while_comes_back_without_a_look():
    places = {"cup": (100, 150)}
    seen, looks = followed([frame(places), frame(places, (80, 130, 200, 260)), frame(places)])
    assert [list(each) for each in seen] == [["cup"], [], ["cup"]]
    assert looks == [0]


def test_an_object_that_is_put_within_the_box_of_another_is_found():
    frames = [frame({})] + [frame({"cup": (100, 150)}, (0, 0, 480, 100))] * REST
    for _, boxes in frames:
        boxes["table"] = 20, 20, 460, 340
    seen, _ = followed(frames)
    assert sorted(seen[REST]) == ["cup", "table"]
