"""Rejoining a shape that a line or a band drawn across it has cut into pieces."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from singleout.vision.boxes import window
from singleout.vision.color import distance
from singleout.vision.flat.clumps import POSSIBLE, as_rival, possible_shapes
from singleout.vision.flat.groups import near_pairs, pasted, united
from singleout.vision.masks import contours, filled, framed, grow, shrink, thickness, trimmed
from singleout.vision.measure import measure
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.region import Floats, Image, Ints, Mask, Region
from singleout.vision.shapes import NOTCHED

SAME_COLOR = 24
CERTAIN = 0.8  # the fit that the rejoined shape needs
MOST_PIECES = 6
SMALLEST_PX = 150  # in area: two pieces with less are more likely letters
MOST_TRIES = 200
# Shapes that tile, so that two of them side by side may make a third by chance.
TILES = ("square", "rectangle", "diamond", "triangle", "trapezoid")
# Shapes that no cut leaves, unless it leaves nearly all of one.
UNCUT = ("circle", "ellipse", *NOTCHED)
# A cut is at least this long, in thicknesses of the thinner piece, and at most this wide, in widths
# of the wider.
SHORTEST_CUT, WIDEST_CUT = 0.3, 0.6
STRAY_PX = 2.5  # of a straight edge
# A piece may have the line for its outline, ends and all. What reaches less far to each side
# than this share of the piece's thickness is shaved off.
WHISKER = 0.1
# Where nothing is seen to cross a shape, its gaps take at most the first share of it, or it is only
# possible; beyond the second they are space between things.
UNSEEN_CUT = 0.2, 0.4
# A crossing line is sought this far outside the shape, where it inks under this share of the ring.
AROUND_PX, MOST_RUNNING_ON = 6, 0.4
_DIRECTIONS = np.array([f(np.radians(np.arange(360))) for f in (np.cos, np.sin)])


@dataclass(frozen=True)
class _Piece:
    """For each direction, in degrees: how far an outline reaches, and which points are there."""

    region: Region
    outline_xy: Ints
    reach_px: Floats
    edges: Mask
    thickness_px: float

    @classmethod
    def of(cls, region: Region) -> "_Piece":
        radius = int(WHISKER * thickness(region.mask))
        core = grow(shrink(np.pad(region.mask, 1), radius), radius)[1:-1, 1:-1].copy()
        outline_xy = np.concatenate(contours(core))[:, 0] + region.xyxy[:2]
        reaches = outline_xy @ _DIRECTIONS
        reach_px = reaches.max(axis=0)
        shaved = trimmed(region.xyxy, region.mask & grow(core, radius), region.paint)
        thickness_px = 4 * core.sum() / len(outline_xy)
        return cls(shaved, outline_xy, reach_px, reaches > reach_px - STRAY_PX, thickness_px)


def rejoin(image: Image, regions: list[Region], found: Measurements) -> list[Region]:
    """The regions, with the pieces of a shape joined again, or else left as its rivals."""
    piece = cache(lambda index: _Piece.of(regions[index]))
    revised: dict[int, Region | None] = {}
    for group, bridges in list(_groups(regions, found, piece).items())[:MOST_TRIES]:
        shape, gap = _bridged([piece(index).region for index in group], bridges)
        crossed = _is_crossed(image, shape, gap)
        unseen = 0 if crossed else gap.sum() / shape.mask.sum()
        if unseen > UNSEEN_CUT[1]:
            continue
        measured = measure(image, [shape])
        fits = measured.fits_of(0)
        is_clear, is_narrow = max(fits.values()) >= CERTAIN, unseen <= UNSEEN_CUT[0]
        if is_clear and is_narrow and (crossed or measured.shape(0) not in TILES):
            revised |= dict.fromkeys(group) | {min(group): replace(shape, fits=fits)}
            continue
        names = [name for name, fit in fits.items() if fit >= POSSIBLE]
        if is_narrow and not is_clear:
            # What a band hides may be the notches that would tell.
            names += [*possible_shapes(shape.mask), *NOTCHED * crossed]
        for index in group:
            revised[index] = as_rival(regions[index], found.fits_of(index), names)
    return [kept for index, region in enumerate(regions) if (kept := revised.get(index, region))]


def _groups(
    regions: list[Region], found: Measurements, piece: Callable[[int], _Piece]
) -> dict[frozenset[int], list[Ints]]:
    """Pieces of one colour that face each other across straight gaps, and what bridges those."""
    assert found.rgb is not None
    free = np.array([region.contact is None for region in regions], bool)
    # A square beside a square is one of a row or a stack.
    whole = found.fits["square"] >= NAMED
    whole |= free & (np.max([found.fits[name] for name in UNCUT], axis=0) >= CERTAIN)
    whole |= np.array([region.fits is not None for region in regions], bool)
    widest_px = WIDEST_CUT * (found.xyxy[:, 2:] - found.xyxy[:, :2]).max(axis=1, initial=0)
    groups: dict[frozenset[int], list[Ints]] = {}
    for one, other in near_pairs(regions, np.flatnonzero(~whole), widest_px):
        is_small = found.area_px[one] + found.area_px[other] < SMALLEST_PX
        if is_small or np.abs(found.rgb[one] - found.rgb[other]).max() > SAME_COLOR:
            continue
        if (bridge := _bridge(piece(one), piece(other))) is not None:
            linked = [group for group in groups if one in group or other in group]
            bridges = [each for group in linked for each in groups.pop(group)]
            groups[frozenset({one, other}).union(*linked)] = [bridge, *bridges]
    return {group: bridges for group, bridges in groups.items() if len(group) <= MOST_PIECES}


def _bridge(one: _Piece, other: _Piece) -> Ints | None:
    """The polygon between their longest pair of parallel edges, if a cut could have left those."""
    gaps_px = -one.reach_px - np.roll(other.reach_px, 180)
    widths_px = np.max(
        [np.roll(p.reach_px, 90) + np.roll(p.reach_px, -90) for p in (one, other)], 0
    )
    lengths_px = np.array([one.edges.sum(axis=0), np.roll(other.edges.sum(axis=0), 180)])
    # Two pieces overlap if each has the cut for its outline.
    facing = gaps_px > min(gaps_px.max(), 0) - STRAY_PX
    facing &= np.abs(gaps_px) < WIDEST_CUT * widths_px
    facing &= lengths_px.min(axis=0) > SHORTEST_CUT * min(one.thickness_px, other.thickness_px)
    if not facing.any():
        return None
    degree = int(np.argmax(facing * lengths_px.prod(axis=0)))
    near, far = one.outline_xy[one.edges[:, degree]], other.outline_xy[other.edges[:, degree - 180]]
    along = _DIRECTIONS[:, degree - 90]
    near_px, far_px = near @ along, far @ along
    if max(near_px.min() - far_px.max(), far_px.min() - near_px.max()) > gaps_px[degree]:
        return None  # they lie along one line, but not opposite each other
    return np.asarray(cv2.convexHull(np.concatenate([near, far]).astype(np.int32)))


def _bridged(pieces: list[Region], bridges: list[Ints]) -> tuple[Region, Mask]:
    """The pieces as one region, whose outline is a guess along the bridges; and those."""
    shape = united(pieces, 0)
    canvas = np.zeros(shape.mask.shape, np.uint8)
    for bridge in bridges:
        cv2.fillConvexPoly(canvas, bridge - np.array(shape.xyxy[:2], np.int32), (1,))
    gap = canvas.view(bool) & ~shrink(np.ascontiguousarray(shape.mask))
    return replace(shape, mask=filled(shape.mask | gap), contact=grow(np.pad(gap, 1))), gap


def _is_crossed(image: Image, shape: Region, gap: Mask) -> bool:
    """Whether what fills the gap runs on outside the shape, as a line and not as a frame."""
    box, mask = framed(shape, AROUND_PX, image.shape)
    crop = image[window(box)]
    around = grow(mask, AROUND_PX) & ~grow(mask, 3)
    if not (gap.any() and around.any()):
        return False
    contrast = distance(crop, np.median(crop[around], axis=0))
    line = np.median(contrast[pasted(shape, gap, box)])
    runs_on = np.mean(contrast[around] > SAME_COLOR)
    return bool(line > SAME_COLOR and 0 < runs_on < MOST_RUNNING_ON)
