"""Graded fits of outlines to named shapes."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import cv2
import numpy as np

from singleout.vision.measurements import NAMED
from singleout.vision.region import Floats
from singleout.vision.shapes.completion import complete
from singleout.vision.shapes.matching import SHAPES, match
from singleout.vision.shapes.silhouettes import Silhouettes, Singles
from singleout.vision.shapes.templates import POLYGONS

__all__ = ["SHAPES", "ShapeFits", "Silhouettes"]

SMALLEST_PX = 12  # in area: fewer pixels have no shape
HIDDEN_SHARE = (0.04, 0.7)  # of an outline: less changes nothing, and more leaves too little
MOST_COMPLETIONS = 400  # each takes milliseconds, so in a larger crowd only the largest get one
IRREGULAR = 0.8  # the fit of a polygon with the right number of unequal sides

_ROWS = {name: row for row, name in enumerate(SHAPES)}
# What a straight cut makes of a circle or a triangle.
_OFFCUTS = [_ROWS["semicircle"], _ROWS["trapezoid"]]


class ShapeFits(Mapping[str, Floats]):
    """Each shape's fit, in [0, 1], to each silhouette; worked out when first read."""

    def __init__(self, silhouettes: Silhouettes) -> None:
        self._silhouettes = silhouettes

    def __getitem__(self, name: str) -> Floats:
        row = _ROWS[name]
        return np.asarray(self.table[row])

    def __contains__(self, name: object) -> bool:
        return name in _ROWS

    def __iter__(self) -> Iterator[str]:
        return iter(SHAPES)

    def __len__(self) -> int:
        return len(SHAPES)

    @cached_property
    def table(self) -> Floats:
        """SHAPES x N."""
        silhouettes = self._silhouettes
        if not len(silhouettes):
            return np.zeros((len(SHAPES), 0))
        whole, area = match(silhouettes), silhouettes.moments.area
        degrees = whole.degrees
        doubtful = sorted(silhouettes.maybe_hidden().tolist(), key=lambda index: -area[index])
        for index in doubtful[:MOST_COMPLETIONS]:
            if area[index] >= SMALLEST_PX:
                degrees[:, index] = self._reconsider(
                    index, degrees[:, index], whole.error_px[index]
                )
        for index in (degrees.max(axis=0) < NAMED).nonzero()[0]:
            if name := _irregular_polygon(silhouettes.outlines.points(index)):
                degrees[_ROWS[name], index] = IRREGULAR
        degrees *= area >= SMALLEST_PX
        return degrees

    def _reconsider(self, index: int, whole: Floats, error_px: float) -> Floats:
        """An outline that touches something is whole, unless part of a shape explains it better."""
        hidden, moments = self._silhouettes.hidden(index), self._silhouettes.moments
        if not HIDDEN_SHARE[0] < hidden.mean() < HIDDEN_SHARE[1]:
            return whole
        offcut = whole.argmax() in _OFFCUTS and hidden.mean() > 0.15
        if whole.max() > 0.9 and error_px < 0.12 and not offcut:
            return whole
        points = self._silhouettes.outlines.points(index)
        part = complete(points, hidden, moments.centroid_xy[index], moments.area[index])
        if part.degrees.max() < NAMED:
            return np.maximum(whole, part.degrees)
        if whole.max() > 0.9 and error_px < 1.3 * part.error_px + 0.03 and not offcut:
            return whole
        return part.degrees


def _irregular_polygon(points: Singles) -> str | None:
    """The name of a convex outline that keeps close to a few long, straight sides."""
    length = cv2.arcLength(points, True)
    if length < 80:  # any smaller blob is within a pixel of some polygon
        return None
    corners = cv2.approxPolyDP(points, 0.012 * length, True)
    name = next((name for name, sides in POLYGONS.items() if sides == len(corners)), None)
    if name is None or not cv2.isContourConvex(corners):
        return None
    sample = points[:: len(points) // 64 + 1].tolist()
    stray = np.mean([abs(cv2.pointPolygonTest(corners, point, True)) for point in sample])
    return name if stray < 0.3 + 0.001 * length else None
