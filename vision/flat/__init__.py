"""Flat art: shapes of even colour on a plain, graded or panelled background."""

import cv2
import numpy as np

from singleout.vision.measure import measure, reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.reading import Picture
from singleout.vision.region import MAX_OBJECTS, Region


def survey(picture: Picture, *, force: bool = False) -> Measurements | None:
    """The objects of flat art in reading order; None for a photograph, unless `force`."""
    image = picture.rgb
    sample = image[::4, ::4].reshape(-1, 3)
    background = np.median(sample, axis=0)
    if not force and (np.abs(sample - background).max(axis=1) < 3).mean() < 0.4:
        return None
    ink = 255 - cv2.inRange(image, background - 30, background + 30)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    kept = [label for label in range(1, count) if stats[label, 4] >= 20]
    if len(kept) > MAX_OBJECTS:
        raise ValueError(f"the picture has more than {MAX_OBJECTS:,} objects")
    regions = []
    for label in kept:
        x, y, w, h = stats[label, :4].tolist()
        regions.append(Region((x, y, x + w, y + h), labels[y : y + h, x : x + w] == label))
    return measure(image, [regions[i] for i in reading_order([r.xyxy for r in regions])])
