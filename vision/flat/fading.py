"""Shapes that fade into the page, and so have no edge on one side."""

from dataclasses import replace

import cv2
import numpy as np

from singleout.vision.color import distance, typical
from singleout.vision.flat.edges import EdgeMap
from singleout.vision.masks import around, grow, pieces, solid
from singleout.vision.region import Image, Mask

EVEN = 0.7  # the share of the ground that has one colour, if it is a page and not a gradient
EDGED = 0.45  # of a shape's outline is an edge against the page; of a shadow's, none
SMALLEST_PX = 100
MOST = 200
FADED = 0.5  # a fill that is this much nearer the ground at one end than at the other
BOLDEST = 0.75  # of its greatest contrast: where a fading fill shows its own colour


def with_fading_shapes(edge_map: EdgeMap) -> EdgeMap:
    """The map, with an edge drawn wherever the ground has leaked into a shape."""
    image, ground = edge_map.image, edge_map.ground
    sample = image[::8, ::8], ground[::8, ::8]
    if not sample[1].any():
        return edge_map
    page = typical(*sample)
    off = distance(sample[0], page)[sample[1]] > edge_map.tolerance
    if not 0 < off.mean() < 1 - EVEN:
        return edge_map
    tinted = distance(image, page) > edge_map.tolerance
    labels, rects = pieces(tinted & ground, connectivity=4)
    calm, ground = edge_map.calm.copy(), ground.copy()
    for label in (np.flatnonzero(rects[1:, cv2.CC_STAT_AREA] >= SMALLEST_PX) + 1)[:MOST]:
        crop = around(rects[label], 4, labels.shape)
        leak = labels[crop] == label
        if leak[[0, -1]].any() or leak[:, [0, -1]].any():  # a panel or a bar along the frame
            continue
        beyond = grow(solid(leak), 3) & ~grow(solid(leak), 2)
        edged = grow(~edge_map.calm[crop], 2) & ~tinted[crop]
        if beyond.any() and edged[beyond].mean() > EDGED:
            calm[crop] &= leak | ~grow(leak)
            ground[crop] &= ~grow(leak)
    return replace(edge_map, calm=calm, ground=ground)


def boldest(crop: Image, paint: Mask, ground: np.ndarray) -> Mask:
    """Where a fill shows its colour: everywhere, unless it fades towards the ground."""
    contrast = distance(crop, ground)
    least, most, _, _ = cv2.minMaxLoc(contrast, paint.view(np.uint8))
    if least >= FADED * most:
        return paint
    return np.asarray(paint & (contrast >= BOLDEST * most))
