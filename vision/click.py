"""Where to click on an object."""

from collections.abc import Iterable

import cv2
import numpy as np

from singleout.vision.region import Mask

# A bar is equally deep all along its spine, so any pixel nearly as deep as the deepest will do.
DEEP_ENOUGH = 0.9


def click_point(xyxy: Iterable[float], mask: Mask | None = None) -> tuple[float, float]:
    """A point well inside the object, even where its centre is not, as in a ring or an L.

    Of the pixels farthest from the edge of `mask`, which is cropped to `xyxy`, this is the centre
    of the one nearest the middle of the box. Without a mask it is the middle of the box.

    >>> click_point((10, 10, 20, 30))
    (15.0, 20.0)
    """
    x0, y0, x1, y1 = map(float, xyxy)
    if mask is None or not mask.any():
        return (x0 + x1) / 2, (y0 + y1) / 2
    framed = np.pad(mask, 1).astype(np.uint8)
    depth = cv2.distanceTransform(framed, cv2.DIST_L2, cv2.DIST_MASK_5)[1:-1, 1:-1]
    rows, columns = np.nonzero(depth >= DEEP_ENOUGH * depth.max())
    across, down = (columns + 0.5) / mask.shape[1], (rows + 0.5) / mask.shape[0]
    best = np.argmin(np.hypot(across - 0.5, down - 0.5))
    return float(x0 + across[best] * (x1 - x0)), float(y0 + down[best] * (y1 - y0))
