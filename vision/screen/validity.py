"""Fields that show an error: by a red edge, or by red words against them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from singleout.vision import color
from singleout.vision.boxes import grown, overlap_sides, window
from singleout.vision.region import Image
from singleout.vision.roles import ENTRIES
from singleout.vision.screen.widgets import Widget, of_kind

# In levels of 255: how far red leads the other channels, and how far those two may differ.
MIN_RED_LEAD, MAX_TINT = 45, 45
EDGE_PX = 4
# The share of its foot that is red.
MIN_EDGED = 0.7


def mark_invalid(image_rgb: Image, widgets: Sequence[Widget], unit: float) -> None:
    texts = [text for text in of_kind(widgets, "text") if " " in (text.text or "")]
    messages = [t for t in texts if _is_red(color.typical(image_rgb[window(t.box)], t.ink))]
    for entry in of_kind(widgets, *ENTRIES):
        x0, _, x1, y1 = entry.box
        foot = image_rgb[window(grown((x0, y1, x1, y1), EDGE_PX, image_rgb.shape))]
        edged = _is_red(foot).any(axis=0).mean() > MIN_EDGED
        below = (overlap_sides(text.box, entry.box) for text in messages if text.y > y1)
        entry.states["invalid"] = float(edged or any(x > 0 and y > -unit for x, y in below))


def _is_red(rgb: NDArray[np.number]) -> NDArray[np.bool_]:
    red, green, blue = np.moveaxis(rgb.astype(int), -1, 0)
    return np.asarray(
        (red - np.maximum(green, blue) > MIN_RED_LEAD) & (abs(green - blue) < MAX_TINT)
    )
