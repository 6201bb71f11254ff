"""Boxes as (x0, y0, x1, y1) with exclusive ends. Arrays of them broadcast over their last axis."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from singleout.vision.region import Box

Window = tuple[slice, slice]
N = TypeVar("N", bound=float)


def areas(xyxy: ArrayLike) -> NDArray[Any]:
    boxes = np.asarray(xyxy)
    return np.asarray((boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1]))


def overlap_sides(one: ArrayLike, other: ArrayLike) -> NDArray[Any]:
    """How far two boxes overlap across and down; negative for a gap.

    >>> overlap_sides([0, 0, 4, 4], [3, 6, 9, 9]).tolist()
    [1, -2]
    """
    a, b = np.asarray(one), np.asarray(other)
    return np.asarray(np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2]))


def shared_area(one: ArrayLike, other: ArrayLike) -> NDArray[Any]:
    sides = np.maximum(overlap_sides(one, other), 0)
    return np.asarray(sides[..., 0] * sides[..., 1])


def iou(one: ArrayLike, other: ArrayLike) -> NDArray[Any]:
    """Intersection over union.

    >>> iou([[0, 0, 2, 2], [5, 5, 6, 6]], [0, 0, 4, 2]).tolist()
    [0.5, 0.0]
    """
    shared = shared_area(one, other)
    return np.asarray(shared / (areas(one) + areas(other) - shared))


def iou_table(rows: ArrayLike, columns: ArrayLike) -> NDArray[Any]:
    """`iou` of each of some boxes with each of some others."""
    return iou(np.asarray(rows)[:, None], columns)


def window(box: Box) -> Window:
    """The index that crops an image to `box`."""
    return slice(box[1], box[3]), slice(box[0], box[2])


def grown(box: Box, by: int, shape: Sequence[int]) -> Box:
    """`box` with a margin, kept within an image of this shape."""
    x0, y0, x1, y1 = box
    return max(0, x0 - by), max(0, y0 - by), min(shape[1], x1 + by), min(shape[0], y1 + by)


def enclosing(boxes: Sequence[tuple[N, N, N, N]]) -> tuple[N, N, N, N]:
    """The smallest box that holds all of `boxes`."""
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def moved(box: Box, across: int, down: int) -> Box:
    return box[0] + across, box[1] + down, box[2] + across, box[3] + down
