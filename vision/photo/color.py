"""Surface colour: what is left when exposure, cast, shading and highlights are discounted."""

import numpy as np

from singleout.vision.photo.patches import Patches
from singleout.vision.photo.view import Array, reduce
from singleout.vision.region import Floats, Image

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
# The share of an object's pixels, nearest in colour to its median, that count as its main colour.
MAIN_SHARE = 0.7
# Quantiles of brightness: below lies shade, above lie highlights.
WELL_LIT = (0.5, 0.9)
# A thinner object has too few pixels clear of its edge.
FEWEST_PIXELS = 16
# Added to a pixel's sum, so that the hue of a very dark one is not all noise.
DARK_OFFSET = 30


def surface_colors(patches: Patches, means: Floats) -> Floats:
    """Each object's main colour where it is well lit; its entry of `means` if it is too thin."""
    inside = patches.interior()
    counts = inside.sum(axis=(1, 2))
    thick, colors = counts >= FEWEST_PIXELS, means.copy()
    starts = (np.cumsum(counts) - counts)[thick, None]
    picks = np.flatnonzero(inside)[starts + counts[thick, None] * np.arange(SAMPLES) // SAMPLES]
    pixels = patches.rgb.reshape(-1, 3)[picks].astype(np.float32)
    chromaticity = pixels / (pixels.sum(axis=2, keepdims=True) + DARK_OFFSET)
    typical = np.sort(chromaticity, axis=1)[:, SAMPLES // 2, None]
    pixels = _between(pixels, np.abs(chromaticity - typical).sum(axis=2), 0, MAIN_SHARE)
    colors[thick] = _between(pixels, pixels.sum(axis=2), *WELL_LIT).mean(axis=1)
    return colors


def in_white_light(rgb: Floats, image_rgb: Image) -> Floats:
    """Colours from the picture (N x 3), as they would look well exposed and with no cast."""
    pixels = reduce(image_rgb, THUMBNAIL_PX).reshape(-1, 3).T + 1.0
    value = np.maximum.reduce(list(pixels))
    bright = np.sort(value)[int(BRIGHT_QUANTILE * len(value))]
    saturation = 1 - np.minimum.reduce(list(pixels)) / value
    neutral = (
        np.interp(saturation, NEUTRAL_SATURATIONS, [1, 0]) * np.minimum(value / bright, 1) ** 2
    )
    light = (pixels / value) @ neutral + WHITE_LIGHT_SHARE * len(value)
    exposure = min(WHITE / bright, BRIGHTEST_OBJECT / rgb.max(initial=1))
    rgb = rgb * (light.max() / light) ** ADAPTATION * np.clip(exposure, 1, MAX_GAIN)
    # Clipping one channel alone would shift the hue.
    return np.asarray(rgb * 255 / np.maximum(rgb.max(axis=1, keepdims=True), 255))


def _between(pixels: Array, key: Array, low: float, high: float) -> Array:
    """Each object's pixels whose rank by `key` lies between two quantiles."""
    count = key.shape[1]
    ranked = key.argsort(axis=1, kind="stable")[:, round(low * count) : round(high * count)]
    return np.asarray(pixels[np.arange(len(pixels))[:, None], ranked])
