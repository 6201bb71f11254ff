"""Regions redrawn at one small size, so that all can be examined at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from singleout.vision.masks import disc
from singleout.vision.photo.view import Array
from singleout.vision.region import Image, Region

SIDE = 48
# The object's longer side, which leaves room for its shadow.
SPAN = 36
# A pixel belongs to an object that covers more than half of it.
HALF_COVERED = 127


@dataclass(frozen=True)
class Patches:
    """`rgb` is N x SIDE x SIDE x 3; `cover` says how much of each pixel is the object's, to 255."""

    rgb: Array
    cover: Array

    @classmethod
    def of(cls, image_rgb: Image, regions: Sequence[Region]) -> "Patches":
        # Drawn at twice the size and halved, which smooths texture at a fixed cost.
        fine = 2 * SIDE
        rgb = np.empty((len(regions), fine, fine, 3), np.uint8)
        cover = np.empty((len(regions), fine, fine), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for index, region in enumerate(regions):
            x0, y0, x1, y1 = region.xyxy
            step = max(x1 - x0, y1 - y0) / (2 * SPAN)
            left, top = ((a + b - 1 - step * (fine - 1)) / 2 for a, b in ((x0, x1), (y0, y1)))
            where = np.array([[step, 0, left], [0, step, top]])
            cv2.warpAffine(image_rgb, where, (fine, fine), rgb[index], flags, cv2.BORDER_REPLICATE)
            where[:, 2] -= x0, y0
            cv2.warpAffine(region.mask.view(np.uint8), where, (fine, fine), cover[index], flags)
        half = SIDE, SIDE * len(regions)
        return cls(
            cv2.resize(rgb.reshape(-1, fine, 3), half).reshape(-1, SIDE, SIDE, 3),
            cv2.resize(cover.reshape(-1, fine) * np.uint8(255), half).reshape(-1, SIDE, SIDE),
        )

    def interior(self) -> Array:
        """The pixels that lie well inside each object, clear of any blend with its surroundings."""
        inner = cv2.erode(self.cover.reshape(-1, SIDE), disc(2))
        return inner.reshape(self.cover.shape) > HALF_COVERED
