"""Parting shapes of one colour that touch or overlap, at the notches where they meet."""

from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from singleout.vision.flat.clumps import as_rival, corners_of, possible_shapes
from singleout.vision.flat.connectors import without_lines
from singleout.vision.flat.limits import SMALLEST_AREA_PX
from singleout.vision.masks import grow, longest_contour, padded, pieces, trimmed
from singleout.vision.measure import measure
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Image, Mask, Region
from singleout.vision.shapes import ShapeFits
from singleout.vision.shapes.notches import Notch

CONVINCING = 0.7  # the fit that a region needs to be left whole, and that each piece must reach
WAIST = 1.08  # each piece is this much wider than the cut, which the stem of a T is not
# Without a waist, any blob is two halves of something: only these are too plain to be chance.
TWINS = ("circle", "square", "triangle", "pentagon", "hexagon")
SMALLEST_CLUMP_PX = 150  # in area: the dents of anything smaller say nothing
NOTCHES = 8
CUTS = 3  # tried for each region, the shortest first
MOST_TRIES = 150  # in one picture, since each takes milliseconds
# A notch stands out by this many pixels, and turns inward by this much.
NOTCH_PX, NOTCH_DEG = 1.0, 25
# A side of a cut is a crumb if this many of it would fit in the whole.
CRUMBS = 40


def separate(image: Image, regions: list[Region], found: Measurements) -> list[Region]:
    """The regions, each clump replaced by the shapes that make it up, or else made their rival."""
    dented = _dents(image, regions, found)
    cutter, fits, kept = _Cutter(image), found.best_fits, []
    for index, region in enumerate(regions):
        if region.fits is not None or (fits[index] >= CONVINCING and index not in dented):
            kept.append(region)
        elif shapes := cutter.freed(region) or cutter.parted(region, dented.get(index, [])):
            kept += shapes
        elif index in dented and found.area_px[index] > SMALLEST_CLUMP_PX:
            kept.append(as_rival(region, found.fits_of(index), possible_shapes(region.mask)))
        else:
            kept.append(region)
    return kept


def _dents(image: Image, regions: list[Region], found: Measurements) -> dict[int, list[Notch]]:
    """The notches that neither a region's shape nor a neighbour accounts for."""
    fits = found.fits
    if not isinstance(fits, ShapeFits):
        fits = measure(image, [replace(region, fits=None) for region in regions]).fits
    assert isinstance(fits, ShapeFits)
    dents = {}
    for index, notches in fits.dented.items():
        if (contact := regions[index].contact) is not None:
            near = grow(contact, 2)
            notches = [n for n in notches if not near[int(n.deepest.imag), int(n.deepest.real)]]
        if notches:
            dents[index] = notches
    return dents


class _Cutter:
    def __init__(self, image: Image) -> None:
        self.image, self.tries = image, MOST_TRIES

    def freed(self, region: Region) -> list[Region] | None:
        """Named shapes that lines of their own colour join, or None."""
        if self.tries <= 0 or not (shapes := without_lines(self.image, region)):
            return None
        self.tries -= 1
        fits = measure(self.image, shapes).best_fits
        return shapes if np.mean(fits >= CONVINCING) > 0.5 else None

    def parted(self, region: Region, dents: list[Notch]) -> list[Region] | None:
        """Named shapes that together make the region, or None if no cuts give any."""
        if self.tries <= 0:
            return None
        for start, end in _cuts(region)[:CUTS]:
            halves = _cut(region, start, end, WAIST)
            if halves is None or self.tries <= 0:
                continue
            self.tries -= 1
            fits = measure(self.image, halves).best_fits
            shapes: list[Region] = []
            for half, fit in zip(halves, fits, strict=True):
                if not (found := [half] if fit >= CONVINCING else self.parted(half, [])):
                    break
                shapes += found
            else:
                return shapes
        return self._twins(region, dents)

    def _twins(self, region: Region, dents: list[Notch]) -> list[Region] | None:
        """Two of one shape that overlap so far that there is no waist between them."""
        if len(dents) < 2 or any(dent.depth_px > dents[1].depth_px / 2 for dent in dents[2:]):
            return None
        start, end = (np.array([dent.deepest.real, dent.deepest.imag]) for dent in dents[:2])
        if (halves := _cut(region, start, end, 0)) is None:
            return None
        self.tries -= 1
        found = measure(self.image, halves)
        alike = found.shape(0) == found.shape(1) and found.shape(0) in TWINS
        even = found.area_px.max() < 2 * found.area_px.min()
        return halves if alike and even and found.best_fits.min() >= CONVINCING else None


def _cuts(region: Region) -> list[tuple[Floats, Floats]]:
    """Pairs of sharp inward corners, nearest first, in the pixels of `cover`."""
    corners, bends = corners_of(longest_contour(padded(region.mask)), NOTCH_PX)
    notches = [corners[k] for k in np.argsort(-bends)[:NOTCHES] if bends[k] > np.radians(NOTCH_DEG)]
    return sorted(combinations(notches, 2), key=lambda pair: float(np.hypot(*(pair[0] - pair[1]))))


def _cut(region: Region, start: Floats, end: Floats, waist: float) -> list[Region] | None:
    """The two sides of a cut, if each is `waist` times as wide as the cut."""
    mask = np.pad(region.mask, 1)
    length = float(np.hypot(*(end - start)))
    along = (end - start) / length if length else np.array([1.0, 0.0])
    blade = np.zeros(mask.shape, np.uint8)
    tip, heel = np.round([start - 2 * along, end + 2 * along]).astype(int).tolist()
    cv2.line(blade, tip, heel, (1,))
    seam = blade.view(bool)
    labels, rects = pieces(mask & ~seam, connectivity=4)
    least_px = max(SMALLEST_AREA_PX, mask.sum() / CRUMBS)
    sides = np.flatnonzero(rects[1:, cv2.CC_STAT_AREA] >= least_px) + 1
    if len(sides) != 2:
        return None
    halves = []
    for label in sides:
        side = labels == label
        if np.ptp(np.argwhere(side)[:, ::-1] @ along) < waist * length + 1:
            return None
        halves.append(_piece(region, side, grow(seam, 1)))
    return halves


def _piece(region: Region, side: Mask, seam: Mask) -> Region:
    mask, reach = side[1:-1, 1:-1], side | grow(side) & ~padded(region.mask)
    paint = None if region.paint is None else region.paint & mask
    cover = None if region.cover is None else region.cover * reach
    contact = seam if region.contact is None else seam | region.contact
    return trimmed(region.xyxy, mask, paint, cover, contact)
