"""Naming icons, by a small network that has seen many families of them."""

from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np

from singleout.vision.region import Image
from singleout.vision.screen import networks

SIDE_PX = 24
UNNAMED = "unnamed"
# Of the strongest ink. Fainter pixels are blur, and do not count towards the glyph's size.
MIN_INK = 0.35
BATCH = 256


def tile(contrast: Image) -> networks.Singles:
    """A glyph's ink as the network sees it: from 0 to 1, cut tight and fitted into a square."""
    ink = contrast.astype(np.float32) / max(1, int(contrast.max()))
    x, y, width, height = cv2.boundingRect((ink > MIN_INK).view(np.uint8))
    side = max(width, height, 1)
    square = np.zeros((side, side), np.float32)
    left, top = (side - width) // 2, (side - height) // 2
    square[top : top + height, left : left + width] = ink[y : y + height, x : x + width]
    method = cv2.INTER_AREA if side > SIDE_PX else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(square, (SIDE_PX, SIDE_PX), interpolation=method), np.float32)


def icon_meanings() -> list[str]:
    return [name for name in networks.classes("icons") if name != UNNAMED]


def name_icons(contrasts: Sequence[Any]) -> Iterator[dict[str, float]]:
    """For each glyph's ink, the degree of each meaning, and of having none."""
    names = networks.classes("icons")
    for start in range(0, len(contrasts), BATCH):
        tiles = np.stack([tile(each) for each in contrasts[start : start + BATCH]])
        for degrees in networks.run("icons", tiles[:, None]).tolist():
            yield dict(zip(names, degrees, strict=True))
