"""What every segmenter yields."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Box = tuple[int, int, int, int]

MAX_OBJECTS = 10_000


@dataclass(frozen=True, slots=True)
class Region:
    """The pixels of one object: `mask` is cropped to `xyxy`, whose ends are exclusive.

    `paint`, cropped alike, marks the pixels that show the object's colour where those are not
    simply its interior: the line of a hollow shape, or a button's fill around its caption.
    """

    xyxy: Box
    mask: Mask
    paint: Mask | None = None
