"""Where a control's caption and icons are. The toolkits give only the box around them all."""

import subprocess
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import cv2
import numpy as np
from native.boxes import Box, grown, height, moved, region, union, width
from numpy.typing import NDArray
from PIL import ImageFont

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
# Less than disabled text has, and more than a button's gradient.
CLEAR_CONTRAST = 26
# Where all the ink is faint.
LEAST_CONTRAST = 13
MEASURED_AT_PX = 200


@cache
def face_of(family: str) -> ImageFont.FreeTypeFont:
    path = subprocess.check_output(["fc-match", "--format=%{file}", family], text=True)
    return ImageFont.truetype(path, MEASURED_AT_PX, layout_engine=ImageFont.Layout.BASIC)


@dataclass(frozen=True)
class Font:
    family: str
    em_px: float

    @property
    def bold(self) -> "Font":
        return Font(f"{self.family}:bold", self.em_px)

    def size_of(self, text: str) -> tuple[float, float]:
        """The width and height of its ink. Both toolkits round each letter's advance."""
        face, scale = face_of(self.family), self.em_px / MEASURED_AT_PX
        _, top, _, bottom = face.getbbox(text)
        advance = sum(round(face.getlength(letter) * scale) for letter in text)
        return advance - 1, (bottom - top) * scale


@dataclass
class Drawing:
    """A caption's lines, and the blots before and after it."""

    lines: list[Box] = field(default_factory=list)
    before: list[Box] = field(default_factory=list)
    after: list[Box] = field(default_factory=list)


def ink_in(image: Pixels, box: Box, *, is_framed: bool) -> Mask:
    """What differs from the background, less the frame and the rules along the edges."""
    crop = image[region(box)].astype(np.int16)
    rows, columns = crop.shape[:2]
    rim = crop[:, [min(3, columns - 1), max(columns - 4, 0)]].reshape(-1, 3)
    shades = crop.sum(axis=2) // 12
    commonest = crop[shades == np.bincount(shades.ravel()).argmax()]
    # An icon can fill most of a small button.
    ground = np.median(rim, axis=0) if is_framed and columns < 1.5 * rows else commonest[0]
    by_row = np.median(crop, axis=1, keepdims=True)
    by_row[np.abs(by_row - ground).max(axis=2) > CLEAR_CONTRAST] = ground
    contrast = np.abs(crop - by_row).max(axis=2)
    ink = contrast > np.clip(0.3 * contrast.max(), LEAST_CONTRAST, CLEAR_CONTRAST)
    if not is_framed:
        return ink
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    x, y, w, h, _ = stats.T
    is_frame = (h >= rows - 4) & (w >= columns - 5) & (rows > 17)
    is_frame |= (h >= rows - 3) & (w <= 3) | (w >= 0.7 * columns) & (h <= 4) & (w > 18)
    is_frame |= (
        (y + h <= 3) | (y >= rows - 3) | (x + w <= 2) & (h > 0.7 * rows) | (x >= columns - 2)
    )
    return ink & ~is_frame[labels]


def spans(is_inked: Mask, gap: float) -> list[tuple[int, int]]:
    """The runs that are at least `gap` apart."""
    at = np.flatnonzero(is_inked)
    runs = np.split(at, np.flatnonzero(np.diff(at) > gap) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]


def blots(ink: Mask, gap: float) -> list[Box]:
    """From left to right."""
    found = []
    for x0, x1 in spans(ink.any(axis=0), gap):
        rows = np.flatnonzero(ink[:, x0:x1].any(axis=1))
        found.append((x0, int(rows[0]), x1, int(rows[-1]) + 1))
    return found


def bands(ink: Mask, gap: float = 1) -> list[Box]:
    """From top to bottom."""
    return [(x0, y0, x1, y1) for y0, x0, y1, x1 in blots(ink.T, gap)]


def lines_in(ink: Mask, font: Font) -> list[Box]:
    """Bands, with dots and underlines joined to their letters."""
    lines: list[Box] = []
    for band in bands(ink):
        if lines and min(height(band), height(lines[-1])) < 0.3 * font.em_px:
            band = union([band, lines.pop()])
        lines.append(band)
    return lines


def beside(ink: Mask, caption: str, font: Font) -> Drawing | None:
    """The run of blots that is the size of the caption, and stands apart from the others."""
    wide, tall = font.size_of(caption)
    found = blots(ink, 2)
    gaps = [99, *(b[0] - a[2] for a, b in pairwise(found)), 99]
    fits = []
    for first in range(min(len(found), 5)):
        if first and width(union(found[:first])) > 64:
            break
        for end in range(first + 1, len(found) + 1):
            line = union(found[first:end])
            misfit = abs(width(line) - wide) / (2.5 + 0.06 * wide)
            is_apart = gaps[first] >= 3 and gaps[end] >= 0.45 * font.em_px
            if misfit <= 1 and -3 <= height(line) - tall <= 4 and is_apart:
                fits.append((misfit - min(gaps[first], 8) / 8, line))
    if not fits:
        return None
    _, line = min(fits)
    after = [moved(blot, line[2], 0) for blot in blots(ink[:, line[2] :], 0.6 * font.em_px)]
    return Drawing([line], blots(ink[:, : line[0]], 3), after)


def beneath(ink: Mask, caption: str, font: Font) -> Drawing | None:
    """A caption of one or more lines under an icon."""
    wide, _ = font.size_of(caption)
    found = lines_in(ink, font)
    for first in range(len(found) - 1, 0, -1):
        lines, icon = found[first:], union(found[:first])
        is_fit = abs(sum(map(width, lines)) - wide) <= 5 * len(lines) + 0.08 * wide
        if is_fit and max(map(height, lines)) < 1.7 * font.em_px and height(icon) >= 12:
            return Drawing(lines, [icon])
    return None


def is_iconic(blot: Box) -> bool:
    short, long = sorted([width(blot), height(blot)])
    return 5 <= long <= 66 and (long <= 2.3 * short or width(blot) == long <= 16)


def has_face(image: Pixels, box: Box) -> bool:
    """Whether there is an edge at its top, at its bottom and at one side."""
    x0, y0, x1, y1 = box
    x, y = (x0 + x1) // 2, (y0 + y1) // 2
    crossings = [(x, y0 - 1, x + 1, y0 + 3), (x, y1 - 3, x + 1, y1 + 1)]
    crossings += [(x0 - 1, y, x0 + 3, y + 1), (x1 - 3, y, x1 + 1, y + 1)]
    top, bottom, left, right = (np.ptp(image[region(at)][..., 1]) > 8 for at in crossings)
    return bool(top and bottom and (left or right))


def without_margins(image: Pixels, box: Box) -> Box:
    """The box of a button in GTK's header bar reaches above and below its face."""
    x0, y0, x1, y1 = box
    boxes = [(x0, y0 + by, x1, y1 - by) for by in (0, 3, 5) if y1 - y0 - 2 * by > 23]
    return next((each for each in boxes if has_face(image, each)), box)


def stray_ink(image: Pixels, explained: Mask) -> list[Box]:
    """Whatever is drawn outside `explained`, other than straight lines and corners."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > LEAST_CONTRAST
    edges = edges.astype(np.uint8)
    for shape in (1, 41), (23, 1):
        explained = explained | (cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(shape)) > 0)
    edges[explained] = 0
    joined = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((3, 9), np.uint8))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
    marks = [(x, y, x + w, y + h) for x, y, w, h, count in stats if min(w, h) > 4 and count > 24]
    return [grown(mark, 2) for mark in marks]
