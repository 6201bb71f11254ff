"""Closed outlines that might be objects: many, overlapping, and mostly wrong."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from singleout.vision.photo.view import Array, View, sample
from singleout.vision.region import MAX_OBJECTS

POINTS = 32
MIN_OUTLINE_PX = 16
MIN_AREA_PX = 20
# Area over perimeter squared, 1 for a disc. A pencil has 0.15; less is a crack or a tangle.
MIN_COMPACTNESS = 0.08
LEVELS = 7
MIN_LEVEL_STEP = 9
_SQUARE = np.ones((3, 3), np.uint8)
OFF = set()


@dataclass(frozen=True)
class Candidates:
    """`points` (N x POINTS, as x + iy) lie on the nearest edge, in order round each of `contours`.

    `votes` counts the outlines, found in other ways, that were about the same.
    """

    contours: list[Array]
    points: Array
    votes: Array

    def __len__(self) -> int:
        return len(self.points)

    @property
    def xyxy(self) -> Array:
        x, y = self.points.real, self.points.imag
        return np.stack([x.min(1), y.min(1), x.max(1), y.max(1)], axis=1) + 0.5

    def take(self, rows: Array) -> "Candidates":
        return Candidates([self.contours[row] for row in rows], self.points[rows], self.votes[rows])


def propose(view: View) -> Candidates:
    """Outlines from thresholds of colour, thresholds of edge strength, and watersheds."""
    contours = [contour for mask in _masks(view) for contour in _contours(mask)]
    if "cut" not in OFF:
        contours += [piece for contour in contours for piece in _pieces(contour)]
    if not contours:
        return Candidates([], np.empty((0, POINTS), np.complex64), np.empty(0))
    contours = sorted(contours, key=len, reverse=True)[: 2 * MAX_OBJECTS]
    found = Candidates(
        contours, snap(resample(contours, POINTS), view.edges), np.ones(len(contours))
    )
    return _distinct(found, view)


def resample(contours: list[Array], count: int) -> Array:
    """`count` evenly spaced points on each contour, all turning the same way."""
    lengths = np.array([len(contour) for contour in contours])
    picks = (np.cumsum(lengths) - lengths)[:, None] + lengths[:, None] * np.arange(count) // count
    points = np.concatenate(contours).reshape(-1, 2)[picks].astype(np.float32).view(np.complex64)
    points = points[..., 0]
    return np.where(area(points)[:, None] < 0, points[:, ::-1], points)


def area(points: Array) -> Array:
    return np.asarray((points.conj() * np.roll(points, -1, axis=1)).imag.sum(axis=1) / 2)


def normals(points: Array, reach: int = 1) -> Array:
    """Unit vectors pointing out of each outline."""
    along = np.roll(points, -reach, axis=1) - np.roll(points, reach, axis=1)
    return np.asarray(along * (-1j / (np.abs(along) + 1e-6)))


def snap(points: Array, edges: Array, reach: int = 2) -> Array:
    """Move each point across its outline, by up to 2 px, to where the edge is strongest."""
    outward = normals(points, reach)
    total, moment = np.float32(1e-6), np.float32(0)
    for offset in (-2, -1, 0, 1, 2):
        weight = np.square(np.square(sample(edges, points + offset * outward)))
        total, moment = total + weight, moment + offset * weight
    return np.asarray(points + moment / total * outward)


def _masks(view: View) -> Iterator[Array]:
    red, green, blue = cv2.split(view.rgb)
    value = cv2.max(cv2.max(red, green), blue)
    chroma = cv2.subtract(value, cv2.min(cv2.min(red, green), blue))
    red_green, yellow_blue, _ = cv2.split(view.tones)
    green_blue = cv2.addWeighted(yellow_blue, 0.9, red_green, -0.5, 77)
    for name, plane in dict(v=value, c=chroma, rg=red_green, gb=green_blue).items():
        if name in OFF:
            continue
        low, high, _, _ = cv2.minMaxLoc(plane)
        step = max(MIN_LEVEL_STEP, (high - low) / LEVELS)
        for level in np.arange(low + 0.7 * step, high - 0.4 * step, step):
            yield plane > level
    # An edge counts by how far it stands above its surroundings, so texture raises the bar.
    ridges = cv2.scaleAdd(cv2.blur(view.edges, (7, 7)), -0.8, view.edges)
    for name, walls in dict(
        r1=ridges > 0.9,
        r2=ridges > 2,
        r5=ridges > 5,
        e21=view.edges > 21,
        c6=view.color_edges > 6,
        c13=view.color_edges > 13,
    ).items():
        if name not in OFF:
            yield walls
    for name, calm in dict(wr=ridges < 2, w3=view.edges < 3.5, w12=view.edges < 12).items():
        if name in OFF:
            continue
        # Flooding from the calm patches closes outlines that have gaps.
        _, basins = cv2.connectedComponents(cv2.erode(calm.view(np.uint8), _SQUARE), connectivity=4)
        cv2.watershed(view.tones, basins)
        yield cv2.dilate((basins < 0).view(np.uint8), _SQUARE[1:, 1:])


def _contours(mask: Array) -> Iterator[Array]:
    for contour in cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        length = len(contour)
        if length >= MIN_OUTLINE_PX:
            least = max(MIN_AREA_PX, MIN_COMPACTNESS * length**2 / (4 * np.pi))
            if least <= cv2.contourArea(contour) < 0.8 * mask.size:
                yield contour


def _pieces(contour: Array, cuts: int = 3) -> Iterator[Array]:
    """Cut an outline between two notches that face each other, as where objects touch."""
    if len(contour) < 40 or not cuts:
        return
    try:
        notches = cv2.convexityDefects(
            contour, np.sort(cv2.convexHull(contour, returnPoints=False), axis=0)
        )
    except cv2.error:
        return
    if notches is None:
        return
    notches = notches.reshape(-1, 4).tolist()
    deep = sorted(
        ((n[3] / 256, n[2]) for n in notches if n[3] > 256 * max(1.5, len(contour) / 150)),
        reverse=True,
    )[:4]
    best = None
    for k, (d1, i) in enumerate(deep):
        for d2, j in deep[:k]:
            gap = float(np.hypot(*(contour[i, 0] - contour[j, 0])))
            arc = min(abs(i - j), len(contour) - abs(i - j))
            if arc >= 16 and gap < 0.5 * arc and (best is None or gap / (d1 + d2) < best[0]):
                best = gap / (d1 + d2), min(i, j), max(i, j), gap
    if best is None or best[0] > 4:
        return
    _, i, j, gap = best
    t = np.arange(1, max(2, int(gap)))[:, None, None] / max(2, int(gap))
    line = (contour[j] + t * (contour[i] - contour[j]) + 0.5).astype(np.int32)
    for piece in (
        np.concatenate([contour[i : j + 1], line]),
        np.concatenate([contour[j:], contour[: i + 1], line[::-1]]),
    ):
        if cv2.contourArea(piece) > MIN_AREA_PX:
            yield piece
            yield from _pieces(piece, cuts - 1)


def _distinct(found: Candidates, view: View) -> Candidates:
    """Of outlines with about the same box and area, keep the one on the strongest edges."""
    areas = area(found.points)
    strength = np.log1p(sample(view.edges, found.points)).mean(axis=1)
    rows = np.argsort(-strength, kind="stable")
    rows = rows[(areas[rows] >= MIN_AREA_PX) & (strength[rows] > 1.2)]
    octave = np.round(np.log2(areas[rows]) * 2)
    cell_px = np.maximum(2, 2 ** (octave / 4) / 8)
    cells = np.c_[octave, found.xyxy[rows] // cell_px[:, None]].astype(np.int64)
    _, first, votes = np.unique(cells @ 4096 ** np.arange(5), return_index=True, return_counts=True)
    kept = found.take(rows[first])
    return Candidates(kept.contours, kept.points, votes)
