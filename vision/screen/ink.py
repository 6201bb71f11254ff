"""Telling what is drawn from the colour that it is drawn on."""

import cv2
import numpy as np

from singleout.vision import color
from singleout.vision.region import Floats, Image, Mask

# In levels of 255. Disabled grey on white is above it; shadows and JPEG ringing are below.
MIN_CONTRAST = 24
# Between the channels of an accent colour, such as a link's.
MIN_ACCENT = 70
# The ink's own colour is within this share of the contrast at this quantile.
CORE_SHARE, FULL_INK = 0.92, 0.9
# Thin strokes keep this share of an ink's strength, and their tint within this.
THIN_STRENGTH, SAME_TINT = 0.72, 0.25


def steps(image_rgb: Image) -> Image:
    """How far each pixel's colour is from its neighbours'."""
    kernel = np.ones((2, 2), np.uint8)
    return color.strongest(np.asarray(cv2.morphologyEx(image_rgb, cv2.MORPH_GRADIENT, kernel)))


def core(contrast: Image, mask: Mask) -> Mask:
    """The pixels of `mask` that show the ink's own colour, least blended with the ground."""
    return np.asarray(mask & (contrast >= CORE_SHARE * color.quantile(contrast[mask], FULL_INK)))


def same_ink(a: Floats, b: Floats, ground: Floats) -> bool:
    """Whether two colours may be one ink; thin strokes take on some of the ground's colour."""
    a, b = a - ground, b - ground
    weaker, stronger = sorted([float(np.linalg.norm(a)), float(np.linalg.norm(b))])
    tint = np.ptp(a / np.linalg.norm(a) - b / np.linalg.norm(b)) if weaker else 0.0
    return bool(weaker >= THIN_STRENGTH * stronger and tint < SAME_TINT)
