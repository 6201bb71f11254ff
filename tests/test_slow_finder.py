"""The models' objects in video. A finder of boxes stands in for the models, which take seconds."""

import threading

import cv2
import numpy as np
import pytest
from skimage import data

from singleout.vision.boxes import iou
from singleout.vision.detections import measure_detections
from singleout.vision.video.background import BackgroundFollower
from singleout.vision.video.change import Reducer
from singleout.vision.video.follower import Follower
from singleout.vision.video.identities import Tracker
from singleout.vision.video.pace import SLOW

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

    reducer, tracker = Reducer(), Tracker(60)
    follower = BackgroundFollower(Follower(find, SLOW), lambda: False)
    for image, _ in frames:
        thumb = reducer.reduce(image)
        found = tracker.update(follower.see(image, thumb), thumb, jitter=0.002)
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
    assert looks == [0]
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
    frames = [frame({})] + [frame({"cup": (100, 150)}, (0, 0, 480, 100))] * SLOW.look_every
    for _, boxes in frames:
        boxes["table"] = 20, 20, 460, 340
    seen, _ = followed(frames)
    assert sorted(seen[-1]) == ["cup", "table"]


def panned(count, step_px):
    """A camera that swings across a cluttered room, with the boxes wholly in each frame."""
    room = cv2.resize(data.astronaut(), (1400, 400))
    room[150:244, 200:280], room[150:230, 800:894] = THINGS["cup"], THINGS["cat"]
    boxes = {"cup": (200, 150, 280, 244), "cat": (800, 150, 894, 230)}
    for left in range(0, count * step_px, step_px):
        moved = {name: np.subtract(box, [left, 0] * 2) for name, box in boxes.items()}
        shown = {name: box for name, box in moved.items() if box[0] >= 0 and box[2] <= 480}
        yield room[:360, left : left + 480].copy(), shown


def test_a_moving_camera_keeps_its_objects_drops_those_that_leave_and_finds_those_that_come():
    frames = list(panned(100, 7))
    seen, looks = followed(frames)
    assert looks == [0, REST, 2 * REST, 3 * REST]
    assert min(iou(seen[n]["cup"][1], frames[n][1]["cup"]) for n in range(28)) > 0.85
    assert len({each["cup"][0] for each in seen[:28]}) == 1
    assert not any("cup" in each for each in seen[42:])
    assert min(iou(seen[n]["cat"][1], frames[n][1]["cat"]) for n in range(2 * REST, 100)) > 0.85


def test_what_came_into_view_since_the_last_look_is_not_claimed_to_be_seen():
    def find(image, still):
        return measure_detections(image, boxes=[(200, 150, 280, 244)])

    reducer, follower = Reducer(), BackgroundFollower(Follower(find, SLOW), lambda: False)
    shares = [follower.see(f, reducer.reduce(f)).completeness for f, _ in panned(21, 6)]
    assert (shares[0], shares[-1]) == pytest.approx((1, 0.75), abs=0.03)


def test_live_frames_go_on_while_the_finder_looks_and_its_finds_catch_up():
    frames, may_finish, threads = list(panned(90, 8)), threading.Event(), []

    def find(image, still):
        threads.append(threading.current_thread())
        boxes = next(boxes for each, boxes in frames if np.array_equal(each, image))
        assert len(threads) != 2 or may_finish.wait(60)
        return measure_detections(image, boxes=list(boxes.values()), labels=list(boxes))

    reducer, live = Reducer(), BackgroundFollower(Follower(find, SLOW), lambda: True)
    live.see(frames[29][0], reducer.reduce(frames[29][0]))
    during = [live.see(image, reducer.reduce(image)) for image, _ in frames[30:80]]
    assert len(threads) == 2 and not any("cat" in each.labels for each in during)
    may_finish.set()
    threads[1].join()
    after = live.see(frames[80][0], reducer.reduce(frames[80][0]))
    assert iou(after.xyxy[after.labels.index("cat")], frames[80][1]["cat"]) > 0.85
