"""Telling a screen from other pictures, without reading it: it has writing on even ground."""

from collections.abc import Iterator

import cv2
import numpy as np

from singleout.vision.boxes import window
from singleout.vision.color import block_means, distance, typical
from singleout.vision.masks import CROSS, pieces, thickness
from singleout.vision.region import Box, Image, Mask

# The short side is reduced to no less than this, which leaves a phone's small print legible.
WORKING_SIDE_PX = 540
# In levels of 255: the step at the edge of a letter, and what is left of one on even ground.
INK_STEP, EVEN_STEP = 40, 2
MIN_HEIGHT_PX, MAX_HEIGHT_PX = 7, 90
# Letters closer than this join into a word.
LETTER_GAP_PX = 5
# A row through two letters crosses this many edges, and a plain shape has two.
MIN_EDGES = 5
# Between one stroke's edges and the next, writing leaves less than this many heights on average.
MAX_EDGE_PITCH = 0.4
# The share of the ground just above and below a word that is even.
EVEN_GROUND = 0.75
GROUND_PX = 3
# The share of a whole screen that is even. Photographs have grain.
EVEN_PICTURE = 0.2
MAX_WORDS_TRIED = 2000
# Straight edges this long are borders: first those of any text, then those of a small button.
BORDERS_PX = MAX_HEIGHT_PX, 17
# No stroke of bold type is thicker, in heights of its word. A row of shapes is.
MAX_STROKE = 0.33
# The share of a word's ground that is within `INK_STEP` / 2 of one colour, though letters blur it.
PLAIN_GROUND = 0.55


def is_screen(image_rgb: Image) -> bool:
    """Whether the picture was drawn by a computer and has a word on it."""
    return any(word_heights(image_rgb, min_even=EVEN_PICTURE))


def word_heights(image_rgb: Image, min_even: float = 0) -> Iterator[int]:
    """The heights of words from the top down, or none unless that share of the picture is even."""
    step = max(1, min(image_rgb.shape[:2]) // WORKING_SIDE_PX)
    small = block_means(image_rgb, step)
    gray = np.asarray(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), np.uint8)
    slope = cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, CROSS)
    if np.count_nonzero(slope == 0) < min_even * slope.size:
        return
    ink, even = (slope > INK_STEP).view(np.uint8), slope <= EVEN_STEP
    for border_px in BORDERS_PX:
        for box in _runs(_without_borders(ink, border_px)):
            if _stands_clear(even, box) and _is_word(small[window(box)], gray[window(box)]):
                # An edge reaches a pixel beyond the ink on either side.
                yield step * (box[3] - box[1] - 2)


def _without_borders(ink: Image, length_px: int) -> Image:
    """Borders and underlines would join the words that they touch."""
    for shape in (1, length_px), (length_px, 1):
        ink = ink & ~np.asarray(cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape)), np.uint8)
    return ink


def _runs(ink: Image) -> list[Box]:
    """Boxes around ink that has the proportions of a word."""
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, LETTER_GAP_PX)))
    rects = pieces(joined > 0)[1][1:, :4]
    widths, heights = rects[:, 2:].T
    wordy = (heights >= MIN_HEIGHT_PX) & (heights <= MAX_HEIGHT_PX) & (widths > heights)
    return [(x, y, x + w, y + h) for x, y, w, h in rects[wordy][:MAX_WORDS_TRIED].tolist()]


def _stands_clear(even: Mask, box: Box) -> bool:
    """Whether the ground is even in a row just above the box, and in one just below it."""
    x0, y0, x1, y1 = box
    sides = even[max(y0 - GROUND_PX, 0) : y0, x0:x1], even[y1 : y1 + GROUND_PX, x0:x1]
    return all(side.mean(axis=1).max(initial=0) >= EVEN_GROUND for side in sides)


def _is_word(crop: Image, gray: Image) -> bool:
    """Whether thin strokes of one ink follow each other closely on a ground of one colour."""
    height, width = gray.shape
    strokes = gray > (int(gray.min()) + int(gray.max())) // 2
    if strokes[[0, -1]].mean() > 0.5:
        strokes = ~strokes
    middle = strokes[height // 3 : height - height // 3]
    edges = np.count_nonzero(middle[:, 1:] != middle[:, :-1]) / len(middle)
    if edges < MIN_EDGES or width / edges >= MAX_EDGE_PITCH * height:
        return False
    ground = typical(crop, ~strokes)
    plain = (distance(crop, ground)[~strokes] < INK_STEP / 2).mean() >= PLAIN_GROUND
    return bool(plain and thickness(strokes) < MAX_STROKE * height)
