"""The one piece of code that measures regions, whichever segmenter found them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from singleout.vision.masks import padded, square
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Image, Ints, Mask, Region
from singleout.vision.shapes import ShapeFits, Silhouettes

# The inside gives the colour unless the whole is this many times its size.
WHOLE_OVER_INSIDE = 5


def measure(image_rgb: Image, regions: Sequence[Region]) -> Measurements:
    """Colour, area, centroid and shape of each region, in the order given."""
    xyxy = np.array([region.xyxy for region in regions], np.intp).reshape(-1, 4)
    soft = np.array([region.cover is not None for region in regions], bool)
    silhouettes = Silhouettes(
        size=(image_rgb.shape[1], image_rgb.shape[0]),
        covers=[_cover(region) for region in regions],
        full=np.where(soft, 255.0, 1.0),
        corner_xy=xyxy[:, :2] - 1,
        contacts=[region.contact for region in regions],
    )
    rgb = np.array([_color(image_rgb, region) for region in regions]).reshape(-1, 3)
    measured = tabulate(xyxy, [region.mask for region in regions], silhouettes, rgb, {})
    known = {index: region.fits for index, region in enumerate(regions) if region.fits is not None}
    if not known:
        return measured
    names = dict.fromkeys(chain(measured.fits, *known.values()))
    fits = {name: measured.fits.get(name, np.zeros(len(regions))) for name in names}
    for name, column in fits.items():
        column[list(known)] = [own.get(name, 0) for own in known.values()]
    return replace(measured, fits=fits)


def tabulate(
    xyxy: Ints, masks: list[Mask], silhouettes: Silhouettes, rgb: Floats, columns: dict[str, Floats]
) -> Measurements:
    """Measure regions whose outlines are traced already, and whose colours are known."""
    moments = silhouettes.moments
    return Measurements(
        size=silhouettes.size,
        xyxy=xyxy.astype(float),
        centroid_xy=silhouettes.corner_xy + moments.centroid_xy + 0.5,
        area_px=moments.area,
        rgb=rgb,
        masks=masks,
        fits=ShapeFits(silhouettes),
        columns=columns,
    )


def _cover(region: Region) -> Image:
    if region.cover is not None:
        return region.cover
    mask = region.mask if region.mask.any() else ~region.mask  # with no pixels, take the box
    return padded(mask.astype(np.uint8))


def _color(image_rgb: Image, region: Region) -> Sequence[float]:
    """The mean away from the edge, where pixels are blends, unless that leaves too few."""
    x0, y0, x1, y1 = region.xyxy
    paint = np.asarray(region.painted, np.uint8)
    inner = cv2.erode(paint, square(1), borderValue=(0,))
    is_enough = WHOLE_OVER_INSIDE * cv2.countNonZero(inner) > cv2.countNonZero(paint)
    chosen = inner if is_enough else paint
    return cv2.mean(image_rgb[y0:y1, x0:x1], chosen if chosen.any() else None)[:3]


def reading_order(xyxy: Sequence[Sequence[float] | Floats]) -> list[int]:
    """Indices that sort boxes into rows from the top, and each row from the left.

    A row holds the boxes whose middles lie above the feet of all its boxes.

    >>> reading_order([[50, 0, 60, 10], [0, 30, 10, 40], [0, 2, 10, 12]])
    [2, 0, 1]
    """
    places, row, foot = {}, 0, -math.inf
    for index in sorted(range(len(xyxy)), key=lambda index: xyxy[index][1] + xyxy[index][3]):
        left, top, _, bottom = xyxy[index]
        if (top + bottom) / 2 >= foot:
            row, foot = row + 1, bottom
        elif bottom < foot:
            foot = bottom
        places[index] = row, left
    return sorted(places, key=places.__getitem__)
