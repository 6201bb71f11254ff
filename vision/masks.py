"""Small OpenCV operations on masks."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.boxes import Window, grown, moved, window
from singleout.vision.region import Box, Floats, Image, Ints, Mask, Region

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@cache
def square(radius: int) -> Image:
    return np.ones((2 * radius + 1, 2 * radius + 1), np.uint8)


@cache
def disc(radius: int) -> Image:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2), np.uint8)


def padded(crop: NDArray[Any]) -> NDArray[Any]:
    """A mask or a grey crop with an empty pixel all round. Far quicker than `np.pad`."""
    return cv2.copyMakeBorder(crop.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT).view(crop.dtype)


def grow(mask: Mask, radius: int = 1) -> Mask:
    return np.asarray(cv2.dilate(mask.view(np.uint8), square(radius))).view(bool)


def shrink(mask: Mask, radius: int = 1) -> Mask:
    return np.asarray(cv2.erode(mask.view(np.uint8), square(radius))).view(bool)


def contours(mask: Mask) -> list[NDArray[Any]]:
    """The outer boundary of each piece."""
    return list(cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0])


def longest_contour(mask: Mask) -> NDArray[Any]:
    return max(contours(mask), key=len)


def pieces(mask: Mask, connectivity: int = 8) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each pixel's piece, from 1, and by number each one's x, y, width, height and area."""
    found = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=connectivity)
    return np.asarray(found[1], np.int32), np.asarray(found[2], np.int32)


def fill(contour: NDArray[Any], shape: tuple[int, ...], corner: tuple[int, int] = (0, 0)) -> Mask:
    """What `contour` encloses, in a crop of `shape` that starts at `corner`."""
    mask = np.zeros(shape[:2], np.uint8)
    cv2.drawContours(mask, [contour], 0, (1,), cv2.FILLED, offset=(-corner[0], -corner[1]))
    return mask.view(bool)


def solid(mask: Mask) -> Mask:
    """The largest piece, with its holes filled."""
    edges = contours(mask)
    return fill(max(edges, key=cv2.contourArea), mask.shape) if edges else mask


def around(rect: Any, margin: int, shape: tuple[int, ...]) -> Window:
    """The window onto an (x, y, width, height) rectangle and a margin, within `shape`."""
    x, y, width, height = map(int, rect[:4])
    return window(grown((x, y, x + width, y + height), margin, shape))


def slenderness(mask: Mask) -> float:
    """Roughly length over width, were the mask a strip: 3 for a disc and 4 for a square."""
    edges, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(edge, True) for edge in edges)
    return float(length**2 / (4 * max(int(np.count_nonzero(mask)), 1)))


def insets(mask: Mask, kernel: int = cv2.DIST_MASK_3) -> NDArray[Any]:
    """How far each pixel lies inside `mask`, which ends at the edge of its crop."""
    return cv2.distanceTransform(padded(mask).view(np.uint8), cv2.DIST_L2, kernel)[1:-1, 1:-1]


def thickness(mask: Mask) -> float:
    """The diameter of the largest disc that fits in `mask`."""
    return 2 * float(insets(mask, cv2.DIST_MASK_5).max()) - 1


def resized(mask: Mask, xyxy: Floats) -> Mask:
    """`mask`, stretched to fill a box of whole pixels."""
    size = (xyxy[2:] - xyxy[:2]).astype(int).tolist()
    return cv2.resize(mask.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT) > 0


def filled(mask: Mask) -> Mask:
    """`mask` without its holes."""
    blank = np.zeros(mask.shape, np.uint8)
    return np.asarray(cv2.drawContours(blank, contours(mask), -1, 1, cv2.FILLED)).view(bool)


def framed(region: Region, by: int, shape: Sequence[int]) -> tuple[Box, Mask]:
    """The region's box and mask with a margin, kept within an image of this shape."""
    (x0, y0, x1, y1), box = region.xyxy, grown(region.xyxy, by, shape)
    return box, np.pad(region.mask, [(y0 - box[1], box[3] - y1), (x0 - box[0], box[2] - x1)])


def trimmed(
    corner_xy: Sequence[int],
    mask: Mask,
    paint: Mask | None = None,
    cover: Image | None = None,
    contact: Mask | None = None,
) -> Region:
    """The `Region` of these crops, whose mask starts at `corner_xy`, cropped tightly."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    box = x, y, x + width, y + height
    tight, wider = window(box), window((x, y, x + width + 2, y + height + 2))
    return Region(
        moved(box, corner_xy[0], corner_xy[1]),
        mask[tight],
        None if paint is None else paint[tight],
        None if cover is None else cover[wider],
        None if contact is None else contact[wider],
    )


def trim_all(corner_xy: Ints, masks: Sequence[Mask]) -> tuple[Ints, list[Mask]]:
    """The same boxes and masks for many, with no `Region` to make for each."""
    rects = [cv2.boundingRect(mask.view(np.uint8)) for mask in masks]
    tight = [mask[y : y + h, x : x + w] for mask, (x, y, w, h) in zip(masks, rects, strict=True)]
    xywh = np.array(rects)
    near_xy = corner_xy + xywh[:, :2]
    return np.hstack([near_xy, near_xy + xywh[:, 2:]]), tight
