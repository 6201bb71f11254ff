"""Floors for each finder and judge, on small seeded sets that nothing was fitted to.

Each floor lies a few misses below what is measured, so that only a broken stage falls through.
"""

from functools import cache

import cv2
import numpy as np
import pytest
import toy
from skimage import data

import singleout
from fitting.tabletop import Thing, build, photograph, random_scene
from singleout.judges.photo import judge_photo
from singleout.vision.boxes import iou_table
from singleout.vision.extras import has_extra

needs_models = pytest.mark.skipif(not has_extra("detect"), reason="needs the detect extra")

COLORS = {"red": toy.RED, "green": toy.GREEN, "blue": toy.BLUE, "yellow": toy.YELLOW}
SOLIDS = ("cube", "cylinder", "sphere")
CELL_PX = 300
# Each sample photograph's noun, a look that only it has, and its box.
SAMPLES = [
    ("cat", "furry", data.chelsea, (0, 0, 400, 300)),
    ("cup", "ceramic", data.coffee, (170, 18, 410, 305)),
    ("woman", "smiling", lambda: data.astronaut()[:, :350], (20, 15, 350, 512)),
    ("rocket", "pointed", data.rocket, (295, 120, 350, 410)),
]


def matched(scene, boxes, overlap):
    """For each box the object on it, or None; and whether each sure object is on a box."""
    hits = iou_table(np.array(boxes, float), scene.measured.xyxy) >= overlap
    found = [scene.objects[row.argmax()] if row.any() else None for row in hits]
    return found, list(hits.any(axis=0)[[each.confidence >= 0.5 for each in scene.objects]])


def drawing(seed):
    """A noisy JPEG, and each (shape, colour, box) in it. Two circles of one colour overlap."""
    rng, truth = np.random.default_rng(seed), []
    things = [("circle", "red", x, 290, 30) for x in (100, rng.uniform(145, 155))]
    for at, cell in enumerate(np.ndindex(3, 4)):
        shape, color = rng.choice(list(toy.CORNERS)), list(COLORS)[(at + 2 * cell[0]) % 4]
        y, x = np.multiply(cell, 70) + 70 + rng.uniform(-10, 10, 2)
        things.append((shape, color, x, y, rng.uniform(18, 40)))
    drawn = [(shape, COLORS[color], *place) for shape, color, *place in things]
    for (shape, color, *_), each in zip(things, drawn, strict=True):
        ink = (toy.picture(each, size=(350, 350)) < 200).any(axis=2)
        left, top, width, height = cv2.boundingRect(ink.view(np.uint8))
        truth.append((shape, color, (left, top, left + width, top + height)))
    image = toy.picture(*drawn, size=(350, 350)) + rng.normal(0, 2, (350, 350, 3))
    return cv2.imencode(".jpg", image.clip(0, 255).astype(np.uint8)[..., ::-1])[1].tobytes(), truth


def test_the_flat_finder_finds_and_names_shapes():
    named, real = [], []
    for image, truth in map(drawing, range(8)):
        found, sure = matched(singleout.analyze(image), [box for *_, box in truth], 0.75)
        real += sure
        for each, (shape, color, _) in zip(found, truth, strict=True):
            named.append(each is not None and (each.shape, each.color) == (shape, color))
    assert np.mean(named) >= 0.95
    assert np.mean(real) >= 0.95


def test_the_photo_finder_finds_and_names_solids():
    seen, named, real = [], [], []
    for seed in range(30_000, 30_006):
        image, truth = random_scene(seed, dict.fromkeys(SOLIDS, 1), (0.5, 1.1))
        found, sure = matched(singleout.analyze(image), [box for _, box, _ in truth], 0.6)
        seen += [each is not None and each.confidence >= 0.5 for each in found]
        named += [o.shape == kind for o, (kind, *_) in zip(found, truth, strict=True) if o]
        real += sure
    assert np.mean(seen) >= 0.8
    assert np.mean(named) >= 0.75
    assert np.mean(real) >= 0.85


@cache
def collage(seed):
    """The samples in a shuffled square, as the models see it, and the box of each."""
    image, boxes = np.full((2 * CELL_PX, 2 * CELL_PX, 3), 235, np.uint8), []
    cells = np.random.default_rng(seed).permutation(list(np.ndindex(2, 2)))
    for (*_, load, box), (x, y) in zip(SAMPLES, cells * CELL_PX + 20, strict=True):
        scale = (CELL_PX - 40) / max(load().shape)
        small = cv2.resize(load(), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        image[y : y + small.shape[0], x : x + small.shape[1]] = small
        boxes.append(np.multiply(box, scale) + np.tile([x, y], 2))
    return singleout.analyze(image, detect=True), np.array(boxes)


def picks(scene, phrase, box):
    best = scene.objects[scene.resolve(phrase).ranking[0]]
    return iou_table(box[None], np.array([best.xyxy], float)).item() >= 0.5


@needs_models
def test_the_models_box_things_and_believe_in_those_boxes():
    boxed, trusted = [], []
    for scene, boxes in map(collage, range(2)):
        on = iou_table(boxes, scene.measured.xyxy) >= 0.5
        boxed += list(on.any(axis=1))
        trusted.append(on.any(axis=0)[scene.measured.confidence.argmax()])
    assert np.mean(boxed) >= 0.8
    assert all(trusted)


@needs_models
def test_the_photo_judge_picks_nouns_and_promises_no_absent_one():
    right, absent = [], []
    for scene, boxes in map(collage, range(2)):
        right += [picks(scene, f"the {s[0]}", box) for s, box in zip(SAMPLES, boxes, strict=True)]
        absent += [scene.resolve(f"the {noun}") for noun in ("zebra", "pizza", "dog")]
    assert np.mean(right) >= 0.8
    assert {each.verdict for each in absent} <= {"no_match", "unsure"}
    assert np.mean([each.degrees.max() for each in absent]) < 0.45


@needs_models
def test_the_photo_judge_picks_looks():
    right = []
    for found, boxes in map(collage, range(2)):
        scene = singleout.analyze(found.image, boxes=boxes, labels=["item"] * 4, detect=True)
        for target, (_, look, *_) in enumerate(SAMPLES):
            right.append(judge_photo(scene, f"{look} item").argmax() == target)
    assert np.mean(right) >= 0.7


@needs_models
def test_the_photo_judge_tells_colours_both_alone_and_with_the_pixels():
    alone, together = [], []
    for seed, kind in enumerate(SOLIDS):
        rng = np.random.default_rng(seed)
        spots = rng.permutation([(-1.5, -1.3), (1.5, -1.3), (-1.5, 1.3), (1.5, 1.3)])
        things = [
            Thing(kind, build(kind, xy, 0.8, rng), (np.array(rgb) / 255) ** 2.2, gloss=0.3)
            for xy, rgb in zip(spots, COLORS.values(), strict=True)
        ]
        image, owner = photograph(things, rng, size=(320, 240))
        masks = [owner == at for at in range(len(things))]
        scene = singleout.analyze(image, masks=masks, labels=["toy"] * 4, detect=True)
        for target, color in enumerate(COLORS):
            chances = judge_photo(scene, f"{color} toy")
            alone.append(chances[target] > 2 * np.delete(chances, target).max())
            together.append(scene.resolve(f"the {color} toy").candidates == [target])
    assert np.mean(alone) >= 0.8
    assert np.mean(together) >= 0.9
