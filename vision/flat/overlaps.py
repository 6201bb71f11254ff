"""Parting shapes of one colour that touch or overlap, at the notches where they meet."""

from itertools import combinations

import cv2
import numpy as np

from singleout.vision.flat.limits import SMALLEST_AREA_PX
from singleout.vision.masks import contours, grow
from singleout.vision.measure import measure
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Image, Mask, Region

CONVINCING = 0.7  # the fit that a region needs to be left whole, and that each piece must reach
NOTCHES = 8
CUTS = 3  # tried for each region, the shortest first
MOST_TRIES = 150  # in one picture, since each takes milliseconds


def separate(image: Image, regions: list[Region], found: Measurements, skip: Mask) -> list[Region]:
    """The regions not skipped, each shapeless one replaced by the shapes that make it up."""
    cutter = _Cutter(image)
    return [
        piece
        for region, fit, skipped in zip(regions, found.best_fits, skip, strict=True)
        if not skipped
        for piece in (fit < CONVINCING and cutter.pieces(region)) or [region]
    ]


class _Cutter:
    def __init__(self, image: Image) -> None:
        self.image, self.tries = image, MOST_TRIES

    def pieces(self, region: Region) -> list[Region] | None:
        """Named shapes that together make the region, or None if no cuts give any."""
        if self.tries <= 0:
            return None
        for start, end in _cuts(region)[:CUTS]:
            halves = _cut(region, start, end)
            if halves is None or self.tries <= 0:
                continue
            self.tries -= 1
            fits = measure(self.image, halves).best_fits
            pieces: list[Region] = []
            for half, fit in zip(halves, fits, strict=True):
                if not (found := [half] if fit >= CONVINCING else self.pieces(half)):
                    break
                pieces += found
            else:
                return pieces
        return None


def _cuts(region: Region) -> list[tuple[Floats, Floats]]:
    """Pairs of sharp inward corners, nearest first, in the pixels of `cover`."""
    outline = max(contours(np.pad(region.mask, 1)), key=len)
    length = len(outline)
    corners = cv2.approxPolyDP(outline, max(1.0, length / 250), True)[:, 0].astype(float)
    sides = (np.roll(corners, -1, axis=0) - corners) @ np.array([1, 1j])
    bends = np.angle(sides * np.conj(np.roll(sides, 1)))  # positive where the outline turns inward
    notches = [corners[k] for k in np.argsort(-bends)[:NOTCHES] if bends[k] > np.radians(25)]
    return sorted(combinations(notches, 2), key=lambda pair: float(np.hypot(*(pair[0] - pair[1]))))


def _cut(region: Region, start: Floats, end: Floats) -> list[Region] | None:
    """The two sides of a cut, if each is wider than the cut: an arrow's shaft is not."""
    mask = np.pad(region.mask, 1)
    length = float(np.hypot(*(end - start)))
    along = (end - start) / length if length else np.array([1.0, 0.0])
    blade = np.zeros(mask.shape, np.uint8)
    tip, heel = (np.round(point).astype(int).tolist() for point in (start - along, end + along))
    cv2.line(blade, tip, heel, (1,))
    seam = blade.view(bool)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        (mask & ~seam).view(np.uint8), connectivity=4
    )
    sides = (
        np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= max(SMALLEST_AREA_PX, mask.sum() / 40)) + 1
    )
    if len(sides) != 2:
        return None
    halves = []
    for label in sides:
        side = labels == label
        if np.ptp(np.argwhere(side)[:, ::-1] @ along) < 1.08 * length + 1:
            return None
        halves.append(_piece(region, side, grow(seam, 1)))
    return halves


def _piece(region: Region, side: Mask, seam: Mask) -> Region:
    x, y, width, height = cv2.boundingRect(side.view(np.uint8))
    framed = slice(y - 1, y + height + 1), slice(x - 1, x + width + 1)
    box = slice(y - 1, y + height - 1), slice(x - 1, x + width - 1)
    mask, x0, y0 = side[1:-1, 1:-1][box], region.xyxy[0] + x - 1, region.xyxy[1] + y - 1
    reach = side | grow(side) & ~np.pad(region.mask, 1)
    return Region(
        xyxy=(x0, y0, x0 + width, y0 + height),
        mask=mask,
        paint=None if region.paint is None else region.paint[box] & mask,
        cover=None if region.cover is None else (region.cover * reach)[framed],
        contact=(seam if region.contact is None else seam | region.contact)[framed],
    )
