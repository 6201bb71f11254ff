"""Parting two things of one colour that overlap, which the finder has taken for one."""

import cv2
import numpy as np

from singleout.vision.boxes import window
from singleout.vision.masks import grow, longest_contour, trimmed
from singleout.vision.region import Image, Mask, Region
from singleout.vision.shapes.notches import notches_of

# In the square root of the area: a notch is this deep, and a cut no longer than this.
NOTCH, LONGEST_CUT = 0.04, 1.15
SHALLOWEST_PX = 1.5
# Each piece has this share of the area, and fills this share of its hull.
LEAST_SHARE, CONVEX = 0.14, 0.955
# The two pieces' colours, each scaled to unit length, are this near.
SAME_TINT = 0.08


def parted(image_rgb: Image, region: Region) -> list[Region]:
    """Two convex pieces of one tint, which meet at its deepest notches; or else the region."""
    mask = np.pad(region.mask, 2)
    side = np.count_nonzero(mask) ** 0.5
    outline = longest_contour(mask)[:, 0].astype(np.float32)
    notches = notches_of(outline, max(NOTCH * side, SHALLOWEST_PX))
    if len(notches) < 2 or abs(notches[0].deepest - notches[1].deepest) > LONGEST_CUT * side:
        return [region]
    ends = [(round(each.deepest.real), round(each.deepest.imag)) for each in notches[:2]]
    seam = np.zeros(mask.shape, np.uint8)
    cv2.line(seam, ends[0], ends[1], (1,), 2)
    count, labels = cv2.connectedComponents((mask & (seam == 0)).view(np.uint8), connectivity=4)
    pieces = [grow(labels == label, 1) & mask for label in range(1, count)]
    pieces = [each for each in pieces if np.count_nonzero(each) >= LEAST_SHARE * side**2]
    if len(pieces) != 2 or not all(map(_is_convex, pieces)):
        return [region]
    crop = image_rgb[window(region.xyxy)]
    colors = np.array([crop[each[2:-2, 2:-2]].mean(axis=0) for each in pieces]) + 1
    tints = colors / np.linalg.norm(colors, axis=1, keepdims=True)
    if np.linalg.norm(tints[0] - tints[1]) > SAME_TINT:
        return [region]
    return [trimmed(region.xyxy, each[2:-2, 2:-2]) for each in pieces]


def _is_convex(mask: Mask) -> bool:
    outline = longest_contour(mask)
    return bool(cv2.contourArea(outline) >= CONVEX * cv2.contourArea(cv2.convexHull(outline)))
