"""The object inside a box, told by colour from what lies around the box."""

import cv2
import numpy as np

from singleout.vision.region import Box, Image, Mask

# Enough pixels across the box for an outline, and few enough to take a millisecond.
WORKING_SIDE_PX = 96
# The surroundings that are sampled, as a share of the box's sides.
MARGIN = 0.15
# Colours are counted in cells of 16 levels a channel.
CELL_BITS = 4
# A smaller foreground is a detail, such as a logo on a shirt that matches the wall.
MIN_SHARE_OF_BOX = 0.12
# A box's corners begin at this squared radius, and count this little beside real surroundings.
CORNER_RADIUS2, CORNER_WEIGHT = 1.5, 0.01
# Even at the edge of its box, a pixel keeps this much of a chance to be the object's.
EDGE_PRIOR = 0.3
# A piece is dropped if the largest is more than this many times its size.
LARGEST_OVER_PIECE = 5


def foreground(image_rgb: Image, box: Box) -> Mask:
    """A mask cropped to `box`: the colours commoner in its middle than around it. Never empty."""
    x0, y0, x1, y1 = box
    height, width = image_rgb.shape[:2]
    dx, dy = 1 + round(MARGIN * (x1 - x0)), 1 + round(MARGIN * (y1 - y0))
    left, top = max(x0 - dx, 0), max(y0 - dy, 0)
    step = max(1, max(x1 - x0, y1 - y0) // WORKING_SIDE_PX)
    step = min(step, x1 - x0, y1 - y0)
    xs, ys = np.arange(left, min(x1 + dx, width), step), np.arange(top, min(y1 + dy, height), step)
    cells = image_rgb[top : y1 + dy : step, left : x1 + dx : step].astype(np.intp) >> CELL_BITS
    cell = cells @ [1 << 2 * CELL_BITS, 1 << CELL_BITS, 1]

    # -1 and 1 at the box's sides.
    u, v = (2 * xs + 1 - x0 - x1) / (x1 - x0), (2 * ys + 1 - y0 - y1) / (y1 - y0)
    inside = np.ix_(np.abs(v) < 1, np.abs(u) < 1)
    radius2 = u**2 + v[:, None] ** 2
    central = np.zeros(cell.shape)
    central[inside] = np.exp(-radius2[inside])
    # A box that fills the frame has no surroundings, so its corners stand in for them.
    around = np.where(central == 0, 1.0, CORNER_WEIGHT * (radius2 > CORNER_RADIUS2)) + 1e-9

    def density(weights: np.ndarray) -> np.ndarray:
        counts = np.bincount(cell.ravel(), weights.ravel(), 1 << 3 * CELL_BITS)
        return np.asarray(counts[cell[inside]] / weights.sum())

    ours = density(central) * (EDGE_PRIOR + central[inside])
    likely = (ours / (ours + density(around))).astype(np.float32)
    likely = cv2.resize(cv2.blur(likely, (3, 3)), (x1 - x0, y1 - y0)).astype(np.float32)
    mask = np.zeros(likely.shape, np.uint8)
    outlines, _ = cv2.findContours(
        (likely > 0.5).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    areas = [cv2.contourArea(outline) for outline in outlines]
    largest = max(areas, default=0)
    parts = [
        outline
        for outline, area in zip(outlines, areas, strict=True)
        if area >= largest / LARGEST_OVER_PIECE
    ]
    cv2.drawContours(mask, parts, -1, 1, cv2.FILLED)
    if mask.mean() < MIN_SHARE_OF_BOX:
        size = x1 - x0, y1 - y0
        cv2.ellipse(mask, (((size[0] - 1) / 2, (size[1] - 1) / 2), size, 0), 1, cv2.FILLED)
    return mask > 0
