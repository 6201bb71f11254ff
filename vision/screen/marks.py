"""Marks: what is drawn besides panels and lines of text, such as shapes and characters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from singleout.vision import color, masks
from singleout.vision.boxes import grown, window
from singleout.vision.region import MAX_OBJECTS, Box, Floats, Image, Mask, Region
from singleout.vision.screen import ink
from singleout.vision.screen.panels import JPEG_BLOCK_PX, Panel

# All in heights of the screen's text.
PART_GAP = 0.4  # The parts of one icon lie closer together.
BORDER = 0.12  # The line around a panel is no thicker.
RULE_WIDTH = 0.35
RULE_LENGTH = 4.0
MIN_LENGTH = 0.4  # Anything shorter is a speck.
MIN_DOT = 0.6  # Smaller dots of one colour, if they are few, are a menu's icon.

MAX_ICON_DOTS = 9
ECHO_PX = 10
RIPPLE = 0.25  # Of the step that causes it.
# A piece is a closed frame if this share of it is straight lines.
FRAME_LINES = 0.7
# A short bar's sides are within these ratios, and an i's dot is within its height over this.
MIN_BAR_ASPECT, MAX_BAR_ASPECT, DOT_GAPS = 2.5, 10, 6
# A dot's sides are within this ratio, and it fills this share of its box.
DOT_ASPECT, DOT_FILL = 1.5, 0.45
# A panel's trim follows its box to within this share of the shorter side.
TRIM_MARGIN = 0.15
# Faint ink counts where it makes a patch this wide.
FAINT_PATCH_PX = 5
# A mark has one colour if so little of it is thick, or this share of that part is alike.
THIN_BODY, ONE_COLOR = 0.2, 0.85


@dataclass(frozen=True)
class Mark:
    """Ink on a ground. `contrast` covers the region's box. A `plain` mark is of one colour."""

    region: Region
    contrast: Image
    rgb: Floats
    plain: bool


def find_marks(
    image_rgb: Image, bare: Mask, panels: Sequence[Panel], taken: Sequence[Box], unit: float
) -> list[Mark]:
    """The compact marks outside `taken`, which are the boxes of what is accounted for."""
    drawn = ~bare
    for each in taken:
        drawn[window(grown(each, 2, bare.shape))] = False
    rims = np.zeros_like(bare)
    border = 2 + round(BORDER * unit)
    for panel in panels:
        box, mask = masks.framed(panel.region, border + JPEG_BLOCK_PX, bare.shape)
        part = window(box)
        rim = masks.grow(mask, border) & ~masks.shrink(mask, 2)
        rims[part] |= rim
        drawn[part] &= ~rim & ~_ripples(image_rgb[part], mask, panel)
    length, width = round(RULE_LENGTH * unit), round(RULE_WIDTH * unit) + 3
    thin = drawn & ~_fitting(drawn, width, width)
    across, down = _fitting(thin, 1, length), _fitting(thin, length, 1)
    # The sides of a frame are thin and straight too, but they meet.
    _, pieces = cv2.connectedComponents(drawn.view(np.uint8))
    frames = np.intersect1d(pieces[across], pieces[down])
    if len(frames):
        sizes = np.bincount(pieces[across | down])[frames] / np.bincount(pieces[drawn])[frames]
        closed = np.isin(pieces, frames[sizes > FRAME_LINES])
        across, down = across & ~closed, down & ~closed
    drawn &= ~masks.grow(across | down, 1)
    marks = _marks(image_rgb, drawn, _bridged(drawn), PART_GAP * unit, MIN_LENGTH * unit)
    faces = np.reshape([panel.region.xyxy for panel in panels], (-1, 4))
    marks = [part for mark in marks for part in _dots(image_rgb, mark, unit)]
    return [
        _silhouetted(mark, rims)
        for mark in marks
        if not (_echo(image_rgb, mark) or _trim(mark, faces))
    ]


def _silhouetted(mark: Mark, rims: Mask) -> Mark:
    """The mark with what shapes are fitted to: a soft, filled outline and where a panel cuts it."""
    mask = mark.region.mask
    if not mark.plain:
        return mark
    whole, level = masks.filled(mask), color.quantile(mark.contrast[mask], ink.FULL_INK)
    edge = np.minimum(mark.contrast * (255 / level), 255) * masks.grow(whole, 1)
    cover = np.where(masks.shrink(np.pad(whole, 1), 1), 255, np.pad(edge, 1)).astype(np.uint8)
    contact = np.pad(masks.grow(rims[window(mark.region.xyxy)], 2), 1, mode="edge")
    return replace(
        mark, region=replace(mark.region, cover=cover, contact=contact if contact.any() else None)
    )


def _ripples(crop: Image, mask: Mask, panel: Panel) -> Mask:
    """Where JPEG has only stirred the colours on either side of a panel's edge."""
    step = np.abs(panel.rgb - panel.ground_rgb).max()
    if step * RIPPLE < ink.MIN_CONTRAST:
        return np.zeros_like(mask)
    near = masks.grow(mask, JPEG_BLOCK_PX) & ~masks.shrink(mask, JPEG_BLOCK_PX)
    strays = np.where(mask, color.distance(crop, panel.rgb), color.distance(crop, panel.ground_rgb))
    return np.asarray(near & (strays < RIPPLE * step))


def _bridged(drawn: Mask) -> Mask:
    """`drawn` with a bridge up from each short bar, which keeps an i or an = in one piece."""
    joined = drawn.copy()
    for x, y, width, height in map(cv2.boundingRect, masks.contours(drawn)):
        if MIN_BAR_ASPECT * width < height < MAX_BAR_ASPECT * width:
            joined[max(0, y - height // DOT_GAPS) : y, x + width // 2 : x + width] = True
        elif MIN_BAR_ASPECT * height < width < MAX_BAR_ASPECT * height:
            joined[max(0, y - width // 4) : y, x + width // 2] = True
    return joined


def _dots(image_rgb: Image, mark: Mark, unit: float) -> list[Mark]:
    """The mark, or its pieces if they are small shapes set close together and not one icon."""
    boxes = [cv2.boundingRect(outline) for outline in masks.contours(mark.region.mask)]
    sides = np.array(boxes)[:, 2:]
    one_icon = mark.plain and len(boxes) <= MAX_ICON_DOTS and sides.min() < MIN_DOT * unit
    compact = (
        sides.max(axis=1) < DOT_ASPECT * sides.min(axis=1)
    ).all() and sides.min() >= MIN_LENGTH * unit / 2
    if len(boxes) == 1 or one_icon or not compact:
        return [mark]
    x0, y0, _, _ = mark.region.xyxy
    dots = []
    for x, y, width, height in boxes:
        part = window((x, y, x + width, y + height))
        region = Region((x0 + x, y0 + y, x0 + x + width, y0 + y + height), mark.region.mask[part])
        if region.mask.mean() < DOT_FILL:
            return [mark]
        rgb = color.typical(image_rgb[window(region.xyxy)], region.mask)
        dots.append(Mark(region, mark.contrast[part], rgb, plain=True))
    return dots


def _echo(image_rgb: Image, mark: Mark) -> bool:
    """Whether a faint mark is only JPEG's ringing, or the shadow, of something strong beside it."""
    peak = int(mark.contrast.max())
    if peak > 3 * ink.MIN_CONTRAST:
        return False
    nearby = image_rgb[window(grown(mark.region.xyxy, ECHO_PX, image_rgb.shape))]
    return int(color.distance(nearby, mark.rgb).max()) > 2 * peak


def _trim(mark: Mark, faces: Floats) -> bool:
    """Whether the mark is the border or the sharp corners of a panel with one of these boxes."""
    margin = TRIM_MARGIN * min(mark.region.mask.shape)
    return bool((np.abs(faces - mark.region.xyxy) <= margin).all(axis=1).any())


def _fitting(mask: Mask, height: int, width: int) -> Mask:
    """The parts of `mask` that a rectangle of this size fits into."""
    kernel = np.ones((height | 1, width | 1), np.uint8)
    opened = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, kernel, borderValue=(0,))
    return np.asarray(opened).view(bool)


def _marks(
    image_rgb: Image, drawn: Mask, joined: Mask, gap: float, min_length: float
) -> list[Mark]:
    reach = max(1, round(gap / 2) - 1)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(masks.grow(joined, reach).view(np.uint8))
    groups = np.flatnonzero(stats[1:, 2:4].max(axis=1) >= min_length + 2 * reach) + 1
    if len(groups) > MAX_OBJECTS:
        raise ValueError(f"the picture has more than {MAX_OBJECTS:,} objects")
    marks = []
    for label in groups:
        x, y, width, height = stats[label, :4].tolist()
        box = x, y, x + width, y + height
        group = labels[window(box)] == label
        mark = _mark(image_rgb, box, group & drawn[window(box)], group & ~drawn[window(box)])
        if mark and max(mark.region.mask.shape) >= min_length:
            marks.append(mark)
    return marks


def _mark(image_rgb: Image, box: Box, drawn: Mask, beside: Mask) -> Mark | None:
    """The ink among the `drawn` pixels, against the colour of those `beside` them."""
    crop = image_rgb[window(box)]
    if not beside.any():
        return None
    ground = color.typical(crop, beside)
    contrast = color.distance(crop, ground) * drawn
    visible = contrast > ink.MIN_CONTRAST
    if not visible.any():
        return None
    core = ink.core(contrast, visible)
    strong = contrast > np.median(contrast[core]) / 2
    rgb = color.typical(crop, core)
    solid = _fitting(visible, FAINT_PATCH_PX, FAINT_PATCH_PX)
    mask = strong | _fitting(solid & ~strong, 3, 3)
    body = masks.shrink(mask, 1)
    plain = (
        body.sum() < THIN_BODY * mask.sum()
        or (color.distance(crop, rgb)[body] < 2 * ink.MIN_CONTRAST).mean() > ONE_COLOR
    )
    region = masks.trimmed(box, mask, core if plain else None)
    x0, y0, x1, y1 = region.xyxy
    tight = window((x0 - box[0], y0 - box[1], x1 - box[0], y1 - box[1]))
    return Mark(region, contrast[tight], rgb, bool(plain))
