"""The object inside a box."""

import cv2
import numpy as np
import pytest

import singleout
from singleout.vision.photo.foreground import foreground


def grainy(image):
    return (image + np.random.default_rng(0).integers(0, 30, image.shape)).astype(np.uint8)


def test_a_disc_is_cut_from_its_box():
    disc = cv2.circle(np.zeros((120, 120), np.uint8), (60, 60), 40, 1, cv2.FILLED) > 0
    image = grainy(np.where(disc[..., None], (200, 40, 40), (90, 120, 90)))
    assert np.mean(foreground(image, (20, 20, 101, 101)) == disc[20:101, 20:101]) > 0.98


def test_the_points_of_a_curved_thing_are_on_it_and_not_on_the_shadow_in_its_bend():
    def arc(x, width):
        blank = np.zeros((300, 300), np.uint8)
        return cv2.ellipse(blank, (x, 150), (110, 100), 0, 100, 260, 1, width) > 0

    banana, image = arc(200, 36), np.full((300, 300, 3), (10, 100, 90))
    image[arc(222, 44)] = 5, 40, 36
    image[banana] = 220, 190, 60
    x, y, width, height = cv2.boundingRect(banana.astype(np.uint8))
    camera = {"depth": np.ones((300, 300)), "intrinsics": (100, 100, 0, 0)}
    boxes = [(x, y, x + width, y + height)]
    (thing,) = singleout.analyze(grainy(image), boxes=boxes, **camera).objects
    for x, y in (thing.click_point(), 100 * np.array(thing.position_m[:2])):
        assert banana[int(y), int(x)]


@pytest.mark.parametrize("box", [(0, 0, 1, 1), (0, 0, 400, 1), (3, 0, 5, 60), (0, 0, 400, 60)])
@pytest.mark.parametrize("levels", [1, 256])
def test_any_box_has_a_foreground(box, levels):
    image = np.random.default_rng(0).integers(0, levels, (60, 400, 3), np.uint8)
    mask = foreground(image, box)
    assert mask.shape == (box[3] - box[1], box[2] - box[0])
    assert mask.any()
