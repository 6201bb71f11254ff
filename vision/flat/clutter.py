"""Regions that people do not count as objects: text, rules, and panels."""

from collections.abc import Iterator

import cv2
import numpy as np

from singleout.vision.boxes import overlap_sides
from singleout.vision.flat.limits import PANEL_SPAN
from singleout.vision.masks import shrink, slenderness
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.region import Box, Floats, Ints, Mask, Region
from singleout.vision.shapes import SHAPES

GLYPH = 6.5  # slenderness from which a region could be a letter; a triangle has 5
LETTER_GAP = 0.4  # of a letter's height: the widest gap within a word
SMALL_PRINT_PX = 16
INK_SPREAD = 80  # between the colours of large letters in one word
LINE_PX = 3.5  # what is long and no wider than this is a line
COLORED = 60  # levels between its channels
CONNECTOR, THICK_LINE_PX = 7, 12  # the least length over width of a connector, and its most width
# A rule is at least this many times as long as a line is wide.
RULE_ASPECT = 5
# Less than this share of a hairline is left when it is shrunk.
HAIRLINE_CORE = 0.1
# A panel fills this share of its box; rounded corners take the rest.
PANEL_FILL = 0.93
# In heights of a row of text: how far its marks stray, and how tall a full letter is.
ROW_SLACK, FULL_LETTER = 0.4, 0.6
# A row is no text if named shapes cover more of it than this.
MOST_SHAPES_IN_TEXT = 0.4
# Several letters are this much wider than the widest of them, and than they are tall.
WORD_OVER_LETTER, WORD_ASPECT = 1.5, 1.2
# One mark is a whole word if it is this much wider than tall.
JOINED_WORD_ASPECT = 2.5
# Letters share a row if they overlap without this share of their tops and feet.
BAND_INSET = 0.35


def is_clutter(regions: list[Region], found: Measurements, marks: list[Box]) -> Mask:
    """`marks` are the boxes of all pen marks, whether they became regions or not."""
    named = found.best_fits >= NAMED
    length = (found.xyxy[:, 2:] - found.xyxy[:, :2]).max(axis=1, initial=0)
    rules = (found.area_px < LINE_PX * length) & (length > RULE_ASPECT * LINE_PX)
    clutter: Mask = _is_panel(found) | rules & (found.fits["cross"] < NAMED)
    for index in np.flatnonzero(~named):
        clutter[index] |= _is_hairline(regions[index])
    if marks or not named.all():
        clutter |= _is_text(regions, found, named, marks)
    clutter |= _is_connector(regions, found)
    solids = [bool(set(region.fits or ()).difference(SHAPES)) for region in regions]
    clutter[solids] = False  # a solid is no letter
    return clutter


def _is_connector(regions: list[Region], found: Measurements) -> Mask:
    """A thick line that meets a shape of its own colour."""
    assert found.rgb is not None
    length = np.hypot(*(found.xyxy[:, 2:] - found.xyxy[:, :2]).T)
    meets = np.array([region.contact is not None for region in regions], bool)
    lines = meets & (found.area_px < np.minimum(length / CONNECTOR, THICK_LINE_PX) * length)
    plump = ~lines
    for index in np.flatnonzero(lines):
        near = (overlap_sides(found.xyxy, found.xyxy[index]) >= -2).all(axis=1)
        alike = np.abs(found.rgb - found.rgb[index]).max(axis=1) < INK_SPREAD
        lines[index] = (near & alike & plump).any()
    return np.asarray(lines)


def _is_hairline(region: Region) -> bool:
    """Nowhere more than a few pixels thick."""
    thick = shrink(np.pad(region.mask, 1))
    return bool(np.count_nonzero(thick) < HAIRLINE_CORE * np.count_nonzero(region.mask))


def _is_panel(found: Measurements) -> Mask:
    """An upright box that spans the picture, and holds other things."""
    assert found.rgb is not None
    sides = found.xyxy[:, 2:] - found.xyxy[:, :2]
    spans = (sides >= PANEL_SPAN * np.array(found.size)).any(axis=1)
    boxes = spans & (found.area_px > PANEL_FILL * sides.prod(axis=1))
    panels = np.zeros(len(found), bool)
    for index in np.flatnonzero(boxes):
        held = np.count_nonzero(_within(found.xyxy, *found.xyxy[index].reshape(2, 2))) - 1
        twins = boxes & (np.abs(sides - sides[index]) <= 2).all(axis=1)
        twins &= np.abs(found.rgb - found.rgb[index]).max(axis=1) < 8
        # A page or a card is pale, grey or dark. What has a colour and holds little is a shape.
        is_colored = np.ptp(found.rgb[index]) > COLORED
        is_square = found.fits["square"][index] >= NAMED and twins.sum() == 1
        if held > 2 or (held and not is_colored and not is_square):
            panels |= twins  # an empty panel is known by its twins
    return panels


def _is_text(regions: list[Region], found: Measurements, named: Mask, marks: list[Box]) -> Mask:
    """What lies in rows of slender marks that nearly touch, in one colour and mostly no shape."""
    assert found.rgb is not None
    sides = found.xyxy[:, 2:] - found.xyxy[:, :2]
    inks = (region.mask if region.paint is None else region.paint for region in regions)
    stems = (sides[:, 0] < SMALL_PRINT_PX / 2) & (sides[:, 1] > 2 * sides[:, 0])
    slender = stems | np.array([slenderness(np.ascontiguousarray(i)) > GLYPH for i in inks], bool)
    small = sides[:, 1] < SMALL_PRINT_PX  # at which size any letter passes for some shape
    doubtful = slender & (small | ~named) | small & ~named | stems & bool(marks)
    shapes = named & ~doubtful

    text = np.zeros(len(regions), bool)
    for letters in _words(np.reshape(marks, (-1, 4)), found.xyxy[slender], found.size[1] / 3):
        near, far = letters[:, :2].min(axis=0), letters[:, 2:].max(axis=0)
        width, height = far - near
        inside = _within(found.xyxy, near - ROW_SLACK * height, far + ROW_SLACK * height)
        tall = inside & (sides[:, 1] >= FULL_LETTER * height)
        colors = found.rgb[tall & slender & ~small]
        is_multicolored = len(colors) > 1 and np.ptp(colors, axis=0).max() > INK_SPREAD
        shape_boxes = found.xyxy[inside & shapes] - np.tile(near, 2)
        if is_multicolored or _covered(shape_boxes, width, height) > MOST_SHAPES_IN_TEXT:
            continue
        if len(letters) < 4:  # too few to be sure, so spare the solid shapes
            inside &= ~(tall & shapes & ~slender)
        reach = height * np.array([3, ROW_SLACK])  # as far as a short word that made no row
        text |= inside | doubtful & (small | stems) & _within(found.xyxy, near - reach, far + reach)
    return text


def _words(marks: Floats, slender: Floats, tallest: float) -> Iterator[Floats]:
    """The boxes of each row of letters, or of one mark that is a whole word."""
    glyphs = np.concatenate([marks, slender])
    heights = glyphs[:, 3] - glyphs[:, 1]
    # Only letters of about one height join, so a frame does not swallow the words inside it.
    for least in 2 ** np.arange(2, np.log2(tallest)):
        members = np.flatnonzero((heights >= least) & (heights < 3 * least))
        for row in _rows(glyphs[members], least / 4) if len(members) else ():
            letters = glyphs[members[row]]
            width, height = letters[:, 2:].max(axis=0) - letters[:, :2].min(axis=0)
            widest = (letters[:, 2] - letters[:, 0]).max()
            several = width > max(WORD_OVER_LETTER * widest, WORD_ASPECT * height)
            if several or (members[row[0]] < len(marks) and width > JOINED_WORD_ASPECT * height):
                yield letters


def _covered(xyxy: Floats, width: float, height: float) -> float:
    """The share of a box at the origin that other boxes cover."""
    canvas = np.zeros((int(height), int(width)), bool)
    for x0, y0, x1, y1 in np.maximum(xyxy, 0).astype(int).tolist():
        canvas[y0:y1, x0:x1] = True
    return float(canvas.mean())


def _rows(xyxy: Floats, cell_px: float) -> list[Ints]:
    """Group boxes whose middle bands touch once they are widened by the gap between letters."""
    heights = xyxy[:, 3:] - xyxy[:, 1:2]
    margins = [-LETTER_GAP / 2, BAND_INSET, LETTER_GAP / 2, -BAND_INSET]
    bands = xyxy + heights * margins + [-2, 0, 2, 0]
    cells = ((bands - np.tile(bands[:, :2].min(axis=0), 2)) / max(cell_px, 1)).astype(int)
    canvas = np.zeros(cells[:, 3:1:-1].max(axis=0) + 1, np.uint8)
    for x0, y0, x1, y1 in cells.tolist():
        canvas[y0 : y1 + 1, x0 : x1 + 1] = 1
    labels = cv2.connectedComponents(canvas, connectivity=4)[1][cells[:, 1], cells[:, 0]]
    order = labels.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _within(xyxy: Floats, near: Floats, far: Floats) -> Mask:
    return np.asarray(((xyxy[:, :2] >= near) & (xyxy[:, 2:] <= far)).all(axis=1))
