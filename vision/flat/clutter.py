"""Regions that people do not count as objects: text, rules, panels and gaps."""

import cv2
import numpy as np

from singleout.vision.flat.pixels import shrink, slenderness
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Mask, Region
from singleout.vision.shapes import NAMED

GLYPH = 6.5  # slenderness from which a region could be a letter; a triangle has 5
LETTER_GAP = 0.4  # of a letter's height: the widest gap within a word
SMALL_PRINT_PX = 16
PANEL_SPAN = 0.8  # of the picture's width or height


def is_clutter(regions: list[Region], found: Measurements) -> Mask:
    named = np.max(list(found.fits.values()), axis=0) >= NAMED
    bar = found.fits["rectangle"] > found.fits["square"]
    clutter = _is_panel(found)
    for index in np.flatnonzero(~named | bar):
        clutter[index] |= _is_hairline(regions[index]) or (
            not named[index] and _is_crossing(regions[index])
        )
    small = found.xyxy[:, 3] - found.xyxy[:, 1] < SMALL_PRINT_PX
    odd = ~named | small  # at that size, any letter passes for some shape
    return clutter | _is_text(regions, found, odd) if odd.any() else clutter


def _is_hairline(region: Region) -> bool:
    """Nowhere more than a few pixels thick."""
    thick = shrink(np.pad(region.mask, 1))
    return bool(np.count_nonzero(thick) < 0.1 * np.count_nonzero(region.mask))


def _is_crossing(region: Region) -> bool:
    """An empty cell that other shapes close in, as where two rings cross."""
    if region.contact is None or region.paint is None or region.paint[_middle(region)]:
        return False
    edge = region.mask & ~shrink(np.pad(region.mask, 1))[1:-1, 1:-1]
    return bool(region.contact[1:-1, 1:-1][edge].mean() > 0.7)


def _middle(region: Region) -> tuple[int, int]:
    return region.mask.shape[0] // 2, region.mask.shape[1] // 2


def _is_panel(found: Measurements) -> Mask:
    """An upright box that spans the picture and holds other things."""
    sides = found.xyxy[:, 2:] - found.xyxy[:, :2]
    spans = (sides >= PANEL_SPAN * np.array(found.size)).any(axis=1)
    boxes = spans & (found.area_px > 0.93 * sides.prod(axis=1))
    panels = np.zeros(len(found), bool)
    for index in np.flatnonzero(boxes):
        panels[index] = np.count_nonzero(_within(found.xyxy, found.xyxy[index])) > 1
    for index in np.flatnonzero(panels):  # an empty panel is known by its twins
        alike = (np.abs(sides - sides[index]) <= 2).all(axis=1)
        if found.rgb is not None:
            panels |= boxes & alike & (np.abs(found.rgb - found.rgb[index]).max(axis=1) < 8)
    return panels


def _is_text(regions: list[Region], found: Measurements, odd: Mask) -> Mask:
    """Rows of slender marks that nearly touch and are mostly no shape, and what lies among them."""
    text = np.zeros(len(regions), bool)
    inks = (region.mask if region.paint is None else region.paint for region in regions)
    slender = np.array([slenderness(np.ascontiguousarray(ink)) for ink in inks])
    heights = found.xyxy[:, 3] - found.xyxy[:, 1]
    glyphs = np.flatnonzero((slender > GLYPH) & (heights < 0.4 * found.size[1]))
    if not len(glyphs):
        return text
    # Only letters of about one height join, so a frame does not swallow the words inside it.
    for octave in np.unique(np.log2(heights[glyphs]).astype(int)):
        members = glyphs[(heights[glyphs] >= 2**octave) & (heights[glyphs] < 3 * 2**octave)]
        for row in _rows(found.xyxy[members], 2**octave / 4):
            letters = members[row]
            near, far = found.xyxy[letters, :2].min(axis=0), found.xyxy[letters, 2:].max(axis=0)
            (width, height), count = far - near, np.count_nonzero(odd[letters])
            joined = len(letters) == 1 and slender[letters[0]] > 20 and height < 24
            if width > 1.2 * height and count >= (1 if joined else max(2, 0.3 * len(letters))):
                slack = height * np.array([0.7, 0.35])
                text |= _within(found.xyxy, np.append(near - slack, far + slack))
                slack[0] = 3 * height  # as far as a short word that was not recognised
                line = _within(found.xyxy[glyphs], np.append(near - slack, far + slack))
                text[glyphs] |= line & odd[glyphs]
    return text


def _rows(xyxy: Floats, cell_px: float) -> list[Mask]:
    """Group boxes whose middle bands touch once they are widened by the gap between letters."""
    heights = xyxy[:, 3:] - xyxy[:, 1:2]
    bands = xyxy + heights * [-LETTER_GAP / 2, 0.35, LETTER_GAP / 2, -0.35] + [-2, 0, 2, 0]
    cells = ((bands - np.tile(bands[:, :2].min(axis=0), 2)) / max(cell_px, 1)).astype(int)
    canvas = np.zeros(cells[:, 3:1:-1].max(axis=0) + 1, np.uint8)
    for x0, y0, x1, y1 in cells.tolist():
        canvas[y0 : y1 + 1, x0 : x1 + 1] = 1
    labels = cv2.connectedComponents(canvas, connectivity=4)[1][cells[:, 1], cells[:, 0]]
    return [labels == label for label in np.unique(labels)]


def _within(xyxy: Floats, box: Floats) -> Mask:
    return np.asarray(((xyxy[:, :2] >= box[:2]) & (xyxy[:, 2:] <= box[2:])).all(axis=1))
