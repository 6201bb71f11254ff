"""The parts that the network finds on each training screen, and how they truly belong together."""

import random
from itertools import product

import cv2
import numpy as np
from crops import FEW_PARTS, packed

from singleout.vision.boxes import areas, iou_table, shared_area
from singleout.vision.roles import CONTAINERS
from singleout.vision.screen.graph import graph_of
from singleout.vision.screen.layers import INKS
from singleout.vision.screen.layout import FAMILIES
from singleout.vision.screen.parts import find_parts

IGNORED = -100
# The share of screens that are cut to a random window, as a user may cut them.
CUT_SHARE = 0.12
# A real screen is looked at this many times, at different scales, and a made-up one once.
LOOKS = 2


def read_graphs(examples, build):
    (build / "graphs").mkdir(exist_ok=True)
    real = [each for each in examples if not each.app.startswith("made-")]
    graphs = []
    for example, look in [*product(examples, [0]), *product(real, range(1, LOOKS))]:
        path = build / "graphs" / f"{example.path.stem} {look}.npz"
        if not path.exists():
            partial = path.with_suffix(".partial.npz")
            np.savez(partial, **labelled_graph(example, random.Random(path.stem)))
            partial.replace(path)
        with np.load(path) as arrays:
            graphs.append(dict(arrays))
    return [each for each in graphs if each]


def labelled_graph(example, chance):
    image, corner = example.image, np.zeros(2, int)
    if chance.random() < CUT_SHARE:
        size = (np.multiply(image.shape[1::-1], chance.uniform(0.35, 0.8))).astype(int)
        corner = np.array([chance.randint(0, room) for room in image.shape[1::-1] - size])
        image = image[corner[1] : corner[1] + size[1], corner[0] : corner[0] + size[0]]
    zoom = chance.choice([1, chance.uniform(0.72, 1), chance.uniform(0.8, 1.1)])
    if len(example.boxes) <= FEW_PARTS and image.size < 1e6 and chance.random() < 0.25:
        zoom = chance.uniform(1.1, 2.4)
    image = packed(cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), chance)
    parts = find_parts(image)
    if not len(parts) or not len(example.boxes):
        return {}
    nodes, edges, neighbours = graph_of(image, parts)
    boxes = parts.xyxy / zoom + np.tile(corner, 2)
    truth = _truth(example, boxes, owners_of(example, boxes, parts.kinds.argmax(axis=1)))
    return {"nodes": np.half(nodes), "edges": np.half(edges), "neighbours": neighbours} | truth


def owners_of(example, boxes, kinds):
    """The element that each found part is of, or -1. It may be a piece, or of another kind."""
    true_areas, found_areas = areas(example.boxes), areas(boxes)[:, None]
    inside = shared_area(boxes[:, None], example.boxes) / found_areas
    is_alike = (kinds[:, None] < len(INKS) - 1) == (example.kinds < len(INKS) - 1)
    fits = iou_table(boxes, example.boxes) * np.where(is_alike, 1, 0.6)
    fits = np.maximum(fits, (inside > 0.7) * is_alike * (0.25 + 0.04 * found_areas / true_areas))
    owners = np.where(fits.max(axis=1) >= 0.25, example.owners[fits.argmax(axis=1)], -1)
    wholes = iou_table(boxes, example.extents) * (example.roles >= 0)
    return np.where((owners < 0) & (wholes.max(axis=1) > 0.6), wholes.argmax(axis=1), owners)


def _truth(example, boxes, owners):
    def is_in(others):
        return (shared_area(boxes[:, None], others) > 0.3 * areas(boxes)[:, None]).any(axis=1)

    is_owned, is_unknown = owners >= 0, is_in(example.unknown) & ~is_in(example.idle)
    sizes, groups, kinds = np.append(areas(example.extents), np.inf), [owners], []
    for family in FAMILIES:
        holders = example.holders[owners][:, [CONTAINERS.index(name) for name in family]]
        smallest = sizes[holders].argmin(axis=1)
        groups.append(holders[np.arange(len(holders)), smallest])
        kinds.append(np.where(groups[-1] >= 0, 1 + smallest, 0))
    return {
        "is_real": np.where(~is_owned & is_unknown, IGNORED, is_owned),
        "roles": np.where(is_owned, example.roles[owners], IGNORED),
        "states": example.states[owners],
        "kinds": np.where(is_owned[:, None], np.transpose(kinds), IGNORED),
        "groups": np.transpose(groups),
    }
