"""Naming icons, by a small network that has seen many families of them."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from singleout.vision.region import Floats, Image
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


def name_icons(contrasts: Sequence[Image | None]) -> Mapping[str, Floats]:
    """Each meaning's degree for each glyph. They sum to at most 1, and to 0 for None."""
    meanings = networks.classes("icons")
    degrees = np.zeros((len(contrasts), len(meanings)))
    tiles = {index: tile(each) for index, each in enumerate(contrasts) if each is not None}
    drawn = list(tiles)
    for start in range(0, len(drawn), BATCH):
        batch = drawn[start : start + BATCH]
        degrees[batch] = networks.run("icons", np.stack([tiles[i] for i in batch])[:, None])
    return {name: degrees[:, k] for k, name in enumerate(meanings) if name != UNNAMED}
