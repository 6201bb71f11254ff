"""Freeing shapes from the lines of their own colour that join them, as in a graph."""

import cv2
import numpy as np

from singleout.vision.boxes import window
from singleout.vision.color import distance, typical
from singleout.vision.flat.limits import SMALLEST_AREA_PX
from singleout.vision.masks import disc, grow, pieces, solid, square, trimmed
from singleout.vision.region import Image, Mask, Region

THIN = 0.3  # of the thickest shape's width: anything thinner may be a line
THICKEST_PX = 16
OWN_COLOR = 90  # lines are paler than fills, being mostly edge
# A region with this share in its own colour is all ink, blended rim included.
MOSTLY_INK = 0.8
# A sharp corner reaches less than this many radii beyond the thick part.
CORNER_REACH = 2.5


def without_lines(image: Image, region: Region) -> list[Region]:
    """The thick parts of a region from which lines lead; none if no line does."""
    crop = image[window(region.xyxy)]
    ink = region.mask & (distance(crop, typical(crop, region.painted)) < OWN_COLOR)
    ink = np.pad(ink | region.mask & grow(ink) & (ink.mean() > MOSTLY_INK * region.mask.mean()), 1)
    inset = cv2.distanceTransform(ink.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    radius = int(min(THIN * inset.max(), THICKEST_PX / 2))
    if radius < 1:
        return []
    thick = np.asarray(cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_OPEN, disc(radius))).view(
        bool
    )
    lines = _lines(ink & ~thick, thick, radius)
    if not lines.any():
        return []
    labels, rects = pieces(ink & ~lines)
    shapes = []
    for label in np.flatnonzero(rects[1:, cv2.CC_STAT_AREA] >= SMALLEST_AREA_PX) + 1:
        own = labels == label
        if (own & thick).any():
            mask, paint = solid(own)[1:-1, 1:-1], (own & thick)[1:-1, 1:-1]
            shapes.append(trimmed(region.xyxy, mask, paint, contact=grow(lines, 3)))
    return shapes


def _lines(thin: Mask, thick: Mask, radius: int) -> Mask:
    """Of the thin parts, those that are no corner: they reach too far, or join two thick ones."""
    labels, rects = pieces(thin)
    away = cv2.distanceTransform((~thick).view(np.uint8), cv2.DIST_L2, 3)
    is_line = np.bincount(labels[away > CORNER_REACH * radius + 2], minlength=len(rects)) > 0
    owners = cv2.dilate(pieces(thick)[0].astype(np.float32), square(1))
    touching = thin & (owners > 0)
    joints = np.unique(np.c_[labels[touching], owners[touching]].astype(int), axis=0)
    is_line |= np.bincount(joints[:, 0], minlength=len(rects)) > 1
    is_line[0] = False
    return np.asarray(is_line[labels])
