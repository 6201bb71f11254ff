"""Soft masks, with their moments and their outlines to a fraction of a pixel."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.region import Floats, Image, Ints, Mask

Singles = NDArray[np.float32]

FRINGE_PX = 3  # the widest anti-aliased edge that renderers draw
_FACING_UP = np.array([[-1], [0]], np.int32)
_MOMENTS = itemgetter("m00", "m10", "m01", "mu20", "mu11", "mu02")
# A point of an outline lies on the frame within these distances of its near and far sides.
NEAR_FRAME_PX, FAR_FRAME_PX = 0.1, 1.1


@dataclass(frozen=True)
class Moments:
    """Area, centroid and covariance (xx, xy, yy), one entry per shape."""

    area: Floats
    centroid_xy: Floats
    covariance: Floats

    @classmethod
    def of(cls, shapes: Sequence[NDArray[Any]], full: Floats | float = 1.0) -> "Moments":
        """Of polygons, or of images in which a covered pixel has the value `full`."""
        values = chain.from_iterable(map(_MOMENTS, map(cv2.moments, shapes)))
        rows = np.fromiter(values, float).reshape(-1, 6)
        means = rows[:, 1:] / np.maximum(rows[:, :1], 1e-9)
        return cls(rows[:, 0] / full, means[:, :2], means[:, 2:])


@dataclass(frozen=True)
class Outlines:
    """Closed outlines laid end to end: the one at `starts[i]` has `counts[i]` points.

    They are `overfull` if some edge is stronger than its object's inside, as a drawn line is.
    """

    x: Singles
    y: Singles
    starts: Ints
    counts: Ints
    overfull: bool = False

    def span(self, index: int) -> slice:
        return slice(self.starts[index], self.starts[index] + self.counts[index])

    def points(self, index: int) -> Singles:
        return np.column_stack([self.x[self.span(index)], self.y[self.span(index)]])


@dataclass(frozen=True)
class Silhouettes:
    """Objects as crops, each `full` where it covers a pixel and 0 where it does not.

    `corner_xy` places each crop in a picture of `size`. `traced` holds each one's outermost
    pixels in the picture, if they are known already. Moments and outlines are in the crop's own
    pixels, with centres at whole numbers.
    """

    size: tuple[int, int]
    covers: Sequence[Image]
    full: Floats
    corner_xy: Ints
    contacts: Sequence[Mask | None] | None = None
    traced: Sequence[NDArray[Any]] | None = None

    def __len__(self) -> int:
        return len(self.covers)

    @cached_property
    def moments(self) -> Moments:
        return Moments.of(self.covers, self.full)

    @cached_property
    def outlines(self) -> Outlines:
        """Each edge pixel, moved along its row or column by the share that is left uncovered."""
        contours = self.traced or [_trace(cover) for cover in self.covers]
        counts = np.fromiter(map(len, contours), np.intp)
        pixels = np.concatenate(self.covers, axis=None)
        firsts = [0, *accumulate(cover.size for cover in self.covers[:-1])]
        widths = [cover.shape[1] for cover in self.covers]
        ends = counts.cumsum()
        starts, last = ends - counts, ends - 1
        x0, y0 = self.corner_xy.T if self.traced else np.zeros((2, len(self)))
        each = np.array([x0, y0, widths, firsts, self.full], np.int32)
        each = each.repeat(counts, axis=1)
        xy = np.subtract(np.concatenate(contours).reshape(-1, 2).T, each[:2], order="C")
        stride, first, full = each[2:]

        chord = np.empty_like(xy)
        np.subtract(xy[:, 2:], xy[:, :-2], out=chord[:, 1:-1])
        # An outline starts at its top left, so its first point faces up.
        chord[:, starts] = _FACING_UP
        chord[:, last] = xy.take(starts, axis=1) - xy.take(last - 1, axis=1)
        run, rise = np.abs(chord)
        steep = rise > run
        inward = np.sign(chord[::-1]) * np.array([steep.view(np.int8), steep - np.int8(1)])

        at, step = first + xy[1] * stride + xy[0], inward[1] * stride + inward[0]
        seen = pixels.take(at)
        covered = seen.astype(np.float32)
        for _ in range(FRINGE_PX - 1):
            at += step
            seen = np.maximum(seen, pixels.take(at, mode="clip"))
            covered += seen
        depth = np.maximum(FRINGE_PX - 0.5 - covered / full.astype(np.float32), -0.5)
        x, y = xy.astype(np.float32) + depth * inward.astype(np.float32)
        return Outlines(x, y, starts, counts, overfull=bool(np.count_nonzero(seen > full)))

    def hidden(self, index: int) -> Mask:
        """Which points of an outline lie on the frame or against another object."""
        points = self.outlines.points(index)
        placed = points + self.corner_xy[index]
        hidden = ((placed < NEAR_FRAME_PX) | (placed > np.subtract(self.size, FAR_FRAME_PX))).any(
            axis=1
        )
        contact = self.contacts[index] if self.contacts else None
        if contact is not None:
            x, y = points.round().astype(int).clip(0, np.subtract(contact.shape[::-1], 1)).T
            hidden |= contact[y, x]
        return np.asarray(hidden)

    def maybe_hidden(self) -> Ints:
        """The objects that touch the frame or another object."""
        if self.contacts is None:
            return np.empty(0, np.intp)
        far_xy = self.corner_xy + [cover.shape[::-1] for cover in self.covers]
        framed = ((self.corner_xy <= 0) | (far_xy >= self.size)).any(axis=1)
        return np.flatnonzero(framed | np.array([c is not None for c in self.contacts], bool))


def _trace(cover: Image) -> NDArray[Any]:
    contours, _ = cv2.findContours(cover, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return max(contours, key=len, default=np.zeros((1, 1, 2), np.int32))
