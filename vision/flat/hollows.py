"""How much of each shape is open to what lies behind it."""

from collections.abc import Sequence

import numpy as np

from singleout.vision.boxes import window
from singleout.vision.color import distance, typical
from singleout.vision.masks import framed, grow
from singleout.vision.region import Floats, Image, Region

OPEN = "open_share"  # the column's name
SURELY_FILLED = 0.85  # the share of a shape in its own colour from which the rest is its edge


def open_shares(image: Image, regions: Sequence[Region], rgb: Floats) -> Floats:
    """The share of each region that has the colour around it rather than its own, `rgb`."""
    shares = np.zeros(len(regions))
    for index, region in enumerate(regions):
        if np.count_nonzero(region.painted) > SURELY_FILLED * np.count_nonzero(region.mask):
            continue
        box, mask = framed(region, 3, image.shape)
        crop, around = image[window(box)], ~grow(mask)
        if around.any():
            behind = distance(crop, typical(crop, around))[mask]
            shares[index] = np.mean(behind < distance(crop, rgb[index])[mask] // 4)
    return shares
