"""Telling what is drawn from the colour that it is drawn on."""

from collections.abc import Sequence

import cv2
import numpy as np

from singleout.vision.region import Box, Floats, Image, Mask, Region

# In levels of 255. Disabled grey on white is above it; shadows and JPEG ringing are below.
MIN_CONTRAST = 24
# Between the channels of an accent colour, such as a link's.
MIN_ACCENT = 70


def window(box: Box) -> tuple[slice, slice]:
    """The index that crops an image to `box`."""
    return slice(box[1], box[3]), slice(box[0], box[2])


def grown(box: Box, by: int, shape: Sequence[int]) -> Box:
    """`box` with a margin, kept within an image of this shape."""
    x0, y0, x1, y1 = box
    return max(0, x0 - by), max(0, y0 - by), min(shape[1], x1 + by), min(shape[0], y1 + by)


def framed(region: Region, by: int, shape: Sequence[int]) -> tuple[Box, Mask]:
    """The region's box and mask with a margin, kept within an image of this shape."""
    (x0, y0, x1, y1), box = region.xyxy, grown(region.xyxy, by, shape)
    return box, np.pad(region.mask, [(y0 - box[1], box[3] - y1), (x0 - box[0], box[2] - x1)])


def around(boxes: Sequence[Box]) -> Box:
    """The smallest box that holds all of `boxes`."""
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def spread(mask: Mask, by: int) -> Mask:
    """`mask` dilated by a square, or eroded if `by` is negative."""
    operation = cv2.dilate if by > 0 else cv2.erode
    kernel = np.ones((2 * abs(by) + 1,) * 2, np.uint8)
    return np.asarray(operation(mask.view(np.uint8), kernel)).view(bool)


def outlines(mask: Mask) -> Sequence[cv2.typing.MatLike]:
    """The outer contour of each piece of `mask`."""
    return cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def thickness(mask: Mask) -> float:
    """The diameter of the largest disc that fits in `mask`."""
    return (
        2 * float(cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 5).max()) - 1
    )


def filled(mask: Mask) -> Mask:
    """`mask` without its holes."""
    blank = np.zeros(mask.shape, np.uint8)
    return np.asarray(cv2.drawContours(blank, outlines(mask), -1, 1, cv2.FILLED)).view(bool)


def trimmed(box: Box, mask: Mask, paint: Mask | None = None) -> Region:
    """The region of `mask`, which covers `box` and is not empty, cropped tightly."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    tight = window((x, y, x + width, y + height))
    xyxy = box[0] + x, box[1] + y, box[0] + x + width, box[1] + y + height
    return Region(xyxy, mask[tight].copy(), None if paint is None else paint[tight].copy())


def strongest(channels: Image) -> Image:
    """The largest of each pixel's three values."""
    red, green, blue = cv2.split(channels)
    return np.asarray(cv2.max(cv2.max(red, green), blue))


def distance(crop: Image, rgb: Floats) -> Image:
    """How far each pixel is from `rgb`, in the channel where it is farthest."""
    flat = np.empty_like(crop[:1])
    flat[:] = rgb.round()
    return strongest(np.asarray(cv2.absdiff(crop, cv2.repeat(flat, len(crop), 1))))


def typical(crop: Image, mask: Mask) -> Floats:
    """The median colour under `mask`, from a few thousand pixels at most."""
    places = np.flatnonzero(mask)
    rows, columns = np.divmod(places[:: 1 + len(places) // 2000], mask.shape[1])
    return np.asarray(np.median(crop[rows, columns], axis=0))


def core(contrast: Image, mask: Mask) -> Mask:
    """The pixels of `mask` that show the ink's own colour, least blended with the ground."""
    return np.asarray(mask & (contrast >= 0.92 * np.percentile(contrast[mask], 90)))


def same_ink(a: Floats, b: Floats, ground: Floats) -> bool:
    """Whether two colours may be one ink; thin strokes take on some of the ground's colour."""
    a, b = a - ground, b - ground
    weaker, stronger = sorted([float(np.linalg.norm(a)), float(np.linalg.norm(b))])
    tint = np.ptp(a / np.linalg.norm(a) - b / np.linalg.norm(b)) if weaker else 0.0
    return bool(weaker >= 0.72 * stronger and tint < 0.25)
