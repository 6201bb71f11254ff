"""What the widget network takes and gives. Its training script reads the same tables.

For each cell of a picture it tells which ink and which face the cell is in the core of, how far
their four sides are, what any text there is for, and the state of the control.
"""

import math
from collections.abc import Sequence
from itertools import accumulate

import cv2
import numpy as np

from singleout.vision.boxes import Window
from singleout.vision.region import Image
from singleout.vision.screen import ink
from singleout.vision.screen.networks import Singles

CELL_PX = 4
# Each side of the network's input is a whole number of its coarsest cells.
BLOCK_PX = 32
# Sides are told in these units, up to `REACH_PX` away.
SIDE_UNIT_PX, REACH_PX = 8, 24
# A core lies within its box by this share of the shorter side, but within these limits.
MARGIN, MARGINS_PX = 0.18, (1.5, 4.5)

INKS = "none", "text", "icon"
FACES = (
    *("none", "button", "field", "text area", "dropdown", "checkbox", "radio", "switch", "slider"),
    *("badge", "bar", "slice", "point", "pin", "swatch", "shape"),
)
USES = "plain", "link", "tab", "menu item", "button", "heading", "prompt"
STATES = "checked", "selected", "disabled"
SIDES = "left", "top", "right", "bottom"

LAYERS = INKS, SIDES, FACES, SIDES, USES, STATES
_ENDS = list(accumulate(map(len, LAYERS), initial=0))
INK, INK_SIDES, FACE, FACE_SIDES, USE, STATE = map(slice, _ENDS, _ENDS[1:])

# A border may differ from its ground by three levels or by 200, so steps go on a log scale.
_STEP_LEVELS = (255 * np.log1p(np.arange(256) / 2) / np.log1p(255 / 2)).astype(np.uint8)
_LEVELS = np.arange(256, dtype=np.float32) / 128


def planes(image_rgb: Image) -> Singles:
    """The network's input, channels last: red, green, blue and the strength of edges."""
    edges = cv2.LUT(ink.steps(image_rgb), _STEP_LEVELS)
    scaled = [cv2.LUT(channel, _LEVELS - 1) for channel in cv2.split(image_rgb)]
    return np.asarray(cv2.merge([*scaled, cv2.LUT(edges, _LEVELS)]), np.float32)


def core(box: Sequence[float]) -> Window:
    """The cells well inside a box, which leaves a gap between the cores of things that touch."""
    x0, y0, x1, y1 = box
    margin = min(max(MARGIN * min(x1 - x0, y1 - y0), MARGINS_PX[0]), MARGINS_PX[1])
    return span(y0, y1, margin), span(x0, x1, margin)


def span(low: float, high: float, margin: float) -> slice:
    """The cells whose middles are within a stretch by a margin; the nearest if there are none."""
    middle = int((low + high) / 2 // CELL_PX)
    first = min(middle, math.ceil((low + margin) / CELL_PX - 0.5))
    last = max(middle, int((high - margin) / CELL_PX - 0.5))
    return slice(max(first, 0), max(last + 1, 0))
