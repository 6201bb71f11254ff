"""Panels: smooth convex patches, such as a button's face, a card or a plain drawn shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np

from singleout.vision import color, masks
from singleout.vision.boxes import grown, window
from singleout.vision.region import Box, Floats, Image, Mask, Region
from singleout.vision.screen import ink

# A step between neighbours, in levels of 255: more than a gradient's, less than a pale card's edge.
EDGE_STEP = 5
MAX_SHADING_STEP = 14
SHARP_STEP = 64
JPEG_BLOCK_PX = 12
RINGING_SPREAD = 4  # Few ripples are this many times their median.
# Anti-aliasing and JPEG ringing hide up to this much of a patch's rim among the edges.
RIM_PX = 4
# The share of its hull's outline that a panel reaches; the rest may lie under something else.
MIN_REACH = 0.75
# The share of its hull that a panel without text covers.
MIN_SOLIDITY = 0.94
# With less of its area in its own colour, a patch is a border around something else.
MIN_FILL = 0.3
# In heights of the screen's text. A smaller patch is part of an icon, unless it stands clear.
MIN_SIDE = 1.0
MIN_CROWDED_SIDE = 2.2
MIN_GROUND_SIDE = 4.0
# A patch with this share in text is part of a letter, and one that fills this of its box is boxy.
IN_TEXT, BOXY = 0.9, 0.9
# A panel stands clear if this share of its surroundings is ground.
CLEAR_GROUND = 0.97
# An edge's step is taken at this percentile, since neighbours raise it in places.
STEP_PERCENTILE = 20
# A hole's rim touches no more bare ground than this.
RIM_LEAK = 0.05
# A symmetric mask agrees with itself, turned, in this share of its box.
SYMMETRIC = 0.95
# A ring's hole is at least this share of it, and agrees with its outline this well.
SMALLEST_HOLE, SAME_SHAPE = 0.12, 0.92


@dataclass(frozen=True)
class Panel:
    """A patch with all that lies on it."""

    region: Region
    rgb: Floats
    ground_rgb: Floats

    @property
    def outlined(self) -> bool:
        """Whether only a line parts it from its ground."""
        return bool(np.abs(self.ground_rgb - self.rgb).max() <= EDGE_STEP)


def find_panels(image_rgb: Image, lines: Sequence[Box], unit: float) -> tuple[list[Panel], Mask]:
    """The panels, largest first, and the bare pixels of everything that things can lie on.

    `lines` are the boxes of the text, and `unit` is its usual height.
    """
    smooth, rim_px = _smooth(image_rgb)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(smooth.view(np.uint8), connectivity=4)
    writing, bare = np.zeros_like(smooth), np.zeros_like(smooth)
    for line in lines:
        writing[window(line)] = True
    boxes = np.reshape(lines, (-1, 4))
    panels = []
    sizeable = (stats[:, 2:4].min(axis=1) >= MIN_SIDE * unit) & (stats[:, 4] >= unit**2 / 3)
    for label in np.flatnonzero(sizeable[1:]) + 1:
        x, y, width, height, area = stats[label].tolist()
        tight = x, y, x + width, y + height
        box = grown(tight, JPEG_BLOCK_PX + RIM_PX, smooth.shape)
        part = window(box)
        own = labels[part] == label
        if writing[part][own].mean() > IN_TEXT:
            continue
        written = bool(((boxes[:, :2] >= tight[:2]) & (boxes[:, 2:] <= tight[2:])).all(1).any())
        sides = (x == 0) + (y == 0) + (tight[2] == smooth.shape[1]) + (tight[3] == len(smooth))
        page = sides == 4 or (sides >= 2 and area > smooth.size / 3)
        panel = None if page else _panel(image_rgb[part], box, own, unit, written, rim_px)
        if panel:
            panels.append(panel)
        if panel or page or written or (sides and area > (MIN_GROUND_SIDE * unit) ** 2):
            bare[part] |= own
    holes = [_hole(panel, image_rgb, bare, writing) for panel in panels]
    for panel in compress(panels, holes):
        bare[window(panel.region.xyxy)] &= ~panel.region.mask
    panels = [panel for panel, hole in zip(panels, holes, strict=True) if not hole]
    return sorted(panels, key=lambda panel: -panel.region.mask.size), bare


def _smooth(image_rgb: Image) -> tuple[Mask, int]:
    """Where there is no edge, and how much of a patch's rim the edges may hide.

    JPEG rings near sharp edges, so there a step has to be larger.
    """
    gradient = cv2.morphologyEx(image_rgb, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    steps = color.strongest(np.asarray(gradient))
    sharp = steps > SHARP_STEP
    near = masks.grow(sharp, JPEG_BLOCK_PX)
    beside = steps[masks.grow(sharp, RIM_PX + 1) & ~masks.grow(sharp, 2)]
    ringing = RINGING_SPREAD * np.median(beside) if len(beside) else 0
    smooth = (steps <= EDGE_STEP) | (near & (steps <= int(min(ringing, ink.MIN_CONTRAST))))
    # A short gradient is steep, but unlike an edge it is as steep at the next pixel.
    bends = cv2.morphologyEx(steps, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    smooth |= (steps <= MAX_SHADING_STEP) & (bends <= 2)
    return smooth, 2 * RIM_PX if ringing else RIM_PX - 1


def _panel(
    crop: Image, box: Box, own: Mask, unit: float, written: bool, rim_px: int
) -> Panel | None:
    """The panel that a smooth patch is the face of, if it is."""
    if own.mean() < MIN_FILL / 4:
        return None
    rgb = color.typical(crop, own)
    contrast = color.distance(crop, rgb)
    face = _with_rim(own, contrast, rim_px)
    hull = cv2.convexHull(max(masks.contours(face), key=len))
    mask = np.asarray(cv2.fillConvexPoly(np.zeros(own.shape, np.uint8), hull, 1)).view(bool)
    if face.sum() < MIN_FILL * mask.sum():
        return None
    region = masks.trimmed(box, mask, own & mask)
    boxy = region.mask.mean() > BOXY
    if written:
        rim = mask & ~np.pad(masks.shrink(mask, 1)[1:-1, 1:-1], 1)
        if masks.grow(face, 2)[rim].mean() < MIN_REACH:
            return None
    elif masks.filled(face).sum() < MIN_SOLIDITY * mask.sum():
        return None
    elif face.sum() < MIN_SOLIDITY * mask.sum() and not _symmetric(region.mask):
        return None  # A bold letter, such as D.
    near = masks.grow(mask, 2 * RIM_PX - 3)
    beyond = masks.grow(near, 2) & ~near
    if not beyond.any():
        return None
    ground = color.typical(crop, beyond)
    panel = Panel(region, rgb, ground)
    if written:
        return panel
    height, width = region.mask.shape
    on_ground = color.distance(crop, ground) < ink.MIN_CONTRAST
    clear = not panel.outlined and on_ground[beyond].mean() > CLEAR_GROUND
    wide = width > 2 * height and boxy
    if min(width, height) < MIN_CROWDED_SIDE * unit and not (clear or wide):
        return None
    if panel.outlined and not wide and face.sum() > MIN_SOLIDITY * mask.sum():
        # The inside of a ring, a letter or a coloured frame, all of which are their line.
        line = color.typical(crop, ink.core(contrast, near & ~masks.shrink(mask, 1)))
        if not boxy or np.ptp(line) > 2 * ink.MIN_CONTRAST:
            return None
    if _ring(region.mask, masks.shrink(mask, 2) & ~face & on_ground):
        return None
    return panel


def _with_rim(own: Mask, contrast: Image, rim_px: int) -> Mask:
    """The patch grown to where its colour gives way, half way up the step at its edge."""
    whole = masks.filled(own)
    peaks = np.asarray(cv2.dilate(contrast * ~whole, np.ones((2 * RIM_PX + 1,) * 2, np.uint8)))
    rim = masks.grow(whole, 1) & ~whole
    step = np.percentile(peaks[rim], STEP_PERCENTILE) if rim.any() else 0
    alike = own | (masks.grow(whole, rim_px) & (contrast < step / 2))
    _, labels = cv2.connectedComponents(alike.view(np.uint8), connectivity=4)
    return np.asarray(labels == labels.flat[own.argmax()])


def _hole(panel: Panel, image_rgb: Image, bare: Mask, writing: Mask) -> bool:
    """Whether it is only the ground, seen through a thick ring or frame."""
    if panel.outlined or writing[window(panel.region.xyxy)].any():
        return False
    box, mask = masks.framed(panel.region, max(panel.region.mask.shape) // 2, bare.shape)
    outside = bare[window(box)] & ~mask
    if not outside.any() or outside[masks.grow(mask, RIM_PX) & ~mask].mean() > RIM_LEAK:
        return False
    ground = color.typical(image_rgb[window(box)], outside)
    return bool(np.abs(ground - panel.rgb).max() <= EDGE_STEP)


def _symmetric(mask: Mask) -> bool:
    return bool((mask == mask[::-1, ::-1]).mean() > SYMMETRIC)


def _ring(mask: Mask, hole: Mask) -> bool:
    """Whether the ground shows through a hole of the same shape as the outline."""
    if hole.sum() < SMALLEST_HOLE * mask.sum():
        return False
    inner = masks.trimmed((0, 0, 0, 0), hole).mask
    same = cv2.resize(inner.view(np.uint8), mask.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return bool((same == mask).mean() > SAME_SHAPE)
