"""A photograph reduced to a working size, as planes that part colour from shading."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.region import Image

Array = NDArray[Any]

# About 480 x 320: an object a fiftieth of the frame's width is still 10 px across.
WORKING_AREA_PX = 150_000
# Shading multiplies the channels alike, so differences of their logarithms ignore it. The offset
# keeps the noise in dark pixels from passing for colour.
DARK_OFFSET = 24
# The level of grey on the two colour planes.
NEUTRAL = 128
# An edge that a person would notice at a glance.
PLAIN_EDGE = 10
_LOG = (255 * np.log1p(np.arange(256) / DARK_OFFSET) / np.log1p(255 / DARK_OFFSET)).astype(np.uint8)
# The gains that keep each plane within a byte.
RED_GREEN_GAIN, YELLOW_BLUE_GAIN, LIGHTNESS_GAIN = 0.7, 0.8, 0.7
# Shrinking by less than this would only blur.
NEARLY_WHOLE = 0.95
# Sobel's kernel sums to 4 on each side.
SOBEL_SCALE = 0.25


@dataclass(frozen=True)
class View:
    """`tones` holds red-green, yellow-blue and lightness; the edges are in its levels per 2 px."""

    rgb: Array
    tones: Array
    color_edges: Array
    edges: Array

    @classmethod
    def of(cls, image_rgb: Image) -> "View":
        return cls.whole(cv2.GaussianBlur(reduce(image_rgb, WORKING_AREA_PX), (3, 3), 0))

    @classmethod
    def whole(cls, rgb: Array) -> "View":
        """The planes of a picture that is small and smooth already."""
        red, green, blue = cv2.split(cv2.LUT(rgb, _LOG))
        red_green = cv2.addWeighted(red, RED_GREEN_GAIN, green, -RED_GREEN_GAIN, NEUTRAL)
        yellow = cv2.addWeighted(red, 0.5, green, 0.5, 0)
        yellow_blue = cv2.addWeighted(yellow, YELLOW_BLUE_GAIN, blue, -YELLOW_BLUE_GAIN, NEUTRAL)
        lightness = cv2.convertScaleAbs(cv2.max(cv2.max(red, green), blue), alpha=LIGHTNESS_GAIN)
        color_edges = cv2.magnitude(_slope(red_green), _slope(yellow_blue))
        edges = cv2.magnitude(color_edges, _slope(lightness))
        return cls(rgb, cv2.merge([red_green, yellow_blue, lightness]), color_edges, edges)

    @property
    def size(self) -> tuple[int, int]:
        return self.rgb.shape[1], self.rgb.shape[0]


def reduce(image: Array, area_px: int) -> Array:
    """The image at no more than about `area_px`, at a cost that does not grow with its size."""
    height, width = image.shape[:2]
    scale = (area_px / (height * width)) ** 0.5
    if scale > NEARLY_WHOLE:
        return np.ascontiguousarray(image)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    if scale < 0.5:
        # Averaging every pixel of a large photograph would cost more than all the rest.
        image = cv2.resize(image, (2 * size[0], 2 * size[1]))
    return cv2.resize(image, size)


def as_xy(points: Array) -> Array:
    """Complex points with a last axis of (x, y), as OpenCV takes them."""
    return np.ascontiguousarray(points, np.complex64)[..., None].view(np.float32)


def sample(plane: Array, points: Array) -> Array:
    """The plane's values at `points`, given as N x M complex numbers x + iy."""
    values = cv2.remap(plane, as_xy(points), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return values.astype(np.float32, copy=False)


def _slope(plane: Array) -> Array:
    dx = cv2.Sobel(plane, cv2.CV_32F, 1, 0, scale=SOBEL_SCALE)
    return cv2.magnitude(dx, cv2.Sobel(plane, cv2.CV_32F, 0, 1, scale=SOBEL_SCALE))
