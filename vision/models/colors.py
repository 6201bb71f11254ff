"""The colour that people name an everyday thing by.

Such a thing has print, wheels, windows and shade. People name the hue that covers a fair part of
it, as that looks where it is best lit; only a thing with no such hue is white, grey or black.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from singleout.vision.photo.view import reduce
from singleout.vision.region import Floats, Image, Mask

SAMPLES = 400
THUMBNAIL_PX = 20_000
# The light has the colour of this share of the picture: the brightest of its paler pixels.
LIGHTEST, PALE = 0.03, 0.4
# They may have a tint of their own, so only this much of the cast is removed.
ADAPTATION = 0.3
# The eye takes those for nearly white, unless they are so dim that the scene is more likely dark.
WHITE, MAX_GAIN = 245, 1.8
# A pixel begins to show a hue at the first saturation, or chroma, and fully does at the second.
SATURATIONS, CHROMAS = (0.2, 0.5), (0.06, 0.2)
# Hues this close are one, and it names a thing when it covers this share of it.
HUE_SPREAD_DEG, MAIN_SHARE = 20.0, 0.25
# Quantiles of chroma for a hue, and else of brightness: below lies shade, above lie highlights.
VIVID, WELL_LIT = (0.55, 0.95), (0.45, 0.85)
# A thing with no hue keeps this much of its tint, most of which is from the light that falls on it.
TINT = 0.6
# Shade makes white things grey and sheen does the same to black ones, so levels are spread apart.
CONTRAST = (0, 70, 128, 200, 255), (0, 55, 128, 228, 255)
# A saturated colour is seen as this much brighter than it is: a dim yellow is not brown.
GLOW = 0.3
# The main hue is sought in steps far finer than a colour's name.
HUE_STEP_DEG = 10


def main_colors(image_rgb: Image, xyxy: Floats, masks: Sequence[Mask]) -> Floats:
    """Each object's colour in white light (N x 3), from the pixels under its mask."""
    gain, colors = _gain(image_rgb), np.zeros((len(xyxy), 3))
    for color, (left, top), mask in zip(colors, xyxy[:, :2].astype(int), masks, strict=True):
        places = np.flatnonzero(mask)
        rows, columns = np.divmod(places[:: 1 + len(places) // SAMPLES], mask.shape[1])
        color[:] = _main_color(_in_range(image_rgb[top + rows, left + columns] * gain))
    return _in_range(colors)


def _gain(image_rgb: Image) -> Floats:
    """What each channel is multiplied by, to take out the light's colour and its dimness."""
    pixels = reduce(image_rgb, THUMBNAIL_PX).reshape(-1, 3) + 1.0
    pale = pixels[pixels.min(axis=1) > (1 - PALE) * pixels.max(axis=1)]
    if len(pale) < LIGHTEST * len(pixels):
        return np.ones(3)
    light = pale[np.argsort(-pale.sum(axis=1))[: 1 + int(LIGHTEST * len(pixels))]].mean(axis=0)
    exposure = np.clip(WHITE / light.max(), 1, MAX_GAIN)
    return np.asarray(exposure * (light.max() / light) ** ADAPTATION)


def _main_color(pixels: Floats) -> Floats:
    unit = (pixels[None] / 255).astype(np.float32)
    hue_deg, saturation, brightness = np.asarray(cv2.cvtColor(unit, cv2.COLOR_RGB2HSV))[0].T
    chroma = saturation * brightness
    hued = np.interp(saturation, SATURATIONS, (0, 1)) * np.interp(chroma, CHROMAS, (0, 1))
    apart_deg = np.abs((hue_deg - np.arange(0, 360, HUE_STEP_DEG)[:, None] + 180) % 360 - 180)
    votes = (apart_deg < HUE_SPREAD_DEG) * hued
    main = votes[votes.sum(axis=1).argmax()]
    if main.mean() < MAIN_SHARE:
        plain = _mean_between(pixels, brightness, WELL_LIT)
        return np.asarray(np.interp(plain.max() - TINT * (plain.max() - plain), *CONTRAST))
    vivid = _mean_between(pixels[main > 0], chroma[main > 0], VIVID)
    return np.asarray(vivid * (1 + GLOW * np.ptp(vivid) / vivid.max()))


def _mean_between(pixels: Floats, key: Floats, quantiles: tuple[float, float]) -> Floats:
    low, high = (int(share * len(key)) for share in quantiles)
    return np.asarray(pixels[np.argsort(key, kind="stable")[low : high + 1]].mean(axis=0))


def _in_range(rgb: Floats) -> Floats:
    """Clipping one channel alone would shift the hue."""
    return np.asarray(rgb * 255 / np.maximum(rgb.max(axis=1, keepdims=True), 255))
