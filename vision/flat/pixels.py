"""Small OpenCV operations on colour images and on masks."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.region import Image, Mask

Window = tuple[slice, slice]
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@cache
def square(radius: int) -> Image:
    return np.ones((2 * radius + 1, 2 * radius + 1), np.uint8)


def reduce(image: Image, step: int) -> Image:
    """The mean of each whole block of `step` x `step` pixels."""
    height, width = image.shape[0] // step, image.shape[1] // step
    whole = image[: height * step, : width * step]
    return np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def strongest(channels: NDArray[Any]) -> Image:
    """The largest of three channels."""
    red, green, blue = cv2.split(channels)
    return np.asarray(cv2.max(cv2.max(red, green), blue))


def difference(image: Image, color: Iterable[float]) -> Image:
    scalar: Any = (*map(round, color), 0)
    return np.asarray(cv2.absdiff(image, scalar))


def distance(image: Image, color: Iterable[float]) -> Image:
    """How far each pixel is from `color`, in its most different channel."""
    return strongest(difference(image, color))


def quantile(levels: Image, share: float) -> int:
    """By counting, which is far quicker than sorting."""
    counts = cv2.calcHist([levels.reshape(1, -1)], [0], None, [256], [0, 256]).cumsum()
    return int(counts.searchsorted(share * levels.size))


def grow(mask: Mask, radius: int = 1) -> Mask:
    return np.asarray(cv2.dilate(mask.view(np.uint8), square(radius))).view(bool)


def shrink(mask: Mask, radius: int = 1) -> Mask:
    return np.asarray(cv2.erode(mask.view(np.uint8), square(radius))).view(bool)


def contours(mask: Mask) -> list[NDArray[Any]]:
    """The outer boundary of each piece."""
    return list(cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0])


def pieces(mask: Mask, connectivity: int = 8) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each pixel's piece, from 1, and by number each one's x, y, width, height and area."""
    found = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=connectivity)
    return np.asarray(found[1], np.int32), np.asarray(found[2], np.int32)


def fill(contour: NDArray[Any], shape: tuple[int, ...], corner: tuple[int, int] = (0, 0)) -> Mask:
    """What `contour` encloses, in a crop of `shape` that starts at `corner`."""
    mask = np.zeros(shape[:2], np.uint8)
    cv2.drawContours(mask, [contour], 0, (1,), cv2.FILLED, offset=(-corner[0], -corner[1]))
    return mask.view(bool)


def solid(mask: Mask) -> Mask:
    """The largest piece, with its holes filled."""
    edges = contours(mask)
    return fill(max(edges, key=cv2.contourArea), mask.shape) if edges else mask


def around(rect: Any, margin: int, shape: tuple[int, ...]) -> Window:
    """The window onto an (x, y, width, height) rectangle and a margin, within `shape`."""
    x, y, width, height = map(int, rect[:4])
    rows = slice(max(y - margin, 0), min(y + height + margin, shape[0]))
    return rows, slice(max(x - margin, 0), min(x + width + margin, shape[1]))


def slenderness(mask: Mask) -> float:
    """Roughly length over width, were the mask a strip: 3 for a disc and 4 for a square."""
    edges, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(edge, True) for edge in edges)
    return float(length**2 / (4 * max(int(np.count_nonzero(mask)), 1)))
