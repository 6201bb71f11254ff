"""What depth says of how to hold a thing, and a folder of frames with its depth."""

import json

import cv2
import numpy as np
import pytest
from commands import run

import singleout

LENS = 600, 600, 239.5, 179.5
TABLE, TABLE_MM = (170, 140, 105), 600


def bar(angle_deg, center=(240, 180)):
    """A red bar of 200 by 50 pixels whose top is 0.5 m away, with its mask and depth."""
    mask = np.zeros((360, 480), np.uint8)
    cv2.fillConvexPoly(mask, cv2.boxPoints((center, (200, 50), angle_deg)).round().astype(int), 1)
    image = np.where(mask[..., None], (200, 30, 30), TABLE).astype(np.uint8)
    return image, mask > 0, np.where(mask, 500, TABLE_MM).astype(np.uint16)


@pytest.mark.parametrize("angle_deg", [0, 30, 90, 120])
def test_the_axis_lies_along_a_bar_and_the_width_across_it(angle_deg):
    image, mask, depth = bar(angle_deg)
    [thing] = singleout.analyze(image, masks=[mask], depth=depth, intrinsics=LENS).objects
    along = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg)), 0
    assert abs(np.dot(thing.axis, along)) > 0.999
    assert thing.width_m == pytest.approx(50 / 600 * 0.5, abs=0.002)


def test_the_axis_of_a_bar_that_slopes_away_slopes_too():
    image, mask, depth = bar(0)
    # Its depth grows by half as much as it runs sideways.
    depth[:] = np.where(mask, 500 / (1 - 0.5 * (np.arange(480) - 239.5) / 600), 900)
    [thing] = singleout.analyze(image, masks=[mask], depth=depth, intrinsics=LENS).objects
    assert thing.axis[2] / thing.axis[0] == pytest.approx(0.5, abs=0.08)


def test_without_readings_there_is_no_axis_and_no_width():
    image, mask, depth = bar(0)
    for options in {}, {"depth": 0 * depth, "intrinsics": LENS}:
        [thing] = singleout.analyze(image, masks=[mask], **options).objects
        assert (thing.axis, thing.width_m) == (None, None)


@pytest.mark.parametrize(("body", "z_m"), [((185, 165, 140), 0.53), ((250, 250, 250), 0.594)])
def test_a_clear_bottle_is_where_its_label_is_but_a_sheet_is_not_what_stands_on_it(body, z_m):
    image, mask, depth = bar(0)
    image[mask], depth[mask] = body, 594
    image[155:205, 280:320], depth[155:205, 280:320] = (30, 60, 200), 530
    [thing] = singleout.analyze(image, masks=[mask], depth=depth, intrinsics=LENS).objects
    assert thing.position_m[2] == pytest.approx(z_m, abs=0.003)


def recording(folder, names, depth_names):
    for kind in "rgb", "depth":
        (folder / kind).mkdir()
    for at, (name, depth_name) in enumerate(zip(names, depth_names, strict=True)):
        image, _, depth = bar(0, (200 + 10 * at, 180))
        cv2.imwrite(str(folder / "rgb" / f"{name}.png"), image[..., ::-1])
        cv2.imwrite(str(folder / "depth" / f"{depth_name}.png"), depth)
    return "watch", folder / "rgb", "the red one", "--intrinsics", ",".join(map(str, LENS))


@pytest.mark.parametrize(
    ("names", "depth_names", "last_s"),
    [
        (["color_8", "color_9", "color_10"], ["d008", "d009", "d010"], 2 / 30),
        (["17.50", "17.75", "18.00"], ["17.51", "17.74", "18.02"], 18),
    ],
)
def test_watch_takes_a_folder_of_frames_with_depth_beside_it(tmp_path, names, depth_names, last_s):
    done = run(*recording(tmp_path, names, depth_names))
    lines = list(map(json.loads, done.stdout.splitlines()))
    things = [line["object"] for line in lines]
    assert [each["centroid"][0] for each in things] == pytest.approx([200, 210, 220], abs=2)
    assert [each["width_m"] for each in things] == pytest.approx([0.042] * 3, abs=0.003)
    assert lines[-1]["time_s"] == pytest.approx(last_s, abs=1e-4)


def test_a_frame_with_no_depth_of_its_number_is_named_before_any_is_read(tmp_path):
    done = run(*recording(tmp_path, ["1", "2"], ["1", "3"]))
    assert "no depth with the number of 2.png" in done.stderr and not done.stdout
