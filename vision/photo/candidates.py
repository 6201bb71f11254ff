"""Closed outlines that might be objects: many, overlapping, and mostly wrong."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from singleout.vision.boxes import iou_table
from singleout.vision.masks import disc, square
from singleout.vision.photo.outlines import area, bounds, resample, snap
from singleout.vision.photo.view import PLAIN_EDGE, Array, View, sample

POINTS = 32
# Bounds the time spent on gravel or noise. The outlines on the strongest edges are kept.
MAX_OUTLINES = 4000
MAX_CUT_OUTLINES = 100
MAX_CUTS = 5
# Anything smaller than about 5 x 5 working pixels is grain.
MIN_OUTLINE_PX = 16
MIN_AREA_PX = 20
# Anything larger is the surface.
MAX_SHARE_OF_FRAME = 0.8
# 4 pi area / perimeter^2, which is 1 for a disc and 0.15 for a pencil. Less is a crack or a tangle.
MIN_COMPACTNESS = 0.08
# An outline on weaker edges than this, on average, only follows a gradient of light.
MIN_EDGE = 3.5
# Closer thresholds than this would trace the noise.
MIN_LEVEL_STEP = 9
# A threshold that is crossed more often than this, per pixel, runs through a surface's grain.
MAX_SPECKLE = 0.09
# A cut may be this many times as long as the two notches that it joins are deep.
MAX_CUT_PER_DEPTH = 4
# A ridge is what stands above this share of the mean edge in a window this wide.
RIDGE_BASE, RIDGE_WINDOW_PX = 0.8, 7
# The levels tried stay this many steps clear of a plane's least and greatest values.
FIRST_LEVEL, LAST_LEVEL = 0.7, 0.4
# Outlines whose boxes overlap this much are repeats.
REPEAT_OVERLAP = 0.85
# A neck's notches are this deep, or the outline's length over this.
NOTCH_PX, NOTCHES_PER_OUTLINE = 1.5, 150


@dataclass(frozen=True)
class Candidates:
    """`points` holds POINTS of each of `contours`, moved onto the nearest edge.

    `cuts` is how many times a larger outline was cut to give this one. `learned` marks the
    network's own outlines.
    """

    contours: list[Array]
    points: Array
    cuts: Array
    learned: Array

    def __len__(self) -> int:
        return len(self.points)

    def take(self, rows: Array) -> "Candidates":
        contours = [self.contours[row] for row in rows.tolist()]
        return Candidates(contours, self.points[rows], self.cuts[rows], self.learned[rows])


def propose(view: View, learned: list[Array]) -> Candidates:
    """The network's contours, and finer ones: from thresholds, from watersheds, and from cuts."""
    fine = [contour for mask in _fine_masks(view) for contour in _contours(mask)]
    coarse = [2 * contour for mask in _coarse_masks(view) for contour in _contours(mask)]
    near_edges = cv2.dilate(view.edges, square(1))
    whole = _distinct([(contour, 0) for contour in fine + coarse], near_edges)
    pieces = [piece for contour in _worth_cutting(whole, near_edges) for piece in _pieces(contour)]
    cut = _distinct(pieces, near_edges)
    own = _distinct([(contour, 0) for contour in learned], near_edges, min_edge=0)
    points = np.concatenate([whole.points, cut.points, own.points])
    if not len(points):
        return whole
    found = Candidates(
        whole.contours + cut.contours + own.contours,
        snap(points, view.edges, reach=2),
        np.concatenate([whole.cuts, cut.cuts, own.cuts]),
        np.arange(len(points)) >= len(points) - len(own),
    )
    return found.take(np.flatnonzero(area(found.points) >= MIN_AREA_PX))


def _fine_masks(view: View) -> Iterator[Array]:
    red, green, blue = cv2.split(view.rgb)
    chroma = cv2.subtract(cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue))
    yield from _levels(chroma, 4)
    # Most of a picture is not an edge, so the median edge is its grain, which walls must top.
    grain = float(np.median(view.edges[::8, ::8]))
    yield view.edges > max(12, 2.5 * grain)
    yield view.edges > max(21, 4 * grain)
    yield view.color_edges > max(13, 2.5 * grain)
    ridges = _ridges(view.edges)
    yield ridges > max(1.8, grain)
    yield ridges > max(4, 1.7 * grain)
    yield _ridges(view.color_edges) > max(3, 1.2 * grain)


def _coarse_masks(view: View) -> Iterator[Array]:
    """Masks at half the size, which costs a quarter and smooths texture away."""
    half = tuple((side + 1) // 2 for side in view.size)
    tones, edges = cv2.resize(view.tones, half), cv2.resize(view.edges, half)
    red_green, yellow_blue, lightness = cv2.split(tones)
    yield from _levels(cv2.addWeighted(yellow_blue, 0.9, red_green, -0.5, 77), 8)
    yield from _levels(lightness, 8)
    for busy in (edges > 4, edges > 7):
        # A textured object is a patch of edges, where an outline or a cable is only a line.
        filled = cv2.morphologyEx(busy.view(np.uint8), cv2.MORPH_CLOSE, square(1))
        yield cv2.erode(cv2.morphologyEx(filled, cv2.MORPH_OPEN, disc(5)), square(1)[1:, 1:])
    for calm in (edges < 4, edges < 8):
        # Flooding from the calm patches closes outlines that have gaps.
        _, basins = cv2.connectedComponents(
            cv2.erode(calm.view(np.uint8), square(1)), connectivity=4
        )
        cv2.watershed(tones, basins)
        yield cv2.dilate((basins < 0).view(np.uint8), square(1)[1:, 1:])


def _levels(plane: Array, count: int) -> Iterator[Array]:
    low, high, _, _ = cv2.minMaxLoc(plane)
    step = max(MIN_LEVEL_STEP, (high - low) / count)
    for level in np.arange(low + FIRST_LEVEL * step, high - LAST_LEVEL * step, step).tolist():
        mask = plane > int(level)
        rows = mask[::4]
        if np.count_nonzero(rows[:, 1:] != rows[:, :-1]) <= MAX_SPECKLE * rows.size:
            yield mask


def _ridges(edges: Array) -> Array:
    """How far each edge stands above its surroundings, so that texture raises the bar."""
    return cv2.scaleAdd(cv2.blur(edges, (RIDGE_WINDOW_PX, RIDGE_WINDOW_PX)), -RIDGE_BASE, edges)


def _contours(mask: Array) -> list[Array]:
    """The outlines of the mask's patches and of its holes alike."""
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    least, most = MIN_COMPACTNESS / (4 * math.pi), MAX_SHARE_OF_FRAME * mask.size
    return [
        contour
        for contour in contours
        if (length := len(contour)) >= MIN_OUTLINE_PX
        and max(MIN_AREA_PX, least * length**2) <= cv2.contourArea(contour) < most
    ]


def _distinct(
    outlines: list[tuple[Array, int]], edges: Array, min_edge: float = MIN_EDGE
) -> Candidates:
    """Of (contour, cuts) with about the same box and area, the one on the strongest edges.

    They come strongest first.
    """
    if not outlines:
        return Candidates([], np.empty((0, POINTS), np.complex64), np.empty(0), np.empty(0, bool))
    contours = [contour for contour, _ in outlines]
    points = resample(contours, POINTS)
    strength, areas = np.log1p(sample(edges, points)).mean(axis=1), area(points)
    rows = np.argsort(-strength, kind="stable")[:MAX_OUTLINES]
    rows = rows[(areas[rows] >= MIN_AREA_PX) & (strength[rows] > math.log1p(min_edge))]
    half_octaves = np.round(2 * np.log2(areas[rows]))
    cell_px = np.maximum(2, 2 ** (half_octaves / 4) / 8)
    cells = np.c_[half_octaves, bounds(points)[rows] // cell_px[:, None]].astype(np.int64)
    _, first = np.unique(cells @ 4096 ** np.arange(5), return_index=True)
    rows = rows[np.sort(first)]
    cuts = np.array([outlines[row][1] for row in rows.tolist()])
    return Candidates(
        [contours[row] for row in rows.tolist()], points[rows], cuts, np.zeros(len(rows), bool)
    )


def _worth_cutting(found: Candidates, edges: Array) -> list[Array]:
    """Outlines on plain edges, and of those that are roughly the same only the first two."""
    if not len(found):
        return []
    rows = np.flatnonzero(np.sort(sample(edges, found.points), axis=1)[:, POINTS // 4] > PLAIN_EDGE)
    lengths = np.array([len(contour) for contour in found.contours])
    rows = rows[lengths[rows] >= 2 * MIN_OUTLINE_PX][:MAX_CUT_OUTLINES]
    boxes = bounds(found.points[rows])
    repeats = np.tril(iou_table(boxes, boxes) > REPEAT_OVERLAP, -1).sum(axis=1)
    return [found.contours[row] for row in rows[repeats < 2].tolist()]


def _pieces(contour: Array, cuts: int = 1) -> Iterator[tuple[Array, int]]:
    """Cut an outline between notches that face each other, as where objects touch, then again."""
    neck = _neck(contour) if len(contour) >= 2 * MIN_OUTLINE_PX and cuts <= MAX_CUTS else None
    if neck is None:
        return
    start, end, length = neck
    along = np.arange(1, length)[:, None, None] / length
    line = (contour[end] + along * (contour[start] - contour[end]) + 0.5).astype(np.int32)
    for parts in (
        (contour[start : end + 1], line),
        (contour[end:], contour[: start + 1], line[::-1]),
    ):
        piece = np.concatenate(parts)
        yield piece, cuts
        yield from _pieces(piece, cuts + 1)


def _neck(contour: Array) -> tuple[int, int, int] | None:
    """The two points between which to cut, and the cut's length."""
    # Sorted, because OpenCV refuses a hull out of order, as that of a pinched outline can be.
    hull = np.sort(cv2.convexHull(contour, returnPoints=False), axis=0)
    defects = cv2.convexityDefects(contour, hull)
    if defects is None:
        return None
    # Depths come in 256ths of a pixel.
    least = 256 * max(NOTCH_PX, len(contour) / NOTCHES_PER_OUTLINE)
    rows: list[list[int]] = defects.reshape(-1, 4).astype(int).tolist()
    deep = sorted([(depth, at) for _, _, at, depth in rows if depth > least])
    if len(deep) < 2:
        return None
    notches = sorted((at, depth / 256, contour[at, 0].tolist()) for depth, at in deep[-4:])
    best, neck = float(MAX_CUT_PER_DEPTH), None
    for (start, depth_a, a), (end, depth_b, b) in combinations(notches, 2):
        length, arc = math.dist(a, b), min(end - start, len(contour) - end + start)
        if arc >= max(MIN_OUTLINE_PX, 2 * length) and length < best * (depth_a + depth_b):
            best, neck = length / (depth_a + depth_b), (start, end, max(2, int(length)))
    return neck
