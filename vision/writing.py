"""Telling a screen from other pictures, without reading it: it has writing on even ground."""

import cv2
import numpy as np

from singleout.vision.color import block_means
from singleout.vision.masks import CROSS, pieces
from singleout.vision.region import Image, Mask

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


def is_screen(image_rgb: Image) -> bool:
    """Whether the picture was drawn by a computer and has a word on it."""
    step = max(1, min(image_rgb.shape[:2]) // WORKING_SIDE_PX)
    gray = np.asarray(cv2.cvtColor(block_means(image_rgb, step), cv2.COLOR_RGB2GRAY), np.uint8)
    slope = cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, CROSS)
    if np.count_nonzero(slope == 0) < EVEN_PICTURE * slope.size:
        return False
    ink = (slope > INK_STEP).view(np.uint8)
    joined = cv2.morphologyEx(_without_rules(ink), cv2.MORPH_CLOSE, np.ones((1, LETTER_GAP_PX)))
    rects = pieces(joined > 0)[1][1:, :4]
    widths, heights = rects[:, 2:].T
    lines = (heights >= MIN_HEIGHT_PX) & (heights <= MAX_HEIGHT_PX) & (widths > heights)
    even = slope <= EVEN_STEP
    return any(_is_word(gray, even, *rect) for rect in rects[lines][:MAX_WORDS_TRIED].tolist())


def _without_rules(ink: Image) -> Image:
    """Borders and underlines would join the words that they touch."""
    for shape in (1, MAX_HEIGHT_PX), (MAX_HEIGHT_PX, 1):
        ink = ink & ~np.asarray(cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape)), np.uint8)
    return ink


def _is_word(gray: Image, even: Mask, x: int, y: int, width: int, height: int) -> bool:
    columns = slice(x, x + width)
    above = even[max(y - GROUND_PX, 0) : y, columns]
    below = even[y + height : y + height + GROUND_PX, columns]
    if max(side.sum() for side in (above, below)) < EVEN_GROUND * GROUND_PX * width:
        return False
    crop = gray[y : y + height, columns]
    strokes = crop > (int(crop.min()) + int(crop.max())) // 2
    middle = strokes[height // 3 : height - height // 3]
    edges = np.count_nonzero(middle[:, 1:] != middle[:, :-1]) / len(middle)
    return bool(edges >= MIN_EDGES and width / edges < MAX_EDGE_PITCH * height)
