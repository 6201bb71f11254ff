"""Objects found by depth, on ray-traced tables of their own colour."""

import cv2
import numpy as np
import pytest

from fitting.tabletop import rgbd_scene
from singleout.vision.boxes import iou_table
from singleout.vision.detections import measure_detections
from singleout.vision.photo import segment


def find_objects(image, *depth):
    found = segment.find_objects(image, *depth)
    return measure_detections(image, boxes=found, is_photo=lambda: True)


def lens(points_xy):
    return (points_xy - (160, 120)) / 500


def overhead(*blocks):
    """A grey table 0.8 m below, with grey blocks of (x0, y0, x1, y1, height in metres)."""
    depth = np.full((240, 320), 0.8)
    for x0, y0, x1, y1, height in blocks:
        depth[y0:y1, x0:x1] -= height
    return np.full((240, 320, 3), 150, np.uint8), depth


def test_objects_of_the_tables_colour_are_found():
    hits, count = [], 0
    for seed in range(4):
        image, depth_m, rays, boxes = rgbd_scene(seed, size=(320, 240))
        found = find_objects(image, depth_m, rays)
        hits += list(iou_table(boxes, found.xyxy).max(axis=1) >= 0.5)
        count += np.count_nonzero(found.confidence >= 0.5)
    assert np.mean(hits) >= 0.95
    assert count <= 1.1 * len(hits)


def test_a_step_in_depth_parts_two_objects():
    blocks = np.array([(80, 80, 140, 150), (140, 80, 200, 150)])
    found = find_objects(*overhead((*blocks[0], 0.03), (*blocks[1], 0.07)), lens)
    assert found.xyxy == pytest.approx(blocks, abs=3)


def test_a_sticker_is_still_found_by_its_colour():
    image, depth = overhead((40, 80, 100, 150, 0.05))
    cv2.circle(image, (220, 120), 30, (200, 30, 30), -1)
    found = find_objects(image, depth, lens)
    assert found.centroid_xy == pytest.approx(np.array([(70, 115), (220, 120)]), abs=2)


def test_a_wall_is_no_object_and_a_hole_in_the_depth_parts_nothing():
    image, depth = overhead((0, 0, 320, 40, 0.2), (100, 100, 180, 170, 0.05))
    depth[115:155, 130:150] = np.nan
    found = find_objects(image, depth, lens)
    assert found.xyxy == pytest.approx(np.array([(100, 100, 180, 170)]), abs=3)


@pytest.mark.parametrize("depth", [np.nan, np.random.default_rng(0).uniform(0.5, 3, (240, 320))])
def test_depth_with_no_plane_leaves_what_colour_finds(depth):
    image = cv2.circle(overhead()[0], (220, 120), 30, (200, 30, 30), -1)
    assert len(find_objects(image, np.broadcast_to(depth, (240, 320)), lens)) == 1
