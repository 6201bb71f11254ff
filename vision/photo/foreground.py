"""The object inside a box, told by colour from what lies around the box.

Colours that are commoner in the middle of the box than around it are a first guess. GrabCut (Rother
et al., 2004) rids a thumbnail of that guess of shadows and neighbours, and the colours that it
keeps draw the outline at full size.
"""

import cv2
import numpy as np

from singleout.vision.masks import contours
from singleout.vision.photo.view import Array
from singleout.vision.region import Box, Image, Mask

# Enough pixels across the box for an outline, and few enough for GrabCut to take 2 ms.
WORKING_SIDE_PX, THUMBNAIL_SIDE_PX = 96, 32
# GrabCut's rounds, and the numbers that OpenCV keeps for each of its two colour models.
ROUNDS, MODEL_SIZE = 2, 65
# A cut that keeps less of the box has found a label or a highlight, not the object.
MIN_SHARE_CUT = 0.2
# The surroundings that are sampled, as a share of the box's sides.
MARGIN = 0.15
# Colours are counted in cells of 16 levels a channel.
CELL_BITS = 4
# A smaller foreground is a detail, such as a logo on a shirt that matches the wall.
MIN_SHARE_OF_BOX = 0.12
# A box's corners begin at this squared radius, and count this little beside real surroundings.
CORNER_RADIUS2, CORNER_WEIGHT = 1.5, 0.01
# Wherever in the box it lies, a pixel keeps this much of a chance to be the object's.
LEAST_PRIOR = 0.3
# A piece is dropped if the largest is more than this many times its size.
LARGEST_OVER_PIECE = 5


def foreground(image_rgb: Image, box: Box) -> Mask:
    """A mask cropped to `box`, which is never empty."""
    x0, y0, x1, y1 = box
    height, width = image_rgb.shape[:2]
    dx, dy = 1 + round(MARGIN * (x1 - x0)), 1 + round(MARGIN * (y1 - y0))
    left, top = max(x0 - dx, 0), max(y0 - dy, 0)
    step = max(1, max(x1 - x0, y1 - y0) // WORKING_SIDE_PX)
    step = min(step, x1 - x0, y1 - y0)
    xs, ys = np.arange(left, min(x1 + dx, width), step), np.arange(top, min(y1 + dy, height), step)
    crop = image_rgb[top : y1 + dy : step, left : x1 + dx : step]
    cells = (crop.astype(np.intp) >> CELL_BITS) @ [1 << 2 * CELL_BITS, 1 << CELL_BITS, 1]

    # -1 and 1 at the box's sides.
    u, v = (2 * xs + 1 - x0 - x1) / (x1 - x0), (2 * ys + 1 - y0 - y1) / (y1 - y0)
    across, down = np.abs(u) < 1, np.abs(v) < 1
    inside, radius2 = across & down[:, None], u**2 + v[:, None] ** 2
    # A box that fills the frame has no surroundings, so its corners stand in for them.
    around = np.where(inside, CORNER_WEIGHT * (radius2 > CORNER_RADIUS2), 1.0) + 1e-9

    chances = _chances(cells, inside * np.exp(-radius2), around)
    kept = _grab_cut(crop, inside, cv2.blur(chances, (3, 3)) > 0.5)
    if kept[inside].mean() > MIN_SHARE_CUT:
        chances = _chances(cells, kept, around + 1 - kept)
    chances = cv2.blur(chances[np.ix_(down, across)], (3, 3))
    return _solid(cv2.resize(chances, (x1 - x0, y1 - y0)) > 0.5)


def _chances(cells: Array, own: Array, other: Array) -> Array:
    """Each pixel's chance to be the object's, from how far those of its colour are either."""

    def density(weights: Array) -> Array:
        return np.asarray(np.bincount(cells.ravel(), weights.ravel())[cells] / weights.sum())

    ours = density(own) * (LEAST_PRIOR + own)
    return np.asarray(ours / (ours + density(other)), np.float32)


def _grab_cut(crop: Image, inside: Mask, guess: Mask) -> Array:
    """How much of each pixel GrabCut gives to the object; none if it has nothing to tell apart."""
    marks = np.select([~inside, guess], [cv2.GC_BGD, cv2.GC_PR_FGD], cv2.GC_PR_BGD).astype(np.uint8)
    size = np.minimum(inside.shape[::-1], THUMBNAIL_SIDE_PX).tolist()
    marks = np.asarray(cv2.resize(marks, size, interpolation=cv2.INTER_NEAREST_EXACT), np.uint8)
    if not 0 < np.count_nonzero(marks == cv2.GC_PR_FGD) < marks.size:
        return np.zeros(inside.shape)
    thumbnail = cv2.resize(crop, size, interpolation=cv2.INTER_AREA)
    cv2.setRNGSeed(0)  # it starts from random clusters
    ground, figure = np.zeros((2, 1, MODEL_SIZE))
    cv2.grabCut(thumbnail, marks, (0, 0, 0, 0), ground, figure, ROUNDS, cv2.GC_INIT_WITH_MASK)
    kept = cv2.resize((marks == cv2.GC_PR_FGD).astype(np.float32), inside.shape[::-1])
    return np.asarray(kept * inside)


def _solid(likely: Mask) -> Mask:
    """Its larger pieces without their holes or, if those are few, the ellipse that fills it."""
    mask, outlines = np.zeros(likely.shape, np.uint8), contours(likely)
    least = max(map(cv2.contourArea, outlines), default=0) / LARGEST_OVER_PIECE
    parts = [outline for outline in outlines if cv2.contourArea(outline) >= least]
    cv2.drawContours(mask, parts, -1, 1, cv2.FILLED)
    if mask.mean() < MIN_SHARE_OF_BOX:
        height, width = likely.shape
        cv2.ellipse(mask, (((width - 1) / 2, (height - 1) / 2), (width, height), 0), 1, cv2.FILLED)
    return mask > 0
