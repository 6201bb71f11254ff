"""Telling what is drawn from the colour that it is drawn on."""

import cv2
import numpy as np

from singleout.vision import color
from singleout.vision.region import Image, Mask

# In levels of 255. Disabled grey on white is above it; shadows and JPEG ringing are below.
MIN_CONTRAST = 24
# A pale card's edge is a larger step than this, and a gradient's is not.
FAINTEST_EDGE = 2
# The ink's own colour is within this share of the contrast at this quantile.
CORE_SHARE, FULL_INK = 0.92, 0.9


def steps(image_rgb: Image) -> Image:
    """How far each pixel's colour is from its neighbours'."""
    kernel = np.ones((2, 2), np.uint8)
    return color.strongest(np.asarray(cv2.morphologyEx(image_rgb, cv2.MORPH_GRADIENT, kernel)))


def core(contrast: Image, mask: Mask) -> Mask:
    """The pixels of `mask` that show the ink's own colour, least blended with the ground."""
    return np.asarray(mask & (contrast >= CORE_SHARE * color.quantile(contrast[mask], FULL_INK)))


def long_edges(image_rgb: Image, across_px: int, down_px: int) -> tuple[Mask, Mask]:
    """Where an edge runs across for at least one length, and where one runs down for the other."""
    found = []
    for step, run in ((2, 1), (1, across_px)), ((1, 2), (down_px, 1)):
        slope = cv2.morphologyEx(image_rgb, cv2.MORPH_GRADIENT, np.ones(step, np.uint8))
        edges = (color.strongest(np.asarray(slope)) > FAINTEST_EDGE).view(np.uint8)
        found.append(np.asarray(cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(run))).view(bool))
    return found[0], found[1]
