"""Comparing and summarising the colours of pixels."""

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.region import Floats, Image, Mask

# A median colour is steady with this many pixels.
MEDIAN_SAMPLES = 2000


def block_means(image: Image, step: int) -> Image:
    """The mean of each whole block of `step` x `step` pixels."""
    height, width = image.shape[0] // step, image.shape[1] // step
    whole = image[: height * step, : width * step]
    return np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def strongest(channels: NDArray[Any]) -> NDArray[Any]:
    """The largest of three channels."""
    red, green, blue = cv2.split(channels)
    return np.asarray(cv2.max(cv2.max(red, green), blue))


def quantile(levels: Image, share: float) -> int:
    """By counting, which is far quicker than sorting."""
    counts = cv2.calcHist([levels.reshape(1, -1)], [0], None, [256], [0, 256]).cumsum()
    return int(counts.searchsorted(share * levels.size))


def distance(image: Image, color: Iterable[float]) -> Image:
    """How far each pixel is from `color`, in its most different channel."""
    row = np.empty_like(image[:1])
    row[:] = np.round(tuple(color))
    return strongest(np.asarray(cv2.absdiff(image, cv2.repeat(row, len(image), 1))))


def typical(crop: Image, mask: Mask) -> Floats:
    """The median colour under `mask`, from a few thousand pixels at most."""
    places = np.flatnonzero(mask)
    rows, columns = np.divmod(places[:: 1 + len(places) // MEDIAN_SAMPLES], mask.shape[1])
    return np.asarray(np.median(crop[rows, columns], axis=0))
