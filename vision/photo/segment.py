"""From a photograph to its objects: propose outlines, score them, keep the best that fit together."""

from dataclasses import replace

import cv2
import numpy as np

from singleout.vision.measure import reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.photo.candidates import propose, resample, snap
from singleout.vision.photo.cues import outline_cues
from singleout.vision.photo.regions import measure_photo
from singleout.vision.photo.scorecard import chance, scorecards
from singleout.vision.photo.selection import contenders, disjoint, rival_cues
from singleout.vision.photo.view import Array, View
from singleout.vision.region import Floats, Image, Region

MIN_CHANCE = 0.3
OUTLINE_POINTS = 96
_SUBPIXEL_BITS = 4


def survey(image_rgb: Image) -> Measurements:
    """Find and measure the objects that lie on a surface, in reading order."""
    regions, confidence = segment(image_rgb)
    return replace(measure_photo(image_rgb, regions), confidence=confidence)


def segment(image_rgb: Image) -> tuple[list[Region], Floats]:
    """The objects' regions in reading order, and how surely each is an object."""
    view, cards = View.of(image_rgb), scorecards("objects")
    found = propose(view)
    if not len(found):
        return [], np.empty(0)
    cues, tones = outline_cues(found, view)
    log_odds = cards["alone"](cues)
    rows = contenders(log_odds)
    if not len(rows):
        return [], np.empty(0)
    found, cues = found.take(rows), {name: cue[rows] for name, cue in cues.items()}
    chances = chance(cards["among_rivals"](cues | rival_cues(found, tones[rows], log_odds[rows])))
    rows = disjoint(found, chances, view.size, MIN_CHANCE)
    if not len(rows):
        return [], np.empty(0)
    outlines = _smooth(resample(found.take(rows).contours, OUTLINE_POINTS))
    outlines = _smooth(snap(outlines, view.edges, reach=4))
    size = image_rgb.shape[1], image_rgb.shape[0]
    regions = [_region(outline, view.size, size) for outline in outlines]
    order = reading_order([region.xyxy for region in regions])
    return [regions[index] for index in order], np.interp(
        chances[rows[order]], [0.3, 0.7], [0.3, 1]
    )


def _smooth(points: Array) -> Array:
    return np.asarray((np.roll(points, 1, axis=1) + 2 * points + np.roll(points, -1, axis=1)) / 4)


def _region(outline: Array, working_size: tuple[int, int], size: tuple[int, int]) -> Region:
    """Fill an outline at the photograph's own size."""
    xy = (np.c_[outline.real, outline.imag] + 0.5) * np.divide(size, working_size) - 0.5
    # fillPoly also paints the pixels that the outline merely passes through.
    xy -= 0.5 * np.clip(xy - xy.mean(axis=0), -1, 1)
    xy = np.clip(xy, 0, np.subtract(size, 1))
    (x0, y0), (x1, y1) = np.rint([xy.min(axis=0), xy.max(axis=0)]).astype(int).tolist()
    mask = np.zeros((y1 + 1 - y0, x1 + 1 - x0), np.uint8)
    corners = np.rint((xy - (x0, y0)) * 2**_SUBPIXEL_BITS).astype(np.int32)
    cv2.fillPoly(mask, [corners], 1, shift=_SUBPIXEL_BITS)
    return Region((x0, y0, x1 + 1, y1 + 1), mask.view(bool))
