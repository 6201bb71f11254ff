"""Geometry on many closed outlines at once, each a row of complex points x + iy."""

from collections.abc import Sequence

import cv2
import numpy as np

from singleout.vision.photo.view import Array, as_xy, sample

FRAME_PX = 2.5  # snapping moves a point this far in
_OFFSETS_PX = np.arange(-2, 3, dtype=np.float32)


def resample(contours: Sequence[Array], count: int) -> Array:
    """`count` evenly spaced points on each of OpenCV's dense contours, all turning the same way."""
    lengths = np.array([len(contour) for contour in contours])
    picks = (np.cumsum(lengths) - lengths)[:, None] + lengths[:, None] * np.arange(count) // count
    pixels = np.concatenate(contours).reshape(-1, 2).take(picks, axis=0)
    points = pixels.astype(np.float32).view(np.complex64)[..., 0]
    return np.asarray(np.where(area(points)[:, None] < 0, points[:, ::-1], points))


def ahead(points: Array, steps: int) -> Array:
    """For each point, the one that many steps further round."""
    return np.concatenate([points[:, steps:], points[:, :steps]], axis=1)


def area(points: Array) -> Array:
    """The area inside each outline.

    >>> area(np.array([[0, 2, 2 + 3j, 3j]])).tolist()
    [6.0]
    """
    return np.asarray((points.conj() * ahead(points, 1)).imag.sum(axis=1) / 2)


def bounds(points: Array) -> Array:
    """Each outline's box, N x 4."""
    # NumPy reduces across rows much faster than along short ones.
    x, y = np.ascontiguousarray(points.real.T), np.ascontiguousarray(points.imag.T)
    return np.asarray(np.stack([x.min(0), y.min(0), x.max(0), y.max(0)], axis=1) + 0.5)


def share_on_frame(points: Array, size: tuple[int, int]) -> Array:
    """How much of each outline runs along the edge of a picture of this size."""
    xy = as_xy(points)
    on_frame = (xy < FRAME_PX) | (xy > np.subtract(size, 1 + FRAME_PX))
    return np.asarray(on_frame.any(axis=2).mean(axis=1))


def solidity(points: Array) -> Array:
    """Each outline's area as a share of its convex hull's."""
    hulls = np.array([cv2.contourArea(cv2.convexHull(outline)) for outline in as_xy(points)])
    return np.asarray(np.clip(area(points) / (hulls + 1e-3), 0, 1))


def normals(points: Array, reach: int) -> Array:
    """Unit vectors pointing out of each outline, judged over `reach` points on either side."""
    along = ahead(points, reach) - ahead(points, -reach)
    return np.asarray(along * (-1j * (1 / (np.abs(along) + 1e-6))))


def smooth(points: Array) -> Array:
    return np.asarray((ahead(points, -1) + 2 * points + ahead(points, 1)) * 0.25)


def snap(points: Array, edges: Array, reach: int) -> Array:
    """Move each point across its outline, by up to 2 px, to where the edge is strongest."""
    outward = normals(points, reach)
    across = np.concatenate([points + offset * outward for offset in _OFFSETS_PX], axis=1)
    weights = np.square(np.square(sample(edges, across))).reshape(len(points), len(_OFFSETS_PX), -1)
    return np.asarray(points + _OFFSETS_PX @ weights / (weights.sum(axis=1) + 1e-6) * outward)
