"""Objects on a surface. Scenes are ray-traced with seeds that no scorecard was fitted to."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import data

import singleout
from fitting.tabletop import UP, Part, Thing, build, photograph
from singleout.vision.boxes import iou_table
from singleout.vision.detections import measure_detections
from singleout.vision.photo import segment
from singleout.vision.reading import read_image

TABLE = Path(__file__).parent.parent / "fixtures" / "table.jpg"
RED, YELLOW, BLUE, WHITE = (200, 35, 35), (245, 220, 40), (40, 90, 200), (235, 235, 235)


def find_objects(image, *depth):
    found = segment.find_objects(image, *depth)
    return measure_detections(image, boxes=found, is_photo=lambda: True)


def shoot(*layout, table=(170, 170, 170), plate=False, **camera):
    """A picture of (kind, xy, radius, rgb) things, and their boxes."""
    rng = np.random.default_rng(1000)
    things = [
        Thing(kind, build(kind, xy, radius, rng), (np.array(rgb) / 255) ** 2.2, gloss=0.3)
        for kind, xy, radius, rgb in layout
    ]
    if plate:
        disc = Part(0 * UP, np.diag([2.6, 2.6, 0.001]), "drum")
        things.append(Thing("plate", [disc], np.full(3, 0.85)))

    def surface(_, xy):
        return np.ones((*xy.shape[:2], 3)) * (np.array(table) / 255) ** 2.2, None

    image, owner = photograph(things, rng, surface=surface, **camera)
    rects = np.array([cv2.boundingRect((owner == i).view(np.uint8)) for i in range(len(layout))])
    return image, np.c_[rects[:, :2], rects[:, :2] + rects[:, 2:]]


def assert_finds(image, boxes, overlap=0.75):
    """Exactly these objects are found; gives the measurements and each box's index in them."""
    measured = find_objects(image)
    assert len(measured) == len(boxes)
    overlaps = iou_table(boxes, measured.xyxy)
    assert (overlaps.max(axis=1) > overlap).all()
    assert (measured.confidence >= 0.5).all()
    return measured, overlaps.argmax(axis=1)


def test_a_grey_photograph_of_a_wall_has_no_shape_to_be_sure_of():
    scene = singleout.analyze(data.brick())
    assert scene.resolve("the object").verdict == "unsure"


def test_solids_on_wood_are_named_in_reading_order():
    scene = singleout.analyze(TABLE)
    assert [(o.color, o.shape) for o in scene.objects] == [
        ("red", "cube"),
        ("blue", "cylinder"),
        ("yellow", "sphere"),
        ("red", "sphere"),
        ("green", "cube"),
    ]
    assert scene.resolve("the red ball").index == 3
    assert scene.resolve("the block").verdict == "ambiguous"
    assert scene.resolve("the purple object").verdict == "no_match"


@pytest.mark.parametrize("scale", [0.6, 6])
def test_the_size_of_a_photograph_does_not_change_what_is_found(scale):
    image = read_image(TABLE).rgb
    resized = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    measured, _ = assert_finds(resized, find_objects(image).xyxy * scale, overlap=0.85)
    for (x0, y0, x1, y1), mask in zip(measured.xyxy, measured.masks, strict=True):
        assert mask.shape == (y1 - y0, x1 - x0)


def test_a_white_cube_is_one_object_without_its_shadow():
    assert_finds(*shoot(("cube", (0, 0), 1, WHITE), table=(70, 70, 70), elevation_deg=45))


def test_touching_objects_of_one_color_are_apart():
    assert_finds(*shoot(*[("sphere", (x, 0), 0.8, RED) for x in (-1.52, 0, 1.52)]))


def test_a_plate_does_not_swallow_what_is_on_it():
    sweets = [("egg", (-1, 0.6), 0.4, RED), ("egg", (1, 0), 0.4, BLUE), ("egg", (0, -1), 0.4, RED)]
    assert_finds(*shoot(*sweets, table=(50, 40, 35), plate=True, elevation_deg=85))


def test_tools_and_fruit_are_whole_objects_and_not_solids():
    layout = ("hammer", (-2, 0), 1.2, BLUE), ("banana", (2, 0), 1.2, YELLOW)
    measured, _ = assert_finds(*shoot(*layout, elevation_deg=80))
    assert max(measured.fits[name].max() for name in ("cube", "cylinder", "sphere")) < 0.5


def test_a_flat_disc_is_a_circle_and_a_ball_is_a_sphere():
    image, boxes = shoot(
        ("coin", (-1.5, 0), 1, RED), ("sphere", (1.5, 0), 1, RED), elevation_deg=90
    )
    measured, (disc, ball) = assert_finds(image, boxes)
    assert (measured.shape(disc), measured.shape(ball)) == ("circle", "sphere")
    assert 0.5 < measured.fits["circle"][ball] < measured.fits["sphere"][ball]


@pytest.mark.parametrize("gain", [0.2, np.array([0.9, 0.7, 0.5]), np.array([0.55, 0.65, 0.9])])
def test_dim_or_tinted_light_does_not_change_color_names(gain):
    layout = ("sphere", (-2, 0), 0.9, YELLOW), ("cube", (2, 0), 0.9, RED)
    image, _ = shoot(*layout, gain=gain)
    assert [o.color for o in singleout.analyze(image, kind="photo").objects] == ["yellow", "red"]


def test_a_black_table_is_not_taken_for_dim_light():
    layout = ("egg", (-1, 0), 0.4, YELLOW), ("egg", (1, 0), 0.4, (120, 72, 35))
    image, _ = shoot(*layout, table=(30, 30, 30))
    assert [o.color for o in singleout.analyze(image, kind="photo").objects] == ["yellow", "brown"]


def test_all_24_coins_of_a_real_photograph_are_found():
    measured = find_objects(np.dstack([data.coins()] * 3))
    assert len(measured) == 24
    assert (measured.area_px > 900).all() and (measured.area_px < 3500).all()


@pytest.mark.parametrize("name", ["astronaut", "brick", "chelsea", "grass", "gravel"])
def test_no_patch_of_a_cluttered_photograph_is_vouched_for(name):
    assert (find_objects(read_image(getattr(data, name)()).rgb).confidence < 0.5).all()


@pytest.mark.parametrize("noun", ["semicircle", "circle", "triangle", "cube", "black object"])
def test_nothing_is_unique_on_a_speck_of_an_ordinary_photograph(noun):
    assert not singleout.analyze(data.camera()).resolve(f"the {noun}")


def test_printed_and_touching_household_objects_are_found_whole(monkeypatch):
    monkeypatch.syspath_prepend(TABLE.parent.parent / "fitting")
    from photo_cases import rendered

    found, real = [], []
    for case in map(rendered, range(20_000, 20_008)):
        measured = find_objects(case.image)
        hits = iou_table(measured.xyxy, case.boxes) >= 0.5
        found += list(hits.any(axis=0))
        real += list(hits.any(axis=1)[measured.confidence >= 0.5])
    assert np.mean(found) > 0.6
    assert np.mean(real) > 0.85


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 90), st.integers(1, 90), st.integers(1, 12))
def test_any_picture_gives_finite_measurements_inside_the_frame(height, width, grain):
    blocks = np.random.default_rng(grain).integers(0, 256, (90, 90, 3), np.uint8)
    measured = find_objects(blocks.repeat(grain, 0).repeat(grain, 1)[:height, :width])
    assert (measured.xyxy >= 0).all() and (measured.xyxy <= [width, height] * 2).all()
    assert all(np.isfinite(column).all() for column in (measured.rgb, *measured.fits.values()))


@pytest.mark.parametrize("shape", [(300, 400, 3), (1, 200_000, 3), (40_000, 9, 3)])
def test_a_blank_picture_has_no_objects(shape):
    assert len(find_objects(np.zeros(shape, np.uint8))) == 0


@pytest.mark.parametrize("offset", [(48, 10), (20, -50), (-60, 25)])
def test_two_balls_of_one_colour_that_overlap_are_not_promised_as_one(offset):
    rng = np.random.default_rng(0)
    image = rng.normal((190, 175, 150), 3, (400, 500, 3))
    y, x = np.indices(image.shape[:2])
    for at_x, at_y in (250, 200), (250 + offset[0], 200 + offset[1]):
        shade = 1 - np.hypot(x - at_x + 12, y - at_y + 12)[..., None] / 140
        image = np.where(
            (np.hypot(x - at_x, y - at_y) < 42)[..., None], shade * (215, 35, 35), image
        )
    scene = singleout.analyze(image.clip(0, 255).astype(np.uint8), kind="photo")
    assert len(scene.objects) == 2 and scene.resolve("the red one").verdict != "unique"
