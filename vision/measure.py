"""The one piece of code that measures regions, whichever segmenter found them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from singleout.vision.measurements import Measurements
from singleout.vision.region import Image, Region
from singleout.vision.shapes import fit_shapes


def measure(image_rgb: Image, regions: Sequence[Region]) -> Measurements:
    """Colour, area, centroid and shape of each region, in the order given."""
    rows = np.zeros((len(regions), 6))
    for row, region in zip(rows, regions, strict=True):
        x0, y0, x1, y1 = region.xyxy
        mask = np.ascontiguousarray(region.mask).view(np.uint8)
        moments = cv2.moments(mask, True)
        area = moments["m00"] or 1
        paint = mask if region.paint is None else region.paint.astype(np.uint8)
        inner = cv2.erode(paint, np.ones((3, 3), np.uint8), borderValue=(0,))
        row[:3] = cv2.mean(image_rgb[y0:y1, x0:x1], inner if inner.any() else paint)[:3]
        row[3:] = area, x0 + 0.5 + moments["m10"] / area, y0 + 0.5 + moments["m01"] / area
    masks = [region.mask for region in regions]
    return Measurements(
        size=(image_rgb.shape[1], image_rgb.shape[0]),
        xyxy=np.array([region.xyxy for region in regions], float).reshape(-1, 4),
        centroid_xy=rows[:, 4:],
        area_px=rows[:, 3],
        rgb=rows[:, :3],
        masks=masks,
        fits=fit_shapes(masks),
    )


def reading_order(xyxy: ArrayLike) -> NDArray[np.intp]:
    """Indices that sort boxes into rows from the top, and each row from the left.

    A row holds the boxes whose middles lie above the foot of its first box.

    >>> reading_order([[50, 0, 60, 10], [0, 30, 10, 40], [0, 2, 10, 12]]).tolist()
    [2, 0, 1]
    """
    boxes = np.asarray(xyxy, float).reshape(-1, 4)
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    by_height = middles.argsort(kind="stable")
    rows, row, foot = [], 0, -np.inf
    for middle, bottom in zip(
        middles[by_height].tolist(), boxes[by_height, 3].tolist(), strict=True
    ):
        if middle >= foot:
            row, foot = row + 1, bottom
        foot = min(foot, bottom)
        rows.append(row)
    return by_height[np.lexsort((boxes[by_height, 0], rows))]
