"""What the part network takes and gives. Its training script reads the same tables.

For each cell of a picture it tells which ink and which face the cell is in the core of, how far
their four sides are, and what it can tell, from near by, of the element that they are part of.
"""

from itertools import accumulate

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.region import Image
from singleout.vision.roles import CAPTIONED, CHART_MARKS, CONTAINERS, ENTRIES, STATES, TOGGLES
from singleout.vision.screen import ink

Singles = NDArray[np.float32]

CELL_PX = 4
# Each side of the network's input is a whole number of its coarsest cells.
BLOCK_PX = 32
# Sides are told in these units.
SIDE_UNIT_PX = 8

INKS = "none", "text", "icon", *TOGGLES, "point", "pin", "swatch"
FACES = "none", "button", "badge", *ENTRIES, "slider", "bar", "slice", "cell", "shape", "picture"
SIDES = "left", "top", "right", "bottom"
# The roles of the elements that own parts.
_CONTROLS = *CAPTIONED, *TOGGLES, *ENTRIES, "slider"
OWNERS = *_CONTROLS, *CHART_MARKS, "text", "icon", "picture", "shape", "event"

LAYERS = SIDES, SIDES, INKS, FACES, OWNERS, STATES, CONTAINERS
_ENDS = list(accumulate(map(len, LAYERS), initial=0))
INK_SIDES, FACE_SIDES, INK, FACE, OWNER, STATE, HOLDER = map(slice, _ENDS, _ENDS[1:])

# A border may differ from its ground by three levels or by 200, so steps go on a log scale.
_STEP_LEVELS = (255 * np.log1p(np.arange(256) / 2) / np.log1p(255 / 2)).astype(np.uint8)


def planes(image_rgb: Image) -> Image:
    """The network's input, channels last: red, green, blue and the strength of edges."""
    edges = cv2.LUT(ink.steps(image_rgb), _STEP_LEVELS)
    return np.asarray(cv2.merge([image_rgb, edges]), np.uint8)
