"""What every segmenter yields."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Box = tuple[int, int, int, int]

MAX_OBJECTS = 10_000


@dataclass(frozen=True, slots=True)
class Region:
    """The pixels of one object: `mask` is cropped to `xyxy`, whose ends are exclusive.

    `paint`, cropped alike, marks the pixels that show the object's colour where those are not
    simply its interior: the line of a hollow shape, or a button's fill around its caption.

    `cover` and `contact` are one pixel larger than `mask` on each side. `cover` is how much of each
    pixel the object fills, from 0 to 255, for measures finer than a pixel. `contact` marks where
    its edge meets another object, which may hide the rest of it.

    `fits` replaces the outline's fits to shapes, where the finder knows better, as of a drawn cube.
    """

    xyxy: Box
    mask: Mask
    paint: Mask | None = None
    cover: Image | None = None
    contact: Mask | None = None
    fits: Mapping[str, float] | None = None

    @property
    def painted(self) -> Mask:
        """The pixels that show the object's colour."""
        return self.paint if self.paint is not None and self.paint.any() else self.mask
