"""Our small network's view of a photograph: where objects are, and where each one ends."""

from functools import cache
from importlib.resources import files
from threading import Lock

import cv2
import numpy as np

from singleout.vision.masks import pieces
from singleout.vision.photo.flooding import flooded, traced
from singleout.vision.photo.view import Array

AREA_PX = 288 * 224  # at which a cup on a table is as large as those that it was trained on
STRIDE = 32
LONGEST_PX = 640
SMALLEST_SEED_PX = 3
MOST_SEEDS = 400
# Each way of choosing seeds joins or parts objects a little more: the least core, the most border.
SEEDS = ((0.2, 0.6), (0.3, 0.3), (0.45, 1.0), (0.6, 0.15))
OBJECT = 0.4

_LOCK = Lock()  # a network holds its input, so it serves one thread at a time


def object_maps(rgb: Array) -> Array:
    """H x W x 3, from 0 to 1: object, border, and core, which rises towards each one's middle.

    They are coarser than the picture.
    """
    sides = np.array(rgb.shape[1::-1])
    strides = np.round(sides * (AREA_PX / sides.prod()) ** 0.5 / STRIDE)
    width, height = (STRIDE * strides).clip(STRIDE, LONGEST_PX).astype(int).tolist()
    small = cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA)
    with _LOCK:
        network = _network()
        network.setInput(cv2.dnn.blobFromImage(small, 1 / 255))
        return np.ascontiguousarray(network.forward()[0].transpose(1, 2, 0))


@cache
def _network() -> cv2.dnn.Net:
    weights = files(__package__).joinpath("objects.onnx").read_bytes()
    return cv2.dnn.readNetFromONNX(np.frombuffer(weights, np.uint8))


def partitions(maps: Array, size: tuple[int, int]) -> list[list[Array]]:
    """Several ways to part the maps into objects, each as contours in a picture of `size`."""
    inside, border, core = cv2.split(maps)
    within, heights = inside > OBJECT, core - border
    ways = []
    for least_core, most_border in SEEDS:
        seeds, rects = pieces(within & (core > least_core) & (border < most_border), connectivity=4)
        seeds[(rects[:, cv2.CC_STAT_AREA] < SMALLEST_SEED_PX)[seeds] | (seeds > MOST_SEEDS)] = 0
        labels = flooded(seeds, heights, within)
        ways.append(traced(cv2.resize(labels, size, interpolation=cv2.INTER_NEAREST_EXACT)))
    return ways
