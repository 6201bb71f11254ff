"""How much of each shape is open to what lies behind it."""

from collections.abc import Sequence

import numpy as np

from singleout.vision.boxes import window
from singleout.vision.color import distance, typical
from singleout.vision.masks import framed, grow
from singleout.vision.region import Floats, Image, Region

OPEN = "open_share"  # the column's name
RIM_PX = 2  # a filled shape's edge is a blend, and so not of its own colour, for this far in
# A shape's outline is about this long, in widths plus heights of its box.
OUTLINE_LENGTH = 1.5


def open_shares(image: Image, regions: Sequence[Region], rgb: Floats) -> Floats:
    """The share of each region that has the colour around it rather than its own, `rgb`."""
    shares = np.zeros(len(regions))
    for index, region in enumerate(regions):
        unpainted = np.count_nonzero(region.mask) - np.count_nonzero(region.painted)
        if unpainted <= RIM_PX * OUTLINE_LENGTH * sum(region.mask.shape):
            continue
        box, mask = framed(region, 3, image.shape)
        crop, around = image[window(box)], ~grow(mask)
        if around.any():
            behind = distance(crop, typical(crop, around))[mask]
            shares[index] = np.mean(behind < distance(crop, rgb[index])[mask] // 4)
    return shares
