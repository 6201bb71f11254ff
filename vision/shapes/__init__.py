"""Graded fits of outlines to named shapes."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import cv2
import numpy as np

from singleout.vision.measurements import NAMED
from singleout.vision.region import Floats, Ints
from singleout.vision.shapes.arrows import arrow_heading
from singleout.vision.shapes.completion import complete
from singleout.vision.shapes.matching import FAMILIES, SHAPES, Match
from singleout.vision.shapes.notches import Notch, notches_of
from singleout.vision.shapes.silhouettes import Silhouettes, Singles
from singleout.vision.shapes.templates import POLYGONS

__all__ = ["NOTCHED", "SHAPES", "ShapeFits", "Silhouettes"]

SMALLEST_PX = 12  # in area: fewer pixels have no shape
HIDDEN_SHARE = (0.04, 0.7)  # of an outline: less changes nothing, and more leaves too little
MOST_COMPLETIONS = 400  # each takes milliseconds, so in a larger crowd only the largest get one
EXACT_PX = 0.12  # an outline this close to a template needs no other explanation
FAR_PX = 0.45  # an outline this far from every template may be something else
NOTCH_PX = 0.6  # a shallower dent is the pixel grid
NOTCHED = ("star", "cross", "heart", "arrow")
PERFECT = 0.97  # a fat arrow comes close to being a star
PLAINLY = 0.8  # the fit to one of those from which its notches are its own
CORNER_DEG = 32  # a gentler turn is part of a curve
IRREGULAR = 0.8  # the fit of a polygon with the right number of unequal sides

_ROWS = {name: row for row, name in enumerate(SHAPES)}
# What a straight cut makes of a circle or a triangle.
_OFFCUTS = [_ROWS["semicircle"], _ROWS["trapezoid"]]
_NOTCHED_FAMILIES = [row for row, name in enumerate(FAMILIES) if name in NOTCHED]
# With this share of its outline hidden, a shape that cutting makes is not believed.
CUT_SHARE = 0.15
# A whole shape must fit this well, and then wins unless its error is this many times the part's.
WHOLE_FIT, WHOLE_FAVOR = 0.9, 1.3
# An irregular polygon has an outline this long, and corners that stand out by this share of it.
SHORTEST_POLYGON_PX, CORNER_SHARE = 80, 0.012
# At this many points, its outline strays from its sides by this much, plus a share of its length.
STRAY_SAMPLES, STRAY_PX, STRAY_SHARE = 64, 0.3, 0.001


class ShapeFits(Mapping[str, Floats]):
    """Each shape's fit, in [0, 1], to each silhouette; worked out when first read."""

    def __init__(self, silhouettes: Silhouettes) -> None:
        self._silhouettes = silhouettes
        self._columns: dict[str, Floats] = {}

    def __getitem__(self, name: str) -> Floats:
        if name not in self._columns:
            row = _ROWS[name]
            column = self._whole.degrees(name) if len(self._silhouettes) else np.zeros(0)
            for index, degrees in self._revisions.items():
                column[index] = degrees[row]
            self._columns[name] = column
        return self._columns[name]

    def __contains__(self, name: object) -> bool:
        return name in _ROWS

    def __iter__(self) -> Iterator[str]:
        return iter(SHAPES)

    def __len__(self) -> int:
        return len(SHAPES)

    @property
    def all_whole(self) -> bool:
        """Whether every outline matches some template just as it is."""
        return not len(self._unmatched)

    @cached_property
    def dented(self) -> dict[int, list[Notch]]:
        """The notches, in its own crop, of each outline whose shape does not explain them."""
        dented = {}
        for index in self._inexact:
            if max(self[name][index] for name in NOTCHED) >= PLAINLY:
                continue
            if notches := notches_of(self._silhouettes.outlines.points(index), NOTCH_PX):
                dented[index] = notches
        return dented

    @cached_property
    def _inexact(self) -> list[int]:
        """The outlines that no template follows closely, plain stars and their like apart."""
        if not len(self._silhouettes):
            return []
        far = np.flatnonzero(self._whole.errors_px > FAR_PX).tolist()
        indices = sorted({*far, *self._unmatched.tolist()})
        return [i for i in indices if self._whole.families[_NOTCHED_FAMILIES, i].max() < PERFECT]

    @cached_property
    def _arrows(self) -> list[int]:
        return [i for i in self._inexact if arrow_heading(self._silhouettes.outlines.points(i))]

    @cached_property
    def _whole(self) -> Match:
        return Match(self._silhouettes)

    @cached_property
    def _unmatched(self) -> Ints:
        tiny = self._silhouettes.moments.area < SMALLEST_PX
        return np.asarray((tiny | (np.maximum.reduce(self._whole.families) < NAMED)).nonzero()[0])

    @cached_property
    def _revisions(self) -> dict[int, Floats]:
        """The fits to SHAPES of the objects that are partly hidden, irregular or tiny."""
        silhouettes = self._silhouettes
        if not len(silhouettes):
            return {}
        doubtful, area = silhouettes.maybe_hidden(), silhouettes.moments.area
        if self.all_whole and not len(doubtful) and not self._arrows:
            return {}
        table = np.array([self._whole.degrees(name) for name in SHAPES]).T
        for index in doubtful[np.argsort(-area[doubtful], kind="stable")[:MOST_COMPLETIONS]]:
            if area[index] >= SMALLEST_PX:
                table[index] = self._reconsider(index, table[index])
        for index in self._unmatched:
            if area[index] < SMALLEST_PX:
                table[index] = 0
            elif table[index].max() < NAMED:
                name = _irregular_polygon(silhouettes.outlines.points(index))
                table[index, [_ROWS[name]] if name else []] = IRREGULAR
        table[self._arrows] = np.equal(SHAPES, "arrow")
        revised = {*doubtful.tolist(), *self._unmatched.tolist(), *self._arrows}
        return {index: table[index] for index in revised}

    def _reconsider(self, index: int, whole: Floats) -> Floats:
        """An outline that touches something is whole, unless part of a shape explains it better."""
        hidden, moments = self._silhouettes.hidden(index), self._silhouettes.moments
        if not HIDDEN_SHARE[0] < hidden.mean() < HIDDEN_SHARE[1]:
            return whole
        offcut = whole.argmax() in _OFFCUTS and hidden.mean() > CUT_SHARE
        is_believed = whole.max() > WHOLE_FIT and not offcut
        error_px = self._whole.errors_px[index] if is_believed else np.inf
        if error_px < EXACT_PX:
            return whole
        points = self._silhouettes.outlines.points(index)
        part, part_px = complete(points, hidden, moments.centroid_xy[index], moments.area[index])
        if part.max() < NAMED:
            return np.maximum(whole, part)
        return whole if error_px < WHOLE_FAVOR * part_px + EXACT_PX / 4 else part


def _irregular_polygon(points: Singles) -> str | None:
    """The name of a convex outline that keeps close to a few long, straight sides."""
    length = cv2.arcLength(points, True)
    if length < SHORTEST_POLYGON_PX:  # any smaller blob is within a pixel of some polygon
        return None
    corners = cv2.approxPolyDP(points, CORNER_SHARE * length, True)
    name = next((name for name, count in POLYGONS.items() if count == len(corners)), None)
    if name is None or not cv2.isContourConvex(corners):
        return None
    sides = (np.roll(corners, 1, axis=0) - corners).reshape(-1, 2) @ np.array([1, 1j])
    if np.abs(np.angle(sides / np.roll(sides, 1), deg=True)).min() < CORNER_DEG:
        return None
    sample = points[:: len(points) // STRAY_SAMPLES + 1].tolist()
    stray = np.mean([abs(cv2.pointPolygonTest(corners, point, True)) for point in sample])
    return name if stray < STRAY_PX + STRAY_SHARE * length else None
