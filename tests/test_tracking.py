import gc
import math
import weakref
from itertools import count, islice

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import singleout

RED, GREEN, BLUE = (215, 35, 35), (40, 150, 60), (35, 70, 200)
SIZE = (400, 240)
NOISE = np.random.default_rng(0).normal(0, 3, (7, 240, 400, 3)).astype(np.float32)


def frame(number, *discs, light=1.0, pillar=None):
    """A noisy picture of discs (x, y, colour[, radius]), from back to front."""
    image = np.full((240, 400, 3), 190, np.uint8)
    for x, y, color, *radius in discs:
        cv2.circle(image, (round(x), round(y)), *(radius or [20]), color, -1, cv2.LINE_AA)
    if pillar:
        image[:, slice(*pillar)] = 90
    return (image * np.float32(light) + NOISE[number % 7]).clip(0, 255).astype(np.uint8)


def id_at(scene, x, y):
    (found,) = (each for each in scene.objects if math.dist(each.centroid, (x, y)) < 4)
    return found.track_id


def boxes(*centers, labels=None, half=20):
    xyxy = [(x - half, y - half, x + half, y + half) for x, y in centers]
    return singleout.from_boxes(xyxy, size=SIZE, labels=labels)


@pytest.mark.parametrize("other", [BLUE, RED])
@pytest.mark.parametrize("searched", [False, True])
def test_identities_survive_a_crossing(other, searched):
    frames = (frame(n, (80 + 6 * n, 120, RED), (320 - 6 * n, 122, other)) for n in range(41))
    first, *_, last = singleout.track(map(singleout.analyze, frames) if searched else frames)
    assert id_at(first, 80, 120) == id_at(last, 320, 120)
    assert id_at(first, 320, 122) == id_at(last, 80, 122)


def test_objects_that_bounce_off_each_other_are_told_apart_by_colour():
    gaps = [20 + 6 * abs(n) for n in range(-12, 13)]
    frames = (frame(n, (200 - g, 120, RED), (200 + g, 120, BLUE)) for n, g in enumerate(gaps))
    assert len({s.resolve("the red one").object.track_id for s in singleout.track(frames)}) == 1


def test_an_object_behind_a_pillar_is_absent_and_then_has_its_old_id():
    frames = (frame(n, (60 + 4 * n, 120, RED), pillar=(145, 255)) for n in range(70))
    found = [scene.resolve("the red one") for scene in singleout.track(frames)]
    assert {each.verdict for each in found[27:44]} == {"no_match"}
    assert found[0].object.track_id == found[-1].object.track_id


@pytest.mark.parametrize("speed", [0, 3])
def test_an_object_is_reported_in_just_the_frames_that_show_it(speed):
    shown = [not 7 <= n < 23 for n in range(30)]
    frames = (
        frame(n, (60 + 2 * n, 50, BLUE), *[(100 + speed * n, 170, RED)] * visible)
        for n, visible in enumerate(shown)
    )
    found = [scene.resolve("the red circle") for scene in singleout.track(frames)]
    assert list(map(bool, found)) == shown
    assert len({each.object.track_id for each in found if each}) == 1


def test_a_faint_object_is_seen_to_go():
    shown = [True, True, False, False]
    frames = (frame(n, *[(99, 99, (168, 168, 168))] * visible) for n, visible in enumerate(shown))
    assert [bool(scene.objects) for scene in singleout.track(frames)] == shown


def test_an_object_put_on_a_still_tray_is_seen():
    tray = 200, 120, GREEN, 90
    frames = (frame(n, tray, *[(170 + n, 120, RED, 10)] * (n > 1)) for n in range(30))
    assert [len(scene.objects) for scene in singleout.track(frames)][6:] == [2] * 24


def test_a_shadow_that_crosses_a_still_object_does_not_change_its_colour():
    lights = (np.interp(np.arange(400), [5 * n, 5 * n + 25], [0.65, 1]) for n in range(30))
    frames = (frame(n, (99, 99, RED), light=light[:, None]) for n, light in enumerate(lights))
    assert len({scene.object_at(99, 99).rgb for scene in singleout.track(frames)}) == 1


def test_another_object_in_the_same_place_gets_another_id():
    before, after = singleout.track([frame(0, (99, 99, RED)), frame(1, (99, 99, GREEN))])
    assert after.objects[0].color == "green"
    assert before.objects[0].track_id != after.objects[0].track_id


def test_a_slow_change_of_colour_or_place_gets_through():
    colors = np.linspace(RED, BLUE, 100).tolist()
    *_, last = singleout.track(frame(n, (99 + n / 5, 99, c)) for n, c in enumerate(colors))
    assert (last.objects[0].color, last.objects[0].track_id) == ("blue", 0)
    assert id_at(last, 119, 99) == 0


def test_the_dark_first_frames_of_a_camera_are_not_held_on_to():
    lights = [*np.linspace(0.2, 1, 20), *[1] * 20]
    frames = (frame(n, (99, 99, (235, 205, 30)), light=light) for n, light in enumerate(lights))
    *_, last = singleout.track(frames)
    assert last.objects[0].rgb == pytest.approx((235, 205, 30), abs=20)


@pytest.mark.parametrize("searched", [False, True])
def test_a_colour_on_the_threshold_does_not_flicker(searched):
    def shot(number, color):
        return frame(number, (99, 99, color), light=1 + 0.15 * math.sin(number / 6))

    ladder = np.linspace(RED, (20, 5, 5), 40).tolist()
    edge = next(c for c in ladder if not singleout.analyze(shot(0, c)).resolve("the red one"))
    frames = [shot(n, edge) for n in range(40)]
    scenes = list(map(singleout.analyze, frames))
    assert len({scene.resolve("the red one").verdict for scene in scenes}) > 1
    tracked = singleout.track(scenes if searched else frames)
    assert len({scene.resolve("the red one").verdict for scene in tracked}) == 1


def test_jittering_boxes_on_a_threshold_do_not_flicker():
    rng = np.random.default_rng(0)
    gap = next(g for g in range(99) if boxes((99, 60), (99 + g, 180)).resolve("the leftmost one"))
    scenes = [boxes(*rng.normal([(99, 60), (99 + gap, 180)], 1.5)) for _ in range(300)]
    assert len({scene.resolve("the leftmost one").verdict for scene in scenes}) == 2
    assert len({s.resolve("the leftmost one").verdict for s in singleout.track(scenes)}) == 1


def test_a_moving_box_is_reported_without_lag():
    *_, last = singleout.track(boxes((50 + 5 * n, 99)) for n in range(20))
    assert last.objects[0].xyxy == (125, 79, 165, 119)


def test_labels_keep_identities_apart_and_the_users_order_is_kept():
    scenes = [boxes((99, 99), (120, 99), labels=each) for each in (["cup", "pen"], ["pen", "cup"])]
    _, last = singleout.track(scenes)
    assert [(each.label, each.track_id) for each in last.objects] == [("pen", 1), ("cup", 0)]


def test_the_ids_of_the_users_own_tracker_are_kept():
    found = pytest.importorskip("supervision").Detections(
        np.array([(79.0, 79, 120, 120)]), tracker_id=np.array([42])
    )
    scenes = (singleout.analyze(frame(n, (99, 99, RED)), boxes=found) for n in range(2))
    assert [scene.objects[0].track_id for scene in singleout.track(scenes)] == [42, 42]


@pytest.mark.parametrize(("memory", "track_id"), [(5, 0), (4, 1)])
def test_an_object_is_forgotten_after_memory_frames(memory, track_id):
    *_, last = singleout.track([boxes((99, 99)), *[boxes()] * 5, boxes((99, 99))], memory=memory)
    assert last.objects[0].track_id == track_id


def test_frames_may_be_bgr_and_share_one_buffer():
    buffer = np.empty((240, 400, 3), np.uint8)

    def camera():
        for n in range(8):
            buffer[:] = frame(n, (60 + 9 * n, 99, RED))[..., ::-1]
            yield buffer

    *_, last = singleout.track(camera(), channels="bgr")
    assert (last.objects[0].color, id_at(last, 123, 99)) == ("red", 0)


def test_depth_frames_give_a_position_that_outlasts_a_hole():
    depths = [np.full((240, 400), mm, np.uint16) for mm in (1000, 1001, 0, 999)]
    frames = ((frame(n, (299, 119, RED)), depth) for n, depth in enumerate(depths))
    scenes = singleout.track(frames, intrinsics=(500, 500, 199, 119))
    (position,) = {scene.objects[0].position_m for scene in scenes}
    assert position == pytest.approx((0.2, 0, 1), abs=0.001)


def test_the_position_of_a_creeping_object_keeps_up_with_it():
    spots = [(round(150 + 0.6 * n), round(119 - 0.5 * n)) for n in range(30)]
    depth = np.full((240, 400), 1000, np.uint16)
    frames = ((frame(n, (*spot, RED)), depth) for n, spot in enumerate(spots))
    scenes = singleout.track(frames, intrinsics=(600, 600, 199, 119))
    for scene, (x, y) in zip(scenes, spots, strict=True):
        assert math.dist(scene.objects[0].position_m, ((x - 199) / 600, (y - 119) / 600, 1)) < 0.005


def test_frames_may_be_empty_tiny_or_of_changing_size():
    disc = frame(0, (99, 99, RED))
    frames = [frame(0), frame(1), disc[:1, :1], disc[:1, :1], disc, disc[:151, :201], 0 * disc]
    assert [len(scene.objects) for scene in singleout.track(frames)] == [0, 0, 0, 0, 1, 1, 0]


def test_an_endless_source_is_read_lazily_and_old_frames_are_let_go():
    scenes = singleout.track(frame(n, (60 + 3 * n, 99, RED)) for n in count())
    images = [weakref.ref(scene.image) for scene in islice(scenes, 30)]
    gc.collect()
    assert sum(image() is not None for image in images) <= 2


@pytest.mark.parametrize(
    ("frames", "options", "cause"),
    [
        ("video.mp4", {}, "read_frames"),
        (frame(0), {}, "iterable of images"),
        ([None], {}, "read fails"),
        ([(True, frame(0))], {}, r"\(ok, image\)"),
        ([(frame(0), np.ones((240, 400)))], {}, "go together"),
        ([frame(0)], {"intrinsics": (500, 500, 200, 120)}, "go together"),
        ([singleout.from_attributes([{"type": "cube"}])], {}, "no places"),
        ([frame(0)], {"memory": -1}, "memory"),
        ([frame(0)], {"kind": "video"}, "kind"),
    ],
)
def test_bad_frames_are_refused_with_the_cause(frames, options, cause):
    with pytest.raises(ValueError, match=cause):
        list(singleout.track(frames, **options))


THINGS = st.tuples(
    st.sampled_from([3, 4, 24]),
    st.sampled_from([RED, BLUE]),
    st.integers(14, 40),
    st.integers(170, 230),
)


def with_polygon(number, thing):
    image = frame(number, (50, 50, GREEN))
    if thing:
        corners, color, radius, x = thing
        turns = (np.arange(corners) + 0.5) * 2 * np.pi / corners
        points = np.column_stack([x + radius * np.sin(turns), 140 + radius * np.cos(turns)])
        cv2.fillPoly(image, [points.round().astype(int)], color, cv2.LINE_AA)
    return image


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.none() | THINGS, st.integers(1, 20)), min_size=1, max_size=3), THINGS)
def test_track_agrees_with_analyze_once_a_scene_has_been_still_for_half_a_second(before, last):
    things = [thing for thing, frames in [*before, (last, 15)] for _ in range(frames)]
    *_, tracked = singleout.track(with_polygon(*each) for each in enumerate(things))
    alone = singleout.analyze(tracked.image)
    assert [(o.color, o.shape) for o in tracked.objects] == [
        (o.color, o.shape) for o in alone.objects
    ]
    assert np.allclose([o.xyxy for o in tracked.objects], [o.xyxy for o in alone.objects], atol=3)
