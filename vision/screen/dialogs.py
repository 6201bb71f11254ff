"""Finding the dialog that has dimmed the rest of a screen."""

from collections.abc import Sequence

import cv2
import numpy as np

from singleout.vision import color
from singleout.vision.boxes import areas, grown, window
from singleout.vision.region import Box, Image
from singleout.vision.screen.widgets import PORTRAIT

# A phone's own bars stay bright, and are no taller than this share of its width.
PHONE_BAR = 0.12
# A scrim leaves white between these levels.
MIN_DIMMED, MAX_DIMMED = 40, 218
# Between the channels of dimmed white. A login form on a coloured page is no dialog.
MAX_SCRIM_TINT = 40
# On a dimmed dark theme, the brightest writing has less than this share of the dialog's.
MAX_DIMMED_INK = 0.62
MIN_WIDTH = 0.18
OFF_CENTER = 0.02
# On a dimmed light page, nothing is this many times as bright as the ground.
DIMMED_PEAK = 1.6
# The brightest ink is taken at these quantiles, to pass over a few stray pixels.
INK_INSIDE, INK_OUTSIDE = 0.9995, 0.9997
# A light dialog is bright over this share of its box.
BRIGHT_SHARE = 0.6


def find_dialog(image_rgb: Image, frames: Sequence[Box]) -> Box | None:
    brightness = color.strongest(image_rgb)
    width = brightness.shape[1]
    if (box := _bright_box(brightness)) and _is_central(box, width):
        usual, peak = _levels_outside(brightness, box)
        grey = np.ptp(np.median(image_rgb[:, 0], axis=0)) < MAX_SCRIM_TINT
        # A dark theme has light writing. On a dimmed light one, nothing outshines the ground.
        if grey and MIN_DIMMED < usual <= peak < min(MAX_DIMMED, DIMMED_PEAK * usual):
            return box
    for box in sorted((f for f in frames if _is_central(f, width)), key=lambda f: -areas(f))[:3]:
        ground, ink = (color.quantile(brightness[window(box)].copy(), q) for q in (0.5, INK_INSIDE))
        usual, peak = _levels_outside(brightness, box)
        if usual < ground < ink / 2 and ground < peak < MAX_DIMMED_INK * ink:
            return box
    return None


def _bright_box(brightness: Image) -> Box | None:
    """The box of what is brighter than any dimmed thing, if that fills most of it."""
    bright = brightness > MAX_DIMMED
    rows = bright.mean(axis=1) > MIN_WIDTH
    if not rows.any():
        return None
    x0, _, width, _ = cv2.boundingRect(bright[rows].view(np.uint8))
    y0, y1 = np.flatnonzero(rows)[[0, -1]].tolist()
    box = x0, y0, x0 + width, y1 + 1
    return box if bright[window(box)].mean() > BRIGHT_SHARE else None


def _is_central(box: Box, width: int) -> bool:
    x0, y0, x1, _ = box
    wide = x1 - x0 > MIN_WIDTH * width
    return wide and x0 > 0 and y0 > 0 and abs(x0 + x1 - width) < OFF_CENTER * width


def _levels_outside(brightness: Image, box: Box) -> tuple[int, int]:
    """The usual and the highest brightness around a box."""
    height, width = brightness.shape
    outside = np.ones(brightness.shape, bool)
    outside[window(grown(box, 3, brightness.shape))] = False
    if height > PORTRAIT * width:
        bar, foot = round(PHONE_BAR * width), np.flatnonzero(brightness.any(axis=1))[-1]
        outside[:bar] = outside[foot - bar :] = False
    if not outside.any():
        return 0, 255
    levels = brightness[outside]
    return color.quantile(levels, 0.5), color.quantile(levels, INK_OUTSIDE)
