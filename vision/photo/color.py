"""Surface colour: what is left when exposure, cast, shading and highlights are discounted.

A thing may have print, wheels and windows. People name the hue that covers a fair part of it, as
that looks where it is best lit; only a thing with no such hue is white, grey or black.
"""

import cv2
import numpy as np

from singleout.vision.photo.patches import Patches
from singleout.vision.photo.view import Array, reduce
from singleout.vision.region import Floats, Image, Mask

SAMPLES = 128
THUMBNAIL_PX = 2500
# The eye takes the brightest large part of a scene for nearly white, so a dim yellow is not olive.
BRIGHT_QUANTILE, WHITE = 0.97, 235
# Beyond this the scene is more likely dark than dim.
MAX_GAIN = 2.4
# Small bright objects on a black table show that the exposure is right: none is lifted past this.
BRIGHTEST_OBJECT = 275
# Surfaces paler than the first saturation show the light's colour; beyond the second, their own.
NEUTRAL_SATURATIONS = (0.2, 0.35)
# White light is assumed for this share of the picture, which decides where nothing is neutral.
WHITE_LIGHT_SHARE = 0.02
# A surface may have a tint of its own, so only this much of the cast is removed.
ADAPTATION = 0.8
# A pixel begins to show a hue at the first saturation, or chroma, and fully does at the second.
SATURATIONS, CHROMAS = (0.2, 0.5), (0.06, 0.2)
# Hues this close are one, and it names a thing when it covers this share of it.
HUE_SPREAD_DEG, MAIN_SHARE = 20.0, 0.3
# The main hue is sought in steps far finer than a colour's name.
HUES_DEG = np.arange(0, 360, 10, dtype=np.float32)
# Quantiles of chroma for a hue, and else of brightness: below lies shade, above lie highlights.
WELL_LIT = (0.5, 0.9)
# A thing with no hue keeps this much of its tint, most of which is from the light that falls on it.
TINT = 0.6
# Shade makes white things grey and sheen does the same to black ones, so levels are spread apart.
CONTRAST = (0, 70, 128, 200, 255), (0, 55, 128, 228, 255)
# A saturated colour is seen as this much brighter than it is: a dim yellow is not brown.
GLOW = 0.1
# A thinner object has too few pixels clear of its edge.
FEWEST_PIXELS = 16


def surface_colors(patches: Patches, means: Floats, gain: Floats) -> Floats:
    """Each object's colour (N x 3) in white light; from its entry of `means` if it is too thin."""
    inside = patches.interior()
    counts = inside.sum(axis=(1, 2))
    thick, pixels = counts >= FEWEST_PIXELS, np.repeat(means[:, None], SAMPLES, axis=1)
    starts = (np.cumsum(counts) - counts)[thick, None]
    picks = np.flatnonzero(inside)[starts + counts[thick, None] * np.arange(SAMPLES) // SAMPLES]
    pixels[thick] = patches.rgb.reshape(-1, 3)[picks]
    return _in_range(_main_colors(_in_range(pixels * gain)))


def white_light_gain(image_rgb: Image, means: Floats) -> Floats:
    """What each channel is multiplied by, to take out the light's colour and its dimness."""
    pixels = reduce(image_rgb, THUMBNAIL_PX).reshape(-1, 3).T + 1.0
    value = np.maximum.reduce(list(pixels))
    bright = np.sort(value)[int(BRIGHT_QUANTILE * len(value))]
    saturation = 1 - np.minimum.reduce(list(pixels)) / value
    paleness = np.interp(saturation, NEUTRAL_SATURATIONS, [1, 0])
    neutral = paleness * np.minimum(value / bright, 1) ** 2
    light = (pixels / value) @ neutral + WHITE_LIGHT_SHARE * len(value)
    exposure = min(WHITE / bright, BRIGHTEST_OBJECT / means.max(initial=1))
    return np.asarray((light.max() / light) ** ADAPTATION * np.clip(exposure, 1, MAX_GAIN))


def _main_colors(pixels: Floats) -> Floats:
    """A colour for each row of pixels."""
    hsv = np.asarray(cv2.cvtColor((pixels / 255).astype(np.float32), cv2.COLOR_RGB2HSV))
    hue_deg, saturation, brightness = np.moveaxis(hsv, 2, 0)
    chroma = saturation * brightness
    hued = np.interp(saturation, SATURATIONS, (0, 1)) * np.interp(chroma, CHROMAS, (0, 1))
    opposition_deg = np.abs(np.abs(hue_deg - HUES_DEG[:, None, None]) - 180)
    votes = (opposition_deg > 180 - HUE_SPREAD_DEG) * hued
    main = votes[votes.sum(axis=2).argmax(axis=0), np.arange(len(pixels))]
    has_hue = main.mean(axis=1, keepdims=True) >= MAIN_SHARE

    rgb = _well_lit(pixels, np.where(has_hue, chroma, brightness), (main > 0) | ~has_hue)
    top = rgb.max(axis=1, keepdims=True)
    vivid = rgb * (1 + GLOW * np.ptp(rgb, axis=1, keepdims=True) / np.maximum(top, 1))
    plain = np.interp(top - TINT * (top - rgb), *CONTRAST)
    return np.asarray(np.where(has_hue, vivid, plain))


def _well_lit(pixels: Floats, light: Array, among: Mask) -> Floats:
    """The mean of each row's pixels that are neither in shade nor highlights."""
    ranks = np.where(among, light, np.inf).argsort(axis=1, kind="stable").argsort(axis=1)
    quantiles = ranks / among.sum(axis=1, keepdims=True)
    chosen = (quantiles >= WELL_LIT[0]) & (quantiles < WELL_LIT[1])
    return np.asarray(np.mean(pixels, axis=1, where=chosen[..., None]))


def _in_range(rgb: Floats) -> Floats:
    """Clipping one channel alone would shift the hue."""
    return np.asarray(rgb * 255 / np.maximum(rgb.max(axis=-1, keepdims=True), 255))
