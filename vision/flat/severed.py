"""Rejoining a shape that a line drawn across it has cut into pieces."""

import cv2
import numpy as np

from singleout.vision.boxes import enclosing, window
from singleout.vision.color import distance
from singleout.vision.flat.groups import near_pairs, pasted, united
from singleout.vision.masks import framed, grow, shrink
from singleout.vision.measure import measure
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.region import Image, Region

WIDEST_LINE_PX = 12
WIDEST_SHARE = 0.3  # of the cut's length: a wider gap is space between two things
SAME_COLOR = 14
CERTAIN = 0.8  # the fit that the rejoined shape needs
MOST_PIECES = 6
MOST_TRIES = 200
# Shapes that tile, so that two of them side by side may make a third by chance.
TILES = ("square", "rectangle", "diamond", "triangle", "trapezoid")
# A cut is at least this long, in sides of the smaller piece.
SHORTEST_CUT = 0.4
# A crossing line is sought this far outside the shape, where it inks under this share of the ring.
AROUND_PX, MOST_RUNNING_ON = 6, 0.2


def rejoin(image: Image, regions: list[Region], found: Measurements) -> list[Region]:
    """The regions, with pieces of one colour that make up a shape joined again."""
    assert found.rgb is not None
    # A cut leaves no square or circle, and a square beside a square is one of a row or a stack.
    free = np.array([region.contact is None for region in regions], bool)
    whole = (found.fits["square"] >= NAMED) | (found.fits["circle"] >= NAMED) & free
    whole |= np.array([region.fits is not None for region in regions], bool)
    owner: dict[int, frozenset[int]] = {}
    for one, other in near_pairs(regions, np.flatnonzero(~whole), WIDEST_LINE_PX):
        alike = np.abs(found.rgb[one] - found.rgb[other]).max() <= SAME_COLOR
        if alike and _face_each_other(regions[one], regions[other]):
            pieces = frozenset({one, other, *owner.get(one, ()), *owner.get(other, ())})
            owner.update(dict.fromkeys(pieces, pieces))
    groups = sorted(sorted(pieces) for pieces in set(owner.values()) if len(pieces) <= MOST_PIECES)
    joined, used = [], set()
    for group in groups[:MOST_TRIES]:
        members = [regions[index] for index in group]
        shape = _convex(united(members, 0))
        measured = measure(image, [shape])
        filled = found.area_px[group].sum() / measured.area_px[0]
        if measured.best_fits[0] < CERTAIN or filled < 1 - WIDEST_SHARE:
            continue
        if measured.shape(0) not in TILES or _is_crossed(image, shape, members):
            joined.append(shape)
            used.update(group)
    if not joined:
        return regions
    return [region for index, region in enumerate(regions) if index not in used] + joined


def _face_each_other(one: Region, other: Region) -> bool:
    """Whether a narrow gap of even width runs between them."""
    box = enclosing([one.xyxy, other.xyxy])
    first, second = pasted(one, one.mask, box), pasted(other, other.mask, box)
    away = cv2.distanceTransform((~first).view(np.uint8), cv2.DIST_L2, 3)[second]
    gap_px = float(away.min())
    length_px = np.count_nonzero(away <= gap_px + 1) / 2
    is_long = length_px > SHORTEST_CUT * min(one.mask.sum(), other.mask.sum()) ** 0.5
    return bool(is_long and 0 < gap_px <= min(WIDEST_LINE_PX, WIDEST_SHARE * length_px))


def _convex(region: Region) -> Region:
    mask = region.mask.astype(np.uint8)
    cv2.fillConvexPoly(mask, cv2.convexHull(cv2.findNonZero(mask)), (1,))
    return Region(region.xyxy, mask.view(bool), region.paint)


def _is_crossed(image: Image, shape: Region, pieces: list[Region]) -> bool:
    """Whether what fills the gap runs on outside the shape, as a line and not as a frame."""
    box, mask = framed(shape, AROUND_PX, image.shape)
    crop = image[window(box)]
    gap = shrink(mask, 2) & ~np.any([pasted(piece, piece.mask, box) for piece in pieces], axis=0)
    around = grow(mask, AROUND_PX) & ~grow(mask, 3)
    if not (gap.any() and around.any()):
        return False
    ground = np.median(crop[around], axis=0)
    contrast = distance(crop, ground)
    line = np.median(contrast[gap])
    runs_on = np.mean(contrast[around] > line / 2)
    return bool(line > 2 * SAME_COLOR and 0 < runs_on < MOST_RUNNING_ON)
