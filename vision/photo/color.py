"""Surface colour: what is left when exposure, cast, shading and highlights are discounted."""

import numpy as np

from singleout.vision.photo.patches import Patches
from singleout.vision.photo.view import Array, reduce
from singleout.vision.region import Floats, Image

SAMPLES = 128
WHITE = 235
MAX_GAIN = 1.6
BRIGHT = 0.97
LIT = (0.5, 0.9)
CAST = 0.8


def light_gains(image_rgb: Image) -> Floats:
    """Factors for red, green and blue that undo dim exposure and the colour of the light."""
    pixels = reduce(image_rgb, 2500).reshape(-1, 3) + 1.0
    value = pixels.max(axis=1)
    bright = np.quantile(value, BRIGHT)
    saturation = 1 - pixels.min(axis=1) / value
    neutral = np.interp(saturation, [0.2, 0.35], [1, 0]) * np.minimum(value / bright, 1) ** 2
    light = neutral @ (pixels / value[:, None]) + 0.02 * len(pixels)
    gains: Floats = (light.max() / light) ** CAST * np.clip(WHITE / bright, 1, MAX_GAIN)
    return gains


def surface_colors(patches: Patches, gains: Floats) -> Floats:
    """Each object's main colour where it is well lit, in sRGB from 0 to 255."""
    pixels = _samples(patches)
    chromaticity = pixels / (pixels.sum(axis=2, keepdims=True) + 30)
    typical = np.median(chromaticity, axis=1, keepdims=True)
    pixels = _between(pixels, np.abs(chromaticity - typical).sum(axis=2), 0, 0.7)
    rgb = _between(pixels, pixels.sum(axis=2), *LIT).mean(axis=1) * gains
    return np.asarray(rgb * 255 / np.maximum(rgb.max(axis=1, keepdims=True), 255), np.float64)


def _samples(patches: Patches) -> Array:
    """N x SAMPLES x 3 pixels, spread evenly over each object."""
    inside = patches.interior(2)
    counts = inside.sum(axis=(1, 2))
    picks = (np.cumsum(counts) - counts)[:, None] + counts[:, None] * np.arange(SAMPLES) // SAMPLES
    return patches.rgb.reshape(-1, 3)[np.flatnonzero(inside)[picks]].astype(np.float32)


def _between(pixels: Array, key: Array, low: float, high: float) -> Array:
    """Each object's pixels whose rank by `key` lies between two quantiles."""
    count = key.shape[1]
    ranked = key.argsort(axis=1, kind="stable")[:, round(low * count) : round(high * count)]
    return pixels[np.arange(len(pixels))[:, None], ranked]
