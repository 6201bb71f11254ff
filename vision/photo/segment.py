"""From a photograph to its objects: propose outlines, score them, keep the best that fit."""

import cv2
import numpy as np

from singleout.vision.given import Detections
from singleout.vision.masks import disc, longest_contour
from singleout.vision.measure import reading_order
from singleout.vision.photo.clumps import parted
from singleout.vision.photo.cues import examine
from singleout.vision.photo.outlines import bounds, normals, resample, smooth, snap
from singleout.vision.photo.selection import credible, disjoint, judge_alone, rival_cues
from singleout.vision.photo.standing import Rays, with_depth
from singleout.vision.photo.view import PLAIN_EDGE, Array, View, as_xy
from singleout.vision.region import Floats, Image, Region
from singleout.vision.scorecard import chance, scorecards

# The fitted chance is that of this very outline being the best one, which is stricter than there
# being an object at all. These are the chances of that, at each of those.
OUTLINE_CHANCES, OBJECT_CHANCES = (0.0, 0.3, 0.7), (0.3, 0.45, 1.0)
# The share of a picture that is plain edges, the objects' own apart: at most the first on a table,
# above the second in a street or a room.
TIDY, CLUTTERED = 0.12, 0.16
OWN_EDGE_PX = 3
# In clutter an outline is mostly a patch of something, unless it is as likely as these.
CHANCES_IN_CLUTTER, OBJECTS_IN_CLUTTER = (0.8, 0.92), 0.35
# The share of the things in a picture that are found: on a tidy table, and in clutter.
FOUND_SHARES = 0.93, 0.3
# An outline that likely parts fill this far, with a notch of so many radians, is seldom one thing.
CLUMP_PARTS, CLUMP_NOTCH, ONE_THING = 0.5, 1.4, 0.4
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
) -> Detections:
    """The objects that lie on a surface, in reading order.

    `depth_m` is aligned with the picture and has NaN for holes. `rays` is the camera's geometry.
    """
    view = View.of(image_rgb)
    contours, chances, is_clump = _find(view)
    disorder = float(np.interp(_clutter(view, contours), [TIDY, CLUTTERED], [0, 1]))
    confidence = _confidence(chances, disorder) * np.where(is_clump, ONE_THING, 1)
    if depth_m is not None and rays is not None and min(view.size) >= MIN_SIDE_PX:
        contours, confidence = with_depth(contours, confidence, depth_m, rays, view.size)
    regions = _regions(contours, view, (image_rgb.shape[1], image_rgb.shape[0]))
    pieces = [parted(image_rgb, region) for region in regions]
    counts = np.array(list(map(len, pieces)), int)
    confidence = np.where(counts > 1, np.minimum(confidence, ONE_THING), confidence).repeat(counts)
    regions = [piece for own in pieces for piece in own]
    order = reading_order([region.xyxy for region in regions])
    return Detections(
        [regions[index].xyxy for index in order],
        [regions[index].mask for index in order],
        confidence=confidence[order],
        completeness=float(np.interp(disorder, [0, 1], FOUND_SHARES)),
    )


def _regions(contours: list[Array], view: View, size: tuple[int, int]) -> list[Region]:
    if not contours:
        return []
    outlines = smooth(resample([_without_inlets(contour) for contour in contours], OUTLINE_POINTS))
    return _fill(smooth(snap(outlines, view.edges, reach=4)), view.size, size)


def _find(view: View) -> tuple[list[Array], Floats, Array]:
    """The likely outlines, the chance of each, and whether it may be a clump of several things."""
    nothing: tuple[list[Array], Floats, Array] = [], np.empty(0), np.empty(0, bool)
    if min(view.size) < MIN_SIDE_PX:
        return nothing
    (found, cues, colors), cards = examine(view), scorecards("photo/objects")
    if not len(found):
        return nothing
    rows, log_odds = judge_alone(cues, cards)
    if not len(rows):
        return nothing
    found, cues = found.take(rows), {name: cue[rows] for name, cue in cues.items()}
    rivalry = rival_cues(found.points, colors[rows], cues, log_odds)
    chances = chance(cards["among_rivals"](rivalry))
    rows, chances = disjoint(found, chances * credible(chances, cues | rivalry), view.size)
    is_clump = (rivalry["share_in_parts"] > CLUMP_PARTS) & (cues["sharpest_notch"] > CLUMP_NOTCH)
    return found.take(rows).contours, chances, is_clump[rows]


def _clutter(view: View, contours: list[Array]) -> float:
    unexplained = (view.edges > PLAIN_EDGE).view(np.uint8)
    cv2.drawContours(unexplained, contours, -1, 0, cv2.FILLED)
    cv2.drawContours(unexplained, contours, -1, 0, OWN_EDGE_PX)
    return cv2.countNonZero(unexplained) / unexplained.size


def _confidence(chances: Floats, disorder: float) -> Floats:
    """The chance that each outline is an object's. `disorder` is 0 on a table, 1 in a street."""
    if_tidy = np.interp(chances, OUTLINE_CHANCES, OBJECT_CHANCES)
    in_clutter = np.interp(chances, CHANCES_IN_CLUTTER, [OBJECTS_IN_CLUTTER, 1])
    return np.asarray(if_tidy * (1 - disorder + disorder * in_clutter))


def _without_inlets(contour: Array) -> Array:
    """The contour with its narrow inlets closed."""
    reach = min(round(INLET_SHARE * cv2.contourArea(contour) / len(contour)), WIDEST_INLET_PX)
    if reach < 1:
        return contour
    x, y, w, h = cv2.boundingRect(contour - reach - 1)
    mask = np.zeros((h + 2 * reach + 2, w + 2 * reach + 2), np.uint8)
    cv2.fillPoly(mask, [contour], 1, offset=(-x, -y))
    closed = np.asarray(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, disc(reach))).view(bool)
    return np.asarray(longest_contour(closed) + np.array([x, y], np.int32))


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
