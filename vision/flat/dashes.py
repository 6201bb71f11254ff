"""Convex shapes whose outline is dashed or dotted."""

import cv2
import numpy as np

from singleout.vision.color import distance
from singleout.vision.flat.edges import EdgeMap
from singleout.vision.masks import around, contours, fill, grow, insets, pieces, trimmed
from singleout.vision.region import Image, Ints, Mask, Region

FEWEST = 8
THICKEST_PX = 5  # thicker dots in a ring are objects themselves
LONGEST_PX = 60
REACHES_PX = (3, 6, 11)  # half the gaps that are bridged, tried in turn
INKED = 0.3  # the least share of an outline that its dashes cover
# Only ink this near the boldest shows a dash's own colour.
BOLD_SHARE = 0.8


def dashed_shapes(edge_map: EdgeMap) -> tuple[list[Region], Mask]:
    """The shapes, and the ground with their dashes added to it."""
    marks = [edge for edge in contours(~edge_map.ground) if _is_dash(edge)]
    if len(marks) < FEWEST:
        return [], edge_map.ground
    canvas = np.zeros(edge_map.ground.shape, np.uint8)
    dashes = np.asarray(cv2.drawContours(canvas, marks, -1, (1,), cv2.FILLED)).view(bool)
    shapes, ground = [], edge_map.ground.copy()
    for reach in REACHES_PX:
        labels, rects = pieces(grow(dashes, reach))
        for label in np.flatnonzero(rects[1:, 2:4].min(axis=1) > 2 * reach + 4 * THICKEST_PX) + 1:
            crop = around(rects[label], 0, labels.shape)
            own = dashes[crop] & (labels[crop] == label)
            if shape := _outlined(edge_map.image[crop], own, (crop[1].start, crop[0].start)):
                shapes.append(shape)
                dashes[crop] &= ~own
                ground[crop] |= own
    return shapes, ground


def _is_dash(edge: Ints) -> bool:
    if len(edge) > 3 * LONGEST_PX:
        return False
    # The edge map's rim adds a pixel on each side.
    return bool(2 * cv2.contourArea(edge) / len(edge) < THICKEST_PX + 2)


def _outlined(crop: Image, dashes: Mask, corner: tuple[int, int]) -> Region | None:
    """The shape whose edge all the dashes lie along, if there is one."""
    if len(contours(dashes)) < FEWEST:
        return None
    contrast = distance(crop, np.median(crop[grow(dashes) & ~dashes], axis=0))
    boldest = int(contrast[dashes].max())
    ink = dashes & (contrast > boldest // 2)
    if not ink.any():
        return None
    mask = fill(cv2.convexHull(cv2.findNonZero(ink.view(np.uint8))), ink.shape)
    inset = insets(mask)
    rim = mask & (inset < 2)
    is_ring = inset[ink].max() <= min(THICKEST_PX + 1, inset.max() / 3)
    if not is_ring or grow(ink)[rim].mean() < INKED or _has_a_bare_side(mask, grow(ink, 2)):
        return None
    return trimmed(corner, mask, ink & (contrast > BOLD_SHARE * boldest))


def _has_a_bare_side(mask: Mask, ink: Mask) -> bool:
    """Whether some stretch of the edge has no dash, as the open side of a dashed curve has not."""
    x, y = contours(mask)[0][:, 0].T
    inked = np.flatnonzero(ink[y, x])
    return bool(np.diff(inked, append=inked[0] + len(x)).max() > 3 * REACHES_PX[-1])
