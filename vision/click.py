"""Where to click on an object."""

from collections.abc import Iterable

import cv2
import numpy as np

from singleout.vision.masks import insets
from singleout.vision.region import Floats, Image, Mask

# A bar is equally deep all along its spine, so any pixel nearly as deep as the deepest will do.
DEEP_ENOUGH = 0.9
# In levels of 255, between a hole and the ground around the shape.
SAME_COLOR = 24


def click_point(
    xyxy: Iterable[float],
    mask: Mask | None = None,
    image_rgb: Image | None = None,
    rgb: Iterable[float] | None = None,
) -> tuple[float, float]:
    """A point well inside the object, even where its centre is not, as in a ring or an L.

    Of the pixels farthest from the edge of `mask`, which is cropped to `xyxy`, this is the centre
    of the one nearest the middle of the box. Without a mask it is the middle of the box. The mask
    of a hollow shape includes its hole, which is told by the picture and the object's `rgb`.

    >>> click_point((10, 10, 20, 30))
    (15.0, 20.0)
    """
    x0, y0, x1, y1 = map(float, xyxy)
    if mask is None or not mask.any():
        return (x0 + x1) / 2, (y0 + y1) / 2
    if image_rgb is not None and rgb is not None:
        mask = without_hole(mask, round(x0), round(y0), image_rgb, np.fromiter(rgb, float))
    depth = insets(mask, cv2.DIST_MASK_5)
    rows, columns = np.nonzero(depth >= DEEP_ENOUGH * depth.max())
    across, down = (columns + 0.5) / mask.shape[1], (rows + 0.5) / mask.shape[0]
    best = np.argmin(np.hypot(across - 0.5, down - 0.5))
    return float(x0 + across[best] * (x1 - x0)), float(y0 + down[best] * (y1 - y0))


def without_hole(mask: Mask, left: int, top: int, image_rgb: Image, rgb: Floats) -> Mask:
    """The pixels nearer `rgb` than the ground, if the ground shows through the middle of `mask`."""
    height, width = mask.shape
    crop = image_rgb[max(top, 0) : top + height, max(left, 0) : left + width]
    if crop.shape[:2] != mask.shape:
        return mask
    rows = np.clip([top - 2, top + height + 1], 0, image_rgb.shape[0] - 1)
    columns = np.clip([left - 2, left + width + 1], 0, image_rgb.shape[1] - 1)
    corners = image_rgb[np.ix_(rows, columns)].reshape(-1, 3)
    middle = np.median(crop[height // 2, width // 3 : width - width // 3], axis=0)
    shows_ground = np.abs(corners - middle).max(axis=1).min() <= SAME_COLOR
    if not shows_ground or np.abs(rgb - middle).max() <= SAME_COLOR:
        return mask
    painted = mask & (np.abs(crop - rgb).sum(axis=2) < np.abs(crop - middle).sum(axis=2))
    return np.asarray(painted) if painted.any() else mask
