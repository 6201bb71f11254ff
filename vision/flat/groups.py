"""Neighbouring regions that may be pieces of one object, and the region that they make."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from singleout.vision.boxes import enclosing, moved, overlap_sides, window
from singleout.vision.masks import contours, disc
from singleout.vision.region import Box, Ints, Mask, Region

MOST_PIECES = 1500  # they are compared in pairs


def near_pairs(regions: Sequence[Region], among: Ints, gap_px: ArrayLike) -> list[tuple[int, int]]:
    """The pairs `among` the regions whose boxes are within the gap, or the larger of their own."""
    among = among[:MOST_PIECES]
    boxes = np.reshape([regions[index].xyxy for index in among], (-1, 4))
    gaps_px = np.broadcast_to(gap_px, len(regions))[among]
    near = overlap_sides(boxes[:, None], boxes).min(axis=2) >= -np.maximum.outer(gaps_px, gaps_px)
    return [(one, other) for one, other in among[np.argwhere(np.triu(near, 1))].tolist()]


def pasted(region: Region, mask: Mask, box: Box) -> Mask:
    """A mask that is cropped as `region` is, in a box that holds the region."""
    whole = np.zeros((box[3] - box[1], box[2] - box[0]), bool)
    whole[window(moved(region.xyxy, -box[0], -box[1]))] = mask
    return whole


def united(regions: Sequence[Region], gap_px: int) -> Region:
    """The regions as one, with the gaps between them closed."""
    box = enclosing([region.xyxy for region in regions])
    mask = np.any([pasted(region, region.mask, box) for region in regions], axis=0)
    paint = np.any([pasted(region, region.painted, box) for region in regions], axis=0)
    padded = np.pad(mask, gap_px + 1).view(np.uint8)
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, disc(gap_px)).view(bool)
    return Region(box, closed[(slice(gap_px + 1, -gap_px - 1),) * 2], paint)


def hull_of(region: Region) -> Ints:
    """The corners of its convex hull, in the picture's pixels."""
    corners = cv2.convexHull(np.concatenate(contours(np.ascontiguousarray(region.mask))))
    return np.asarray(corners[:, 0] + np.array(region.xyxy[:2], np.int32))
