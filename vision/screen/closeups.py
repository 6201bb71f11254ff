"""A close look at each box that may be a control, by a network that tells its kind and state."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from singleout.vision import masks
from singleout.vision.region import Box, Image
from singleout.vision.screen import layers, networks

HEIGHT_PX, WIDTH_PX = 32, 64
# Of a box's height, on each side. A thinner box is given the margin of one this tall.
MARGIN, MIN_HEIGHT_PX = 0.3, 14
# In levels of 255: the faintest border, and the plainest edge that no shadow has.
EDGE_STEPS = 4, 24
# The sides of a control, at the scale that the networks know.
MIN_SIDE_PX, MAX_HEIGHT_PX = 6, 220
KINDS = tuple(face for face in layers.FACES if face not in ("bar", "slice"))
BATCH = 128
# The network is told a box's height beside that of a usual control.
USUAL_HEIGHT_PX = 24


def outlined_boxes(steps: Image, zoom: float) -> list[Box]:
    """The boxes of whatever has an edge around it and the size of a control."""
    boxes: set[Box] = set()
    for step in EDGE_STEPS:
        rects = masks.pieces(steps > step)[1][1:, :4]
        sides = rects[:, 2:] * zoom
        sized = (sides.min(axis=1) > MIN_SIDE_PX) & (sides[:, 1] < MAX_HEIGHT_PX)
        # An edge is marked one pixel past the foot and the right side.
        boxes |= {(x, y, x + w - 1, y + h - 1) for x, y, w, h in rects[sized].tolist()}
    return sorted(boxes)


def closeup(image_rgb: Image, box: Box, zoom: float) -> Image:
    """The box with its surroundings. Of a long one, only the ends and the middle."""
    x0, y0, x1, y1 = box
    core = max(y1 - y0, MIN_HEIGHT_PX / zoom)
    margin, height = round(MARGIN * core), round(core * (1 + 2 * MARGIN))
    width = height * WIDTH_PX // HEIGHT_PX
    rows = np.arange(height) + (y0 + y1 - height) // 2
    columns = np.arange(width) + (x0 + x1 - width) // 2
    if (spare := (x1 - x0 + 2 * margin - width) // 2) > 0:
        end = width * 3 // 8
        columns[:end] -= spare
        columns[-end:] += spare
    band = image_rgb[max(rows[0], 0) : rows[-1] + 1]
    crop = band.take(columns, axis=1, mode="clip").take(rows - max(rows[0], 0), axis=0, mode="clip")
    return np.asarray(cv2.resize(crop, (WIDTH_PX, HEIGHT_PX), interpolation=cv2.INTER_AREA))


def planes(crop: Image, box: Box, zoom: float) -> networks.Singles:
    """The network's input, channels last: the close-up, and the sizes that it does not show."""
    width, height = box[2] - box[0], box[3] - box[1]
    sizes = np.empty((HEIGHT_PX, WIDTH_PX, 2), np.float32)
    sizes[:] = math.log(height * zoom / USUAL_HEIGHT_PX), math.log(width / height) - 0.5
    return np.concatenate([layers.planes(crop), sizes], axis=2)


def judge(image_rgb: Image, boxes: Sequence[Box], zoom: float) -> list[dict[str, float]]:
    """For each box, the degrees of `KINDS`, which sum to 1, and of the states."""
    degrees = []
    for start in range(0, len(boxes), BATCH):
        some = boxes[start : start + BATCH]
        batch = np.stack([planes(closeup(image_rgb, box, zoom), box, zoom) for box in some])
        degrees += networks.run("closeups", batch).tolist()
    return [dict(zip([*KINDS, *layers.STATES], each, strict=True)) for each in degrees]
