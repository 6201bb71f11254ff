"""From a photograph to its objects: propose outlines, score them, keep the best that fit."""

from dataclasses import replace

import cv2
import numpy as np

from singleout.vision.measure import reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.photo.appearance import measure_photo
from singleout.vision.photo.cues import examine
from singleout.vision.photo.outlines import as_xy, bounds, normals, resample, smooth, snap
from singleout.vision.photo.scorecard import chance, scorecards
from singleout.vision.photo.selection import MIN_CHANCE, credible, disjoint, judge_alone, rival_cues
from singleout.vision.photo.standing import Rays, with_depth
from singleout.vision.photo.view import PLAIN_EDGE, Array, View
from singleout.vision.region import Floats, Image, Region

# The fitted chance is that of this very outline being the best one, which is stricter than there
# being an object at all: at this chance there all but surely is.
SURE_CHANCE = 0.7
# The share of a picture that is plain edges, the objects' own apart: at most the first on a table,
# above the second in a street or a room.
TIDY, CLUTTERED = 0.12, 0.16
OWN_EDGE_PX = 3
# In clutter an outline may be a patch of anything, so only one this likely is vouched for.
CHANCES_IN_CLUTTER = (0.8, 0.92)
# Too little to be a match, and enough to be a rival.
DOUBTFUL = 0.42
# An outline that likely parts fill this far, with a notch of so many radians, may be a clump.
CLUMP_PARTS, CLUMP_NOTCH = 0.5, 1.4
# A narrower picture has no room for an object and a surface around it.
MIN_SIDE_PX = 8
OUTLINE_POINTS = 96
# Inlets narrower than this share of an object's girth are its texture, not its outline.
INLET_SHARE = 0.4
_SUBPIXEL_BITS = 4
# A wider inlet is part of the shape, however large that is.
WIDEST_INLET_PX = 6


def find_objects(
    image_rgb: Image, depth_m: Array | None = None, rays: Rays | None = None
) -> Measurements:
    """Find and measure the objects that lie on a surface, in reading order.

    `depth_m` is aligned with the picture and has NaN for holes. `rays` is the camera's geometry.
    """
    regions, confidence = segment(image_rgb, depth_m, rays)
    return replace(measure_photo(image_rgb, regions), confidence=confidence)


def segment(
    image_rgb: Image, depth_m: Array | None = None, rays: Rays | None = None
) -> tuple[list[Region], Floats]:
    """The objects' regions in reading order, and how surely each is an object."""
    view = View.of(image_rgb)
    contours, confidence = _find(view)
    if depth_m is not None and rays is not None and min(view.size) >= MIN_SIDE_PX:
        contours, confidence = with_depth(contours, confidence, depth_m, rays, view.size)
    if not contours:
        return [], confidence
    outlines = smooth(resample([_mended(contour) for contour in contours], OUTLINE_POINTS))
    outlines = smooth(snap(outlines, view.edges, reach=4))
    regions = _fill(outlines, view.size, (image_rgb.shape[1], image_rgb.shape[0]))
    order = reading_order([region.xyxy for region in regions])
    return [regions[index] for index in order], confidence[order]


def _find(view: View) -> tuple[list[Array], Floats]:
    if min(view.size) < MIN_SIDE_PX:
        return [], np.empty(0)
    (found, cues, colors), cards = examine(view), scorecards("objects")
    if not len(found):
        return [], np.empty(0)
    rows, log_odds = judge_alone(cues, cards)
    if not len(rows):
        return [], np.empty(0)
    found, cues = found.take(rows), {name: cue[rows] for name, cue in cues.items()}
    rivalry = rival_cues(found.points, colors[rows], cues, log_odds)
    chances = chance(cards["among_rivals"](rivalry))
    rows, chances = disjoint(found, chances * credible(chances, cues | rivalry), view.size)
    contours = found.take(rows).contours
    confidence = _confidence(chances, _clutter(view, contours))
    is_clump = (rivalry["share_in_parts"] > CLUMP_PARTS) & (cues["sharpest_notch"] > CLUMP_NOTCH)
    confidence[is_clump[rows]] = DOUBTFUL
    return contours, confidence


def _clutter(view: View, contours: list[Array]) -> float:
    unexplained = (view.edges > PLAIN_EDGE).view(np.uint8)
    cv2.drawContours(unexplained, contours, -1, 0, cv2.FILLED)
    cv2.drawContours(unexplained, contours, -1, 0, OWN_EDGE_PX)
    return cv2.countNonZero(unexplained) / unexplained.size


def _confidence(chances: Floats, clutter: float) -> Floats:
    ceiling = np.maximum(
        np.interp(clutter, [TIDY, CLUTTERED], [1, DOUBTFUL]),
        np.interp(chances, CHANCES_IN_CLUTTER, [DOUBTFUL, 1]),
    )
    return np.interp(chances, [MIN_CHANCE, SURE_CHANCE], [MIN_CHANCE, 1]).clip(DOUBTFUL, ceiling)


def _mended(contour: Array) -> Array:
    """The contour with its narrow inlets closed."""
    reach = min(round(INLET_SHARE * cv2.contourArea(contour) / len(contour)), WIDEST_INLET_PX)
    if reach < 1:
        return contour
    x, y, w, h = cv2.boundingRect(contour - reach - 1)
    mask = np.zeros((h + 2 * reach + 2, w + 2 * reach + 2), np.uint8)
    cv2.fillPoly(mask, [contour], 1, offset=(-x, -y))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2)
    closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, disc)
    return max(
        cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE, offset=(x, y))[0],
        key=len,
    )


def _fill(outlines: Array, working_size: tuple[int, int], size: tuple[int, int]) -> list[Region]:
    """Fill the outlines at the photograph's own size."""
    scale = np.divide(size, working_size)
    points = (outlines.real + 0.5) * scale[0] + 1j * (outlines.imag + 0.5) * scale[1] - 0.5 - 0.5j
    # fillPoly also paints the pixels that the outline merely passes through.
    points -= 0.5 * normals(points, 2)
    points = np.clip(points.real, 0, size[0] - 1) + 1j * np.clip(points.imag, 0, size[1] - 1)
    boxes = bounds(points).astype(int)
    corners = np.rint((as_xy(points) - boxes[:, None, :2]) * 2**_SUBPIXEL_BITS).astype(np.int32)
    regions = []
    for (x0, y0, x1, y1), polygon in zip(boxes.tolist(), corners, strict=True):
        mask = np.zeros((y1 + 1 - y0, x1 + 1 - x0), np.uint8)
        cv2.fillPoly(mask, [polygon], 1, shift=_SUBPIXEL_BITS)
        regions.append(Region((x0, y0, x1 + 1, y1 + 1), mask.view(bool)))
    return regions
